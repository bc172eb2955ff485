package trees

import (
	"errors"
	"fmt"
	"math"
)

// Block is some columns of features: a Dense or a Sparse. Blocks that are given together stand side by side, and
// their columns are numbered through. Every value must be finite.
type Block interface {
	shape() (rows, columns int)
	check() error
	// copyRow writes a row into dst, which holds zeros.
	copyRow(dst []float32, row int)
	// byColumn returns a function that appends the cells of the columns from first on to dst, leaving out zeros.
	byColumn() func(dst [][]cell, first int)
}

// Dense is a block that stores every value.
type Dense struct {
	Columns int
	Values  []float32 // (rows, Columns)
}

// Sparse is a block in which most values are 0.
type Sparse struct {
	Columns int
	Rows    [][]Entry // in any order within a row, and each column at most once
}

// Entry is a value in a row of a Sparse.
type Entry struct {
	Column int32
	Value  float32
}

// measure checks blocks and returns their joint shape.
func measure(blocks []Block) (rows, columns int, err error) {
	if len(blocks) == 0 {
		return 0, 0, errors.New("there are no features")
	}
	for i, b := range blocks {
		if err := b.check(); err != nil {
			return 0, 0, fmt.Errorf("block %d of the features: %w", i, err)
		}
		r, c := b.shape()
		if i > 0 && r != rows {
			return 0, 0, fmt.Errorf("block %d of the features has %d rows, and block 0 has %d", i, r, rows)
		}
		rows, columns = r, columns+c
	}
	return rows, columns, nil
}

func finite[T float32 | float64](v T) bool { return math.Abs(float64(v)) <= math.MaxFloat64 }

func notFinite(row, column int, v float32) error {
	return fmt.Errorf("row %d has %v in column %d, where a finite number belongs", row, v, column)
}

func (d Dense) shape() (rows, columns int) { return len(d.Values) / d.Columns, d.Columns }

func (d Dense) check() error {
	if d.Columns < 1 || len(d.Values)%d.Columns != 0 {
		return fmt.Errorf("%d values do not make rows of %d columns", len(d.Values), d.Columns)
	}
	for i, v := range d.Values {
		if !finite(v) {
			return notFinite(i/d.Columns, i%d.Columns, v)
		}
	}
	return nil
}

func (d Dense) copyRow(dst []float32, row int) { copy(dst[:d.Columns], d.Values[row*d.Columns:]) }

func (d Dense) byColumn() func(dst [][]cell, first int) {
	return func(dst [][]cell, first int) {
		for row := range len(d.Values) / d.Columns {
			for i, v := range d.Values[row*d.Columns+first:][:len(dst)] {
				if !isZero(v) {
					dst[i] = append(dst[i], newCell(v, row))
				}
			}
		}
	}
}

func (s Sparse) shape() (rows, columns int) { return len(s.Rows), s.Columns }

func (s Sparse) check() error {
	if s.Columns < 0 {
		return fmt.Errorf("it has %d columns", s.Columns)
	}
	lastRow := make([]int32, s.Columns) // from 1
	for row, entries := range s.Rows {
		for _, e := range entries {
			switch {
			case e.Column < 0 || int(e.Column) >= s.Columns:
				return fmt.Errorf("row %d has a value in column %d, and there are %d columns", row, e.Column, s.Columns)
			case lastRow[e.Column] == int32(row+1):
				return fmt.Errorf("row %d has two values in column %d", row, e.Column)
			case !finite(e.Value):
				return notFinite(row, int(e.Column), e.Value)
			}
			lastRow[e.Column] = int32(row + 1)
		}
	}
	return nil
}

func (s Sparse) copyRow(dst []float32, row int) {
	for _, e := range s.Rows[row] {
		dst[e.Column] = e.Value
	}
}

func (s Sparse) byColumn() func(dst [][]cell, first int) {
	columns := make([][]cell, s.Columns)
	for row, entries := range s.Rows {
		for _, e := range entries {
			if !isZero(e.Value) {
				columns[e.Column] = append(columns[e.Column], newCell(e.Value, row))
			}
		}
	}
	return func(dst [][]cell, first int) {
		for i := range dst {
			dst[i] = append(dst[i], columns[first+i]...)
		}
	}
}
