package trees

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salient/salient/internal/sys/parallel"
)

// Model is an ensemble of trees. It never changes, so any number of goroutines can use it at once.
type Model struct {
	kind             kind
	columns, outputs int
	trees            []tree
}

// kind is how the leaves that a row reaches make its prediction. Its numbers are stored.
type kind uint8

const (
	summed   kind = iota // a leaf has one value, and they are added
	softmax              // a leaf has one value, tree i adds to class i mod outputs, and the sums are logits
	averaged             // a leaf has each class's share, and the trees' shares are averaged
)

type tree struct {
	splits []split   // the root first, unless the tree is one leaf
	leaves []float64 // (leaves, Model.leafWidth)
}

// split sends a row to its first child if the row's value is at most the threshold.
type split struct {
	column    int32
	threshold float32
	children  [2]ref
}

// ref is the index of a split or, as in LightGBM, the complement of the index of a leaf.
type ref int32

func leafRef(i int) ref    { return ^ref(i) }
func (r ref) isLeaf() bool { return r < 0 }
func (r ref) leaf() int    { return int(^r) }

func (t *tree) root() ref {
	if len(t.splits) == 0 {
		return leafRef(0)
	}
	return 0
}

func (t *tree) walk(row []float32) ref {
	at := t.root()
	for !at.isLeaf() {
		s := &t.splits[at]
		at = s.children[oneIf(row[s.column] > s.threshold)]
	}
	return at
}

// Columns is the number of features that the model takes.
func (m *Model) Columns() int { return m.columns }

// Outputs is the width of a prediction: 1 for regression, or else the number of classes.
func (m *Model) Outputs() int { return m.outputs }

// Iterations is the number of rounds of boosting, or of a forest's trees.
func (m *Model) Iterations() int { return len(m.trees) * m.leafWidth() / m.outputs }

func (m *Model) leafWidth() int {
	if m.kind == averaged {
		return m.outputs
	}
	return 1
}

// Predict returns (rows, Outputs) predictions: values for regression, or else the classes' probabilities.
func (m *Model) Predict(ctx context.Context, blocks ...Block) ([]float64, error) {
	rows, columns, err := measure(blocks)
	if err != nil {
		return nil, err
	}
	if err := m.checkColumns(columns); err != nil {
		return nil, err
	}
	const batch = 16 // rows that go through a tree while it is in the cache
	out := make([]float64, rows*m.outputs)
	err = parallel.Each(ctx, (rows+batch-1)/batch, func(b int) {
		first, n := b*batch, min(batch, rows-b*batch)
		values, offset := make([]float32, n*columns), 0
		for _, block := range blocks {
			for i := range n {
				block.copyRow(values[i*columns+offset:], first+i)
			}
			_, width := block.shape()
			offset += width
		}
		for t := range m.trees {
			for i := range n {
				m.add(out[(first+i)*m.outputs:], t, m.trees[t].walk(values[i*columns:]))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return m.finish(out), nil
}

// PredictBinned is Predict for other rows of the Data that the model learnt from. It gives the same results sooner.
func (m *Model) PredictBinned(ctx context.Context, d *Data) ([]float64, error) {
	if err := m.checkBins(d); err != nil {
		return nil, err
	}
	const batch = 2048
	rows, sums := d.ascending(), make([]float64, d.height*m.outputs)
	err := parallel.Each(ctx, (len(rows)+batch-1)/batch, func(b int) {
		var r router
		for t := range m.trees {
			m.addBinned(sums, t, &r, d.columns, rows[b*batch:min((b+1)*batch, len(rows))])
		}
	})
	if err != nil {
		return nil, err
	}
	out := make([]float64, 0, len(rows)*m.outputs)
	for _, row := range d.rows {
		out = append(out, sums[int(row)*m.outputs:][:m.outputs]...)
	}
	return m.finish(out), nil
}

func (m *Model) checkColumns(columns int) error {
	if columns != m.columns {
		return fmt.Errorf("the trees take %d features, and were given %d", m.columns, columns)
	}
	return nil
}

// checkBins holds that no threshold falls within a bin.
func (m *Model) checkBins(d *Data) error {
	if err := m.checkColumns(len(d.columns)); err != nil {
		return err
	}
	for _, t := range m.trees {
		for _, s := range t.splits {
			if _, found := slices.BinarySearch(d.columns[s.column].cuts, s.threshold); !found {
				return errors.New("the trees learnt from features that were binned otherwise; " +
					"predict from the unbinned features")
			}
		}
	}
	return nil
}

// add adds a leaf of tree t to a row's sums.
func (m *Model) add(sums []float64, t int, at ref) {
	switch leaves := m.trees[t].leaves; m.kind {
	case summed:
		sums[0] += leaves[at.leaf()]
	case softmax:
		sums[t%m.outputs] += leaves[at.leaf()]
	case averaged:
		for class, share := range leaves[at.leaf()*m.outputs:][:m.outputs] {
			sums[class] += share
		}
	}
}

// addBinned adds tree t to the sums of some ascending rows. sums is (the columns' height, outputs).
func (m *Model) addBinned(sums []float64, t int, r *router, columns []*column, rows []int32) {
	r.route(&m.trees[t], columns, rows, func(at ref, rows []int32) {
		for _, row := range rows {
			m.add(sums[int(row)*m.outputs:], t, at)
		}
	})
}

// finish turns sums into predictions, in place.
func (m *Model) finish(sums []float64) []float64 {
	switch m.kind {
	case softmax:
		for logits := range slices.Chunk(sums, m.outputs) {
			toProbabilities(logits)
		}
	case averaged:
		for i := range sums {
			sums[i] /= float64(len(m.trees))
		}
	}
	return sums
}

func toProbabilities(logits []float64) {
	top, total := slices.Max(logits), 0.0
	for i, v := range logits {
		logits[i] = math.Exp(v - top)
		total += logits[i]
	}
	for i := range logits {
		logits[i] /= total
	}
}
