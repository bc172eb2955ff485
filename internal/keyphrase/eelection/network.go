package eelection

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/sys/parallel"
)

// network returns a row of logits for each example.
type network func(g *nn.Graph, examples []Example) *nn.Tensor

func (m Member) freshWeights() *nn.Weights {
	return &nn.Weights{Use: nn.Training, Fresh: rand.New(rand.NewPCG(m.Seed, 0)), RateScale: 1}
}

func (t training) plan(optimizer train.Optimizer) train.Plan {
	return train.Plan{
		Epochs:    t.Epochs,
		Rate:      t.Rate,
		Seed:      t.Seed,
		Optimizer: optimizer,
		Progress:  func(p train.Progress) { t.progress(p.Done) },
	}
}

// classWeights are all 1, or for a balanced member in inverse proportion to the classes' shares.
func (t training) classWeights() []float32 {
	weights := slices.Repeat([]float32{1}, t.task.Classes)
	if !t.Balanced {
		return weights
	}
	counts := make([]int, len(weights))
	for _, e := range t.examples {
		counts[e.Class]++
	}
	for class, count := range counts {
		weights[class] = float32(len(t.examples)) / float32(len(weights)*max(1, count))
	}
	return weights
}

// fit lowers the cross-entropy of the examples' classes.
func (n network) fit(ctx context.Context, w *nn.Weights, t training, plan train.Plan) error {
	weights := t.classWeights()
	return train.Run(ctx, w.Params, plan, func(random *rand.Rand) (batches []train.Batch) {
		for batch := range slices.Chunk(shuffled(t.examples, random), t.Batch) {
			batches = append(batches, func(g *nn.Graph) {
				logits := n(g, batch)
				for i, e := range batch {
					row := g.Pick(logits, []nn.Range{nn.At(i)})
					g.SoftmaxLoss(row, []int{e.Class}, weights[e.Class]/float32(len(batch)))
				}
			})
		}
		return batches
	})
}

func shuffled[T any](items []T, random *rand.Rand) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

var graphs = sync.Pool{New: func() any { return nn.NewGraph(1) }}

// classify is the network as a Classifier.
func (n network) classify(ctx context.Context, examples []Example) (Opinion, error) {
	const batch = 32
	opinion := make(Opinion, len(examples))
	return opinion, parallel.Each(ctx, (len(examples)+batch-1)/batch, func(b int) {
		g := graphs.Get().(*nn.Graph)
		defer graphs.Put(g)
		g.Reset(nil)
		logits := n(g, examples[b*batch:min(len(examples), (b+1)*batch)])
		for i := range logits.Rows {
			opinion[b*batch+i] = nn.Probabilities(logits.Row(i))
		}
	})
}
