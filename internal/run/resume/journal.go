package resume

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"time"
)

// A journal is a sequence of frames, one for each batch:
//
//	length of the body   uint64, little-endian
//	CRC-32 of the body   uint32, little-endian
//	body                 []entry, as a gob stream of its own
//
// A kill, a full disk or a loss of power can tear only the end, which is found by its length or checksum and cut off.
type journal struct {
	file   *os.File
	offset int64 // of the next frame
	size   int64
	synced time.Time
}

const (
	frameHeader = 12
	syncEvery   = 10 * time.Second // the most work that a loss of power undoes
)

func openJournal(path string) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	return &journal{file: file, size: size, synced: time.Now()}, err
}

// next returns the entries of the next frame, or none after the last whole one.
func (j *journal) next() ([]entry, error) {
	if j.offset == j.size {
		return nil, nil
	}
	body, err := j.frame()
	if err != nil {
		return nil, err
	}
	var entries []entry
	if gob.NewDecoder(bytes.NewReader(body)).Decode(&entries) != nil {
		j.size = j.offset
		return nil, j.file.Truncate(j.size)
	}
	j.offset += frameHeader + int64(len(body))
	return entries, nil
}

// frame returns the next frame's body, or nothing if it is torn.
func (j *journal) frame() ([]byte, error) {
	var head [frameHeader]byte
	left := j.size - j.offset - frameHeader
	if left < 0 {
		return nil, nil
	}
	if _, err := j.file.ReadAt(head[:], j.offset); err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint64(head[:])
	if length > uint64(left) {
		return nil, nil
	}
	body := make([]byte, length)
	if _, err := j.file.ReadAt(body, j.offset+frameHeader); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(head[8:]) {
		return nil, nil
	}
	return body, nil
}

// append adds a frame. It may be called only once next has reached the end.
func (j *journal) append(entries []entry) error {
	buf := bytes.NewBuffer(make([]byte, frameHeader))
	if err := gob.NewEncoder(buf).Encode(entries); err != nil {
		return err
	}
	frame := buf.Bytes()
	binary.LittleEndian.PutUint64(frame, uint64(len(frame)-frameHeader))
	binary.LittleEndian.PutUint32(frame[8:], crc32.ChecksumIEEE(frame[frameHeader:]))
	_, err := j.file.WriteAt(frame, j.size)
	if err == nil && time.Since(j.synced) > syncEvery {
		j.synced, err = time.Now(), j.file.Sync()
	}
	if err != nil {
		return fmt.Errorf("cannot save the run's state: %w", err)
	}
	j.size += int64(len(frame))
	j.offset = j.size
	return nil
}

func (j *journal) close() error { return errors.Join(j.file.Sync(), j.file.Close()) }
