// Package tensors reads and writes sets of named arrays as safetensors, the format of pretrained encoders, of our
// models and of checkpoints.
package tensors

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
)

// Array is a tensor as it is stored. Its bytes are little-endian, as is every machine that Salient is built for.
type Array struct {
	Type  safetensors.DType
	Shape []int
	Bytes []byte
}

// Set holds arrays by name.
type Set map[string]Array

// Of views values as an array, without copying them.
func Of[T float32 | int8 | byte](values []T, shape ...int) Array {
	a := Array{Type: safetensors.U8, Shape: shape}
	switch any(values).(type) {
	case []float32:
		a.Type = safetensors.F32
	case []int8:
		a.Type = safetensors.I8
	}
	a.Bytes = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(a.Type.Size()))
	return a
}

// Get returns the named array, which must have the given shape.
func (s Set) Get(name string, shape ...int) (Array, error) {
	a, ok := s[name]
	if !ok {
		return Array{}, fmt.Errorf("the tensor %s is missing", name)
	}
	if !slices.Equal(a.Shape, shape) {
		return Array{}, fmt.Errorf("the tensor %s has shape %v, not %v", name, a.Shape, shape)
	}
	return a, nil
}

// Len is the number of values.
func (a Array) Len() int { return len(a.Bytes) / int(a.Type.Size()) }

// Int8s views the array's values, if they are of that type.
func (a Array) Int8s() ([]int8, bool) {
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(a.Bytes))), len(a.Bytes)), a.Type == safetensors.I8
}

// ReadFloats fills dst, which is as long as the array, from any of the floating-point types that encoders come in.
func (a Array) ReadFloats(dst []float32) error {
	switch a.Type {
	case safetensors.F32:
		copy(Of(dst).Bytes, a.Bytes)
	case safetensors.BF16:
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(a.Bytes[2*i:])) << 16)
		}
	case safetensors.F16:
		for i := range dst {
			dst[i] = widen(binary.LittleEndian.Uint16(a.Bytes[2*i:]))
		}
	default:
		return fmt.Errorf("a tensor of type %v stands where F32, F16 or BF16 belongs", a.Type)
	}
	return nil
}

// widen returns the value of an IEEE 754 half-precision number.
func widen(half uint16) float32 {
	const (
		halfExponent = 0x7c00
		fullExponent = 0x7f800000
		rebias       = 0x1p112 // the two formats' exponents have biases that differ by 112
	)
	sign := uint32(half&0x8000) << 16
	magnitude := uint32(half&0x7fff) << 13
	if half&halfExponent == halfExponent { // infinity or NaN
		return math.Float32frombits(sign | fullExponent | magnitude)
	}
	return math.Float32frombits(sign|magnitude) * rebias
}

var errNotSafetensors = errors.New("it is not a safetensors file")

// Parse reads a file's arrays and metadata. The arrays are views of data, so a header that lies about their sizes
// cannot make it allocate.
func Parse(data []byte) (Set, map[string]string, error) {
	if len(data) < 9 || data[8] != '{' {
		return nil, nil, errNotSafetensors
	}
	size := binary.LittleEndian.Uint64(data)
	if size > uint64(len(data)-8) {
		return nil, nil, errors.New("it is cut off within its header")
	}
	_, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, nil, fmt.Errorf("it is damaged or cut off (%w)", err)
	}
	set, body := Set{}, data[8+size:]
	for name, info := range header.Tensors() {
		a := Array{Type: info.DType, Bytes: body[info.DataOffsets[0]:info.DataOffsets[1]]}
		for _, n := range info.Shape {
			a.Shape = append(a.Shape, int(n))
		}
		set[name] = a
	}
	return set, header.Metadata(), nil
}

// Use maps the file into memory and lends its content to use, which must keep no view of it.
func Use(path string, use func(Set, map[string]string) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() == 0 { // nothing cannot be mapped
		return fmt.Errorf("cannot read %s: %w", path, errNotSafetensors)
	}
	data, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	set, metadata, err := Parse(data)
	if err != nil {
		err = fmt.Errorf("cannot read %s: %w", path, err)
	} else {
		err = use(set, metadata)
	}
	return errors.Join(err, data.Unmap())
}

// Write writes a safetensors file.
func Write(w io.Writer, set Set, metadata map[string]string) error {
	views := make(map[string]safetensors.TensorView, len(set))
	for name, a := range set {
		shape := make([]uint64, len(a.Shape))
		for i, n := range a.Shape {
			shape[i] = uint64(n)
		}
		view, err := safetensors.NewTensorView(a.Type, shape, a.Bytes)
		if err != nil {
			return fmt.Errorf("tensor %s: %w", name, err)
		}
		views[name] = view
	}
	return safetensors.SerializeToWriter(views, metadata, w)
}

// Filled returns floats of that shape, which all have one value.
func Filled(value float32, shape ...int) Array {
	size := 1
	for _, n := range shape {
		size *= n
	}
	return Of(slices.Repeat([]float32{value}, size), shape...)
}
