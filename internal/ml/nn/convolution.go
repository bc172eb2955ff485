package nn

import "github.com/salient/salient/internal/ml/kernel"

// Windows returns, for each row of x, the width rows around it side by side, with zeros for those outside its text.
// The texts are ranges that cover the rows of x. A convolution is then one product: a layer applied to the windows.
func (g *Graph) Windows(x *Tensor, texts []Range, width int) *Tensor {
	y := g.Zeros(x.Rows, width*x.Cols)
	// each pairs the part of every window that is inside its text with the rows of x that it shows.
	each := func(windows, rows []float32, do func(window, seen []float32)) {
		for _, text := range texts {
			for i := text.Lo; i < text.Hi; i++ {
				first := i - (width-1)/2
				seen := Range{first, first + width}.Within(text)
				do(windows[i*y.Cols+(seen.Lo-first)*x.Cols:], rows[seen.Lo*x.Cols:seen.Hi*x.Cols])
			}
		}
	}
	each(y.Data, x.Data, func(window, seen []float32) { copy(window, seen) })
	if g.records(y, x) {
		g.record(y, func(dy kernel.Matrix) {
			each(dy.Data, g.grad(x).Data, func(window, seen []float32) { kernel.Add(seen, seen, window) })
		})
	}
	return y
}

// MaxOverTime applies a Dense layer to each row of x, and returns for each text the greatest of every output. No
// text may be empty. The two steps are one operation because only the winning row gets a gradient, which spares the
// backward pass its two large products.
func (g *Graph) MaxOverTime(l *Linear, x *Tensor, texts []Range) *Tensor {
	all, y := g.New(x.Rows, l.out), g.New(len(texts), l.out)
	g.team.Product(all.Matrix, x.Matrix, l.weight.Matrix, kernel.TransposeB)
	winners := make([]int32, len(y.Data)) // rows of x
	g.rows(y, func(t int) {
		most, winner := y.Row(t), winners[t*l.out:][:l.out]
		copy(most, all.Row(texts[t].Lo))
		for j := range winner {
			winner[j] = int32(texts[t].Lo)
		}
		for i := texts[t].Lo + 1; i < texts[t].Hi; i++ {
			for j, v := range all.Row(i) {
				if v > most[j] {
					most[j], winner[j] = v, int32(i)
				}
			}
		}
		kernel.Add(most, most, l.bias.Data)
	})
	if g.records(y, x, l.weight) {
		g.record(y, func(dy kernel.Matrix) {
			g.addRows(l.bias, y)
			g.backToWinners(l.weight, x, dy, winners)
		})
	}
	return y
}

// backToWinners is backThrough for a gradient that reaches one row of x for each text and output. It works in strips
// of columns, so that x stays in the cache while the weights pass by, and no two threads add to one element.
func (g *Graph) backToWinners(weight, x *Tensor, dy kernel.Matrix, winners []int32) {
	const strip = 256
	if x.learns {
		g.grad(x)
	}
	g.team.Split((x.Cols+strip-1)/strip, 1, func(_ *kernel.Team, first, last int) {
		for lo := first * strip; lo < last*strip; lo += strip {
			n := min(strip, x.Cols-lo)
			for out := range dy.Cols {
				filter := out*x.Cols + lo
				for at := out; at < len(winners); at += dy.Cols {
					d, row := dy.Data[at], int(winners[at])*x.Cols+lo
					if d != 0 && weight.learns {
						kernel.AddScaled(weight.Grad[filter:][:n], x.Data[row:], d)
					}
					if d != 0 && x.learns {
						kernel.AddScaled(x.Grad[row:][:n], weight.Data[filter:], d)
					}
				}
			}
		}
	})
}
