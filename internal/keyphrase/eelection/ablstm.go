package eelection

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/train"
)

// The attention-based Bi-LSTM of Figure 2.
const (
	lstmWidth   = 64
	lstmDropout = 0.5
)

var filterWidths = [...]int{2, 3, 5, 7}

func drawABLSTM(m *Member, random *rand.Rand) {
	m.Filters = 1000
	m.Epochs = 10
	m.Rate = 0.003
	m.Batch = oneOf(random, 12, 24, 32)
	m.Balanced = random.IntN(2) == 0
	longest := 5 + random.IntN(36) // of the sequence; a short one takes tokens from both sides
	m.Side = min(m.Side, (longest-centreTokens)/2)
}

type abLSTM struct {
	Member
	table             *vectors.Table
	filters           [len(filterWidths)]*nn.Linear
	forward, backward attentiveLSTM
	softmax           *nn.Linear
}

// attentiveLSTM is one direction. After each step, with a the attention vector,
//
//	h ← h ⊙ tanh(Us·tanh((Ua·h) ⊙ (Um·a + bm) + ba) + bs)
type attentiveLSTM struct {
	input, um, us     *nn.Linear
	recurrent, ua, ba *nn.Tensor
}

func newABLSTM(w *nn.Weights, m Member, task Task) network {
	n := &abLSTM{Member: m, table: task.Vectors[m.Vectors]}
	for i, width := range filterWidths {
		n.filters[i] = w.Dense(fmt.Sprint("filters.", width), m.Filters, width*n.table.Width())
	}
	direction := func(name string) attentiveLSTM {
		return attentiveLSTM{
			input:     w.Dense(name+".input", 4*lstmWidth, n.table.Width()),
			recurrent: w.Matrix(name+".recurrent", 4*lstmWidth, lstmWidth),
			ua:        w.Matrix(name+".ua", lstmWidth, lstmWidth),
			ba:        w.Embedding(name+".ba", 1, lstmWidth),
			um:        w.Dense(name+".um", lstmWidth, len(filterWidths)*m.Filters),
			us:        w.Dense(name+".us", lstmWidth, lstmWidth),
		}
	}
	n.forward = direction("forward")
	n.backward = direction("backward")
	n.softmax = w.Dense("softmax", task.Classes, 2*lstmWidth)
	return n.logits
}

func (n *abLSTM) logits(g *nn.Graph, examples []Example) *nn.Tensor {
	steps := n.slots()
	x := g.Zeros(len(examples)*steps, n.table.Width())
	texts := make([]nn.Range, len(examples))
	for i, e := range examples {
		texts[i] = nn.Range{Lo: i * steps, Hi: (i + 1) * steps}
		n.embed(x.Data[texts[i].Lo*x.Cols:], e, n.table)
	}
	var pooled []*nn.Tensor
	for i, width := range filterWidths {
		pooled = append(pooled, g.MaxOverTime(n.filters[i], g.Windows(x, texts, width), texts))
	}
	attention := g.Tanh(g.Concat(pooled...))
	forward := n.forward.read(g, x, attention, func(t int) int { return t })
	backward := n.backward.read(g, x, attention, func(t int) int { return steps - 1 - t })
	return g.Linear(n.softmax, g.Dropout(g.Concat(forward, backward), lstmDropout))
}

// read returns the last state for each row of attention. x has the same number of rows for each, and slot says which
// of them step t takes.
func (l attentiveLSTM) read(g *nn.Graph, x, attention *nn.Tensor, slot func(t int) int) *nn.Tensor {
	n, steps := attention.Rows, x.Rows/attention.Rows
	inputs, attended := g.Linear(l.input, x), g.Linear(l.um, attention)
	ba := g.Mean(l.ba, n, func(int) nn.Range { return nn.At(0) })
	h, c := g.Zeros(n, lstmWidth), g.Zeros(n, lstmWidth)
	for t := range steps {
		input := g.Mean(inputs, n, func(i int) nn.Range { return nn.At(i*steps + slot(t)) })
		h, c = g.LSTM(g.Add(input, g.Project(l.recurrent, h)), c)
		mixed := g.Tanh(g.Add(g.Multiply(g.Project(l.ua, h), attended), ba))
		h = g.Multiply(h, g.Tanh(g.Linear(l.us, mixed)))
	}
	return h
}

func trainABLSTM(ctx context.Context, t training) (tensors.Set, error) {
	w := t.freshWeights()
	err := newABLSTM(w, t.Member, t.task).fit(ctx, w, t, t.plan(train.Adagrad))
	return w.Store(), err
}

func loadABLSTM(m Member, task Task, set tensors.Set) (Classifier, error) {
	w := &nn.Weights{Use: nn.Float32, From: set}
	n := newABLSTM(w, m, task)
	return n.classify, w.Err
}
