// Package hdf5 reads arrays of floats from the plain HDF5 layout that h5py writes by default, which is that of ELMo's
// official files: old-style groups and headers, eight-byte addresses, and data that is neither chunked nor compressed.
package hdf5

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
)

// File is a parsed file. It views the bytes that it was given, and is not safe for concurrent use.
type File struct {
	data    []byte
	root    uint64 // the address of the root group's header
	visits  int    // that a look-up has left, so that one in a file whose addresses form a cycle ends
	damaged bool
}

var (
	errDamaged = errors.New("it is damaged or cut off; download it again")
	errLayout  = errors.New("it is not in HDF5's plain layout; rewrite it with h5repack -l CONTI -f NONE")
)

// Parse reads the superblock.
func Parse(data []byte) (*File, error) {
	if len(data) < 96 || !bytes.HasPrefix(data, []byte("\x89HDF\r\n\x1a\n")) {
		return nil, errors.New("it is not an HDF5 file")
	}
	version := data[8]
	addressSize := data[13]
	lengthSize := data[14]
	if version > 1 || addressSize != 8 || lengthSize != 8 {
		return nil, errLayout
	}
	f := &File{data: data}
	if end := f.number(40+4*uint64(version), 8); end > uint64(len(data)) {
		return nil, errDamaged
	}
	f.root = f.number(64+4*uint64(version), 8)
	return f, nil
}

// The types of the messages in an object's header.
const (
	dataspace    = 0x01
	datatype     = 0x03
	layout       = 0x08
	continuation = 0x10
	symbolTable  = 0x11
)

// Floats returns the values and the shape of the dataset at a path such as "CNN/W_cnn_0".
func (f *File) Floats(path string) (values []float32, shape []int, err error) {
	f.visits, f.damaged = 1<<16, false
	object := f.messages(f.root)
	for name := range strings.SplitSeq(path, "/") {
		var header uint64
		if table, isGroup := object[symbolTable]; isGroup {
			names := f.number(f.number(table+8, 8)+24, 8) // where the group's heap keeps them
			header = f.find(f.number(table, 8), names, name)
		}
		if header == 0 && !f.damaged {
			return nil, nil, fmt.Errorf("it has no %s", path)
		}
		object = f.messages(header)
	}
	values, shape, err = f.dataset(object)
	if f.damaged {
		return nil, nil, errDamaged
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return values, shape, nil
}

func (f *File) dataset(object map[uint64]uint64) (values []float32, shape []int, err error) {
	const littleEndianFloat, version3Contiguous = 0x01, 0x0103
	space := object[dataspace]
	kind := object[datatype]
	place := object[layout]
	switch {
	case kind == 0 || f.number(kind, 2)&0x010f != littleEndianFloat || f.number(kind+4, 4) != 4:
		return nil, nil, errors.New("it is not an array of 32-bit floats")
	case f.number(place, 2) != version3Contiguous || f.number(space, 1) != 1:
		return nil, nil, errLayout
	}
	raw, count := f.bytes(f.number(place+2, 8), f.number(place+10, 8)), 1.0
	for i := range f.number(space+1, 1) {
		size := f.number(space+8+8*i, 8)
		shape = append(shape, int(size))
		count = count * float64(size)
	}
	if 4*count != float64(len(raw)) {
		return nil, nil, errDamaged
	}
	values = make([]float32, len(raw)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return values, shape, nil
}

// messages returns the address of each message in an object's header, by its type.
func (f *File) messages(header uint64) map[uint64]uint64 {
	found := map[uint64]uint64{}
	f.damaged = f.damaged || f.number(header, 1) != 1
	type block struct{ start, size uint64 }
	blocks := []block{{header + 16, f.number(header+8, 4)}}
	for len(blocks) > 0 {
		at, end := blocks[0].start, blocks[0].start+blocks[0].size
		blocks = blocks[1:]
		for at+8 <= end && f.visit() {
			kind, size := f.number(at, 2), f.number(at+2, 2)
			body := at + 8
			found[kind] = body
			if kind == continuation {
				blocks = append(blocks, block{f.number(body, 8), f.number(body+8, 8)})
			}
			at = body + size
		}
	}
	return found
}

// find walks a group's B-tree, and returns the address of the named member's header, or 0.
func (f *File) find(node, names uint64, name string) (header uint64) {
	signature := string(f.bytes(node, 4))
	if signature != "SNOD" && signature != "TREE" {
		f.damaged = true
	}
	for i := range f.number(node+6, 2) {
		if header != 0 || !f.visit() {
			break
		}
		if signature == "TREE" {
			header = f.find(f.number(node+32+16*i, 8), names, name)
			continue
		}
		entry := node + 8 + 40*i
		if f.hasAt(names+f.number(entry, 8), name+"\x00") {
			header = f.number(entry+8, 8)
		}
	}
	return header
}

func (f *File) hasAt(at uint64, s string) bool {
	return bytes.HasPrefix(f.data[min(at, uint64(len(f.data))):], []byte(s))
}

func (f *File) visit() bool {
	f.visits--
	f.damaged = f.damaged || f.visits < 0
	return !f.damaged
}

// bytes returns nothing, and marks the file as damaged, for a range that is not in it.
func (f *File) bytes(at, n uint64) []byte {
	if size := uint64(len(f.data)); at > size || n > size-at {
		f.damaged = true
		return nil
	}
	return f.data[at : at+n]
}

// number reads a little-endian integer of that many bytes.
func (f *File) number(at, size uint64) uint64 {
	var padded [8]byte
	copy(padded[:], f.bytes(at, size))
	return binary.LittleEndian.Uint64(padded[:])
}
