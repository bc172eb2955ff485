package trees

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/salient/salient/internal/sys/parallel"
)

// DefaultMaxBin is LightGBM's max_bin. It suits forests too.
const DefaultMaxBin = 255

const (
	mostBins    = 1 << 16
	mostRows    = 1 << 28 // so that sums fit their 32 bits
	mostClasses = 1 << 12
)

// Data is binned features, or a view of some of their rows. It never changes, so any number of runs can
// use it at once.
type Data struct {
	columns []*column
	rows    []int32 // for each row of the view, its number in the columns
	height  int     // of the columns
	maxBin  int
}

// Bin sorts each column's values into at most maxBin bins of about equal counts. The result takes a byte for each
// value, or two if maxBin is over 256, and keeps no reference to the blocks.
func Bin(ctx context.Context, maxBin int, blocks ...Block) (*Data, error) {
	rows, columns, err := measure(blocks)
	switch {
	case err != nil:
		return nil, err
	case maxBin < 2 || maxBin > mostBins:
		return nil, fmt.Errorf("max_bin is %d, and must be from 2 to %d", maxBin, mostBins)
	case rows > mostRows:
		return nil, fmt.Errorf("there are %d rows, and trees can learn from at most %d", rows, mostRows)
	}
	d := &Data{columns: make([]*column, columns), rows: upTo(rows), height: rows, maxBin: maxBin}
	binners := sync.Pool{New: func() any { return &binner{height: rows, maxBin: maxBin} }}
	rest := d.columns
	for _, block := range blocks {
		_, width := block.shape()
		read := block.byColumn()
		err := parallel.Each(ctx, (width+strip-1)/strip, func(i int) {
			b := binners.Get().(*binner)
			defer binners.Put(b)
			b.binStrip(rest[i*strip:min((i+1)*strip, width)], read, i*strip)
		})
		if err != nil {
			return nil, err
		}
		rest = rest[width:]
	}
	return d, nil
}

// Rows is the number of rows.
func (d *Data) Rows() int { return len(d.rows) }

// Columns is the number of columns.
func (d *Data) Columns() int { return len(d.columns) }

// SelectRows returns a view whose row i is row rows[i]. Labels and predictions go by the view's numbers.
// No row may be named twice.
func (d *Data) SelectRows(rows []int) *Data {
	view := *d
	view.rows = make([]int32, len(rows))
	taken := make([]bool, len(d.rows))
	for i, row := range rows {
		if taken[row] {
			panic(fmt.Sprintf("trees: row %d is selected twice", row))
		}
		view.rows[i], taken[row] = d.rows[row], true
	}
	return &view
}

// Join returns a view of the parts side by side. They must have been binned with the same number of rows and the same
// maxBin, and the same rows must be selected in each.
func Join(parts ...*Data) (*Data, error) {
	if len(parts) == 0 {
		return nil, errors.New("there are no features")
	}
	view := *parts[0]
	view.columns = nil
	for i, p := range parts {
		if p.height != view.height || p.maxBin != view.maxBin || !slices.Equal(p.rows, view.rows) {
			return nil, fmt.Errorf("part %d of the features has other rows or another max_bin than part 0; "+
				"bin all alike, and select rows after joining", i)
		}
		view.columns = append(view.columns, p.columns...)
	}
	return &view, nil
}

// ascending returns the view's rows in the order in which columns are read.
func (d *Data) ascending() []int32 { return slices.Sorted(slices.Values(d.rows)) }

// spread rearranges values for the view's rows so that the columns' row numbers index them.
func spread[T any](d *Data, values []T) []T {
	all := make([]T, d.height)
	for i, row := range d.rows {
		all[row] = values[i]
	}
	return all
}

func (d *Data) checkLabels(n int) error {
	switch {
	case len(d.rows) == 0 || len(d.columns) == 0:
		return fmt.Errorf("there is nothing to learn from: the features have %d rows and %d columns",
			len(d.rows), len(d.columns))
	case n != len(d.rows):
		return fmt.Errorf("there are %d labels for %d rows", n, len(d.rows))
	}
	return nil
}

func checkClasses[T int | float32](labels []T, classes int) error {
	for row, y := range labels {
		if y < 0 || y >= T(classes) || y != T(int(y)) {
			return fmt.Errorf("row %d has the label %v, where a class from 0 to %d belongs", row, y, classes-1)
		}
	}
	return nil
}

func upTo(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// resize returns n elements of arbitrary value, in s if there is room.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
