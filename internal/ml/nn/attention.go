package nn

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
)

// Attention is multi-head self-attention within each of the texts, which are ranges that cover the rows of qkv.
// A row of qkv is a query, a key and a value, each cut into the heads.
func (g *Graph) Attention(qkv *Tensor, texts []Range, heads int, dropout float32) *Tensor {
	y := g.New(qkv.Rows, qkv.Cols/3)
	a := &g.attention
	*a = attention{qkv: qkv.Matrix, y: y.Matrix, texts: texts, heads: heads, size: y.Cols / heads}
	a.scale = float32(1 / math.Sqrt(float64(a.size)))
	if g.records(y, qkv) {
		a.dropout = dropout
		for i := range heads * len(texts) {
			n := texts[i%len(texts)].Len()
			a.weights = append(a.weights, kernel.Dense(g.floats(n*kernel.Padded(n)), n, kernel.Padded(n)))
			a.seeds = append(a.seeds, g.random.Uint32())
		}
		kept := *a
		g.record(y, func(dy kernel.Matrix) {
			dqkv := g.grad(qkv)
			g.team.Split(heads*len(texts), 1, func(solo *kernel.Team, lo, hi int) {
				for item := lo; item < hi; item++ {
					kept.backward(solo, item, dqkv, dy)
				}
			})
		})
	}
	g.team.Share(heads*len(texts), 1, a)
	return y
}

// attention is one call of Attention. Its items are one head of one text each, all texts for the first head first,
// so that equal runs of items are equal work.
type attention struct {
	qkv, y         kernel.Matrix
	texts          []Range
	heads, size    int
	scale, dropout float32

	weights []kernel.Matrix // [item][n, n padded], before dropout; kept only in training
	seeds   []uint32
}

// The thirds of qkv.
const (
	query = iota
	key
	value
)

func (a *attention) Do(solo *kernel.Team, lo, hi int) {
	for item := lo; item < hi; item++ {
		a.forward(solo, item)
	}
}

// block is the item's [n,size] part of that third of m.
func (a *attention) block(m kernel.Matrix, item, third int) kernel.Matrix {
	text, head := a.texts[item%len(a.texts)], item/len(a.texts)
	return m.Block(text.Lo, (third*a.heads+head)*a.size, text.Len(), a.size)
}

// scratch returns a matrix for the item's weights, and its square part.
func (a *attention) scratch(solo *kernel.Team, item int) (padded, square kernel.Matrix) {
	n := a.texts[item%len(a.texts)].Len()
	padded = kernel.Dense(solo.Scratch(n*kernel.Padded(n)), n, kernel.Padded(n))
	return padded, padded.Block(0, 0, n, n)
}

func (a *attention) forward(solo *kernel.Team, item int) {
	p, square := a.scratch(solo, item)
	solo.PaddedProduct(p, a.block(a.qkv, item, query), a.block(a.qkv, item, key))
	kernel.SoftmaxRows(p, p.Rows, a.scale)
	if a.weights != nil {
		copy(a.weights[item].Data, p.Data)
		kernel.Dropout(p.Data, p.Data, a.dropout, a.seeds[item])
	}
	solo.Product(a.block(a.y, item, 0), square, a.block(a.qkv, item, value), 0)
}

func (a *attention) backward(solo *kernel.Team, item int, dqkv, dy kernel.Matrix) {
	p, out := a.weights[item], a.block(dy, item, 0)
	d, square := a.scratch(solo, item)
	kernel.Dropout(d.Data, p.Data, a.dropout, a.seeds[item])
	solo.Product(a.block(dqkv, item, value), square, out, kernel.TransposeA|kernel.Accumulate)

	solo.PaddedProduct(d, out, a.block(a.qkv, item, value))
	kernel.Dropout(d.Data, d.Data, a.dropout, a.seeds[item])
	for i := range d.Rows { // through the softmax: scale·p ⊙ (d - d·p)
		row := d.Row(i)
		kernel.Affine(row, row, a.scale, -a.scale*kernel.Dot(row, p.Row(i)))
		kernel.Multiply(row, row, p.Row(i))
	}
	solo.Product(a.block(dqkv, item, query), square, a.block(a.qkv, item, key), kernel.Accumulate)
	solo.Product(a.block(dqkv, item, key), square, a.block(a.qkv, item, query), kernel.TransposeA|kernel.Accumulate)
}
