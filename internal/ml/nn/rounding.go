package nn

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/tensors"
)

// Rounding turns a [Table] into integers as its rows arrive, for one that is too large to hold in floats.
type Rounding struct {
	ints  []int8
	steps []float32 // of the rows so far
	row   []float32 // scratch
}

// NewRounding makes room for a table of that shape.
func NewRounding(rows, cols int) *Rounding {
	return &Rounding{ints: make([]int8, rows*cols), steps: make([]float32, 0, rows), row: make([]float32, cols)}
}

// Add rounds the table's next rows.
func (r *Rounding) Add(rows tensors.Array) error {
	cols := len(r.row)
	for len(rows.Bytes) > 0 {
		row := rows
		row.Bytes = rows.Bytes[:cols*int(rows.Type.Size())]
		if err := row.ReadFloats(r.row); err != nil {
			return err
		}
		ints := r.ints[len(r.steps)*cols:][:cols]
		r.steps = append(r.steps, kernel.Quantize(ints, r.row, math.MaxInt8))
		rows.Bytes = rows.Bytes[len(row.Bytes):]
	}
	return nil
}

// Store adds the whole table to set, where [Weights.Table] finds it.
func (r *Rounding) Store(set tensors.Set, name string) { storeInts(set, name, r.ints, r.steps) }
