package kernel

import "fmt"

// Matrix is a view of float32s in rows.
type Matrix struct {
	Data       []float32
	Rows, Cols int
	Stride     int // from one row to the next
}

// Dense views data as a matrix without gaps.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, Stride: cols}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Block views the rows × cols elements that start at row i, column j. Every view that reaches assembly comes
// through here, so this is where bounds are checked.
func (m Matrix) Block(i, j, rows, cols int) Matrix {
	if min(i, j, rows, cols) < 0 || i+rows > m.Rows || j+cols > m.Cols {
		panic(fmt.Sprintf("kernel: no block of %d×%d at %d,%d in %d×%d", rows, cols, i, j, m.Rows, m.Cols))
	}
	if rows == 0 {
		return Matrix{Cols: cols, Stride: m.Stride}
	}
	return Matrix{Data: m.Data[i*m.Stride+j:][:(rows-1)*m.Stride+cols], Rows: rows, Cols: cols, Stride: m.Stride}
}

// Copy sets dst to src.
func Copy(dst, src Matrix) {
	for i := range src.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}

// Transpose sets dst to the transpose of src.
func Transpose(dst, src Matrix) {
	dst, src = dst.Block(0, 0, src.Cols, src.Rows), src.Block(0, 0, src.Rows, src.Cols)
	cols := 0
	if src.Rows >= 8 && src.Cols >= 8 {
		cols = src.Cols &^ 7
		for i := 0; i < src.Rows; i += 8 {
			at := min(i, src.Rows-8) // the last strip overlaps the one before it
			active.transposeStrip(dst.Data[at:], src.Data[at*src.Stride:], dst.Stride, src.Stride, cols)
		}
	}
	if cols == src.Cols {
		return
	}
	for i := range src.Rows {
		for j, v := range src.Row(i)[cols:] {
			dst.Data[(cols+j)*dst.Stride+i] = v
		}
	}
}

// Padded rounds a number of columns up to one that the products need no slow path for.
func Padded(n int) int { return (n + lanes - 1) &^ (lanes - 1) }
