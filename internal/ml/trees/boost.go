package trees

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"time"
)

// Boost trains gradient-boosted trees on a label for each row: its value, or its class from 0.
// If ctx ends first, it writes the checkpoint, and returns the iterations so far together with the context's error.
func Boost(ctx context.Context, d *Data, labels []float32, p Params, run Run) (*Model, error) {
	if err := p.check(d, labels); err != nil {
		return nil, err
	}
	b := newBooster(d, labels, p, cmp.Or(max(run.Threads, 0), runtime.GOMAXPROCS(0)))
	file := newCheckpoint(run.Checkpoint, d, labels, p)
	earlier, err := file.resume(d)
	if err != nil {
		return nil, err
	}
	for _, t := range earlier[:min(len(earlier), p.NumIterations*p.NumClass)] {
		b.add(t)
	}
	saved := time.Now()
	for b.model.Iterations() < p.NumIterations && ctx.Err() == nil {
		if err := b.iterate(); err != nil {
			return nil, err
		}
		if run.Progress != nil {
			run.Progress(b.model.Iterations(), p.NumIterations)
		}
		if time.Since(saved) > checkpointEvery {
			if err := file.save(b.model); err != nil {
				return nil, err
			}
			saved = time.Now()
		}
	}
	if b.model.Iterations() < p.NumIterations {
		err = ctx.Err()
	}
	if len(b.model.trees) > len(earlier) {
		err = errors.Join(err, file.save(b.model))
	}
	return b.model, err
}

// booster is a run of Boost. Its slices of rows go by the columns' row numbers, not the view's.
type booster struct {
	Params
	data    *Data
	rows    []int32 // ascending
	labels  []float32
	useful  []int32 // the columns that can be split at all
	bag     []int32 // ascending
	bagDraw int     // the number of the draw that made it

	model  *Model
	scores []float64      // (rows, NumClass): the sums of the trees so far
	slopes [][]derivative // (NumClass, rows)
	grower *grower
	router router
}

// derivative is the loss's gradient and Hessian at a row's score.
type derivative struct{ g, h float64 }

func newBooster(d *Data, labels []float32, p Params, threads int) *booster {
	b := &booster{
		Params:  p,
		data:    d,
		rows:    d.ascending(),
		labels:  spread(d, labels),
		bagDraw: -1,
		model:   &Model{kind: summed, columns: len(d.columns), outputs: p.NumClass},
		scores:  make([]float64, d.height*p.NumClass),
		grower:  newGrower(d, p, threads),
	}
	if p.Objective == Multiclass {
		b.model.kind = softmax
		b.HessianFactor = cmp.Or(p.HessianFactor, float64(p.NumClass)/float64(p.NumClass-1))
	}
	for range p.NumClass {
		b.slopes = append(b.slopes, make([]derivative, d.height))
	}
	for i, c := range d.columns { // LightGBM's feature_pre_filter
		if c.balance >= max(1, p.MinDataInLeaf) {
			b.useful = append(b.useful, int32(i))
		}
	}
	return b
}

// iterate adds a tree for each output. Every random draw has a generator of its own, seeded by its place in the run,
// so the trees so far are all that a checkpoint needs.
func (b *booster) iterate() error {
	iteration := b.model.Iterations()
	if b.BaggingFreq == 0 {
		b.bag = b.rows
	} else if draw := iteration / b.BaggingFreq; draw != b.bagDraw {
		b.bag, b.bagDraw = sample(b.rows, b.BaggingFraction, rand.NewPCG(b.Seed, uint64(2*draw))), draw
	}
	start := make([]float64, b.NumClass) // the first trees take it into their leaves
	if iteration == 0 && b.BoostFromAverage {
		start = b.average()
	}
	b.differentiate(start)
	for class, slopes := range b.slopes {
		columns := sample(b.useful, b.FeatureFraction, rand.NewPCG(b.Seed, uint64(2*len(b.model.trees)+1)))
		t := b.grower.grow(b.bag, columns, slopes)
		for i, step := range t.leaves {
			t.leaves[i] = start[class] + b.LearningRate*step
			if !(math.Abs(t.leaves[i]) <= mostLeaf) {
				return errors.New("boosting has diverged; lower learning_rate")
			}
		}
		b.add(t)
	}
	return nil
}

func (b *booster) add(t tree) {
	b.model.trees = append(b.model.trees, t)
	b.model.addBinned(b.scores, len(b.model.trees)-1, &b.router, b.data.columns, b.rows)
}

// average returns the best constant scores: the labels' mean, or the logarithms of the classes' shares.
func (b *booster) average() []float64 {
	scores := make([]float64, b.NumClass)
	for _, row := range b.rows {
		if b.Objective == Regression {
			scores[0] += float64(b.labels[row])
		} else {
			scores[int(b.labels[row])]++
		}
	}
	for i := range scores {
		scores[i] /= float64(len(b.rows))
		if b.Objective == Multiclass {
			scores[i] = math.Log(max(scores[i], 1e-15))
		}
	}
	return scores
}

// differentiate sets the slopes of the bag's rows, at their scores plus start.
func (b *booster) differentiate(start []float64) {
	if b.Objective == Regression {
		for _, row := range b.bag {
			b.slopes[0][row] = derivative{start[0] + b.scores[row] - float64(b.labels[row]), 1}
		}
		return
	}
	const leastHessian = 1e-16 // XGBoost's: a leaf of certain rows must not divide by 0
	probabilities := make([]float64, b.NumClass)
	for _, row := range b.bag {
		for class := range probabilities {
			probabilities[class] = start[class] + b.scores[int(row)*b.NumClass+class]
		}
		toProbabilities(probabilities)
		for class, p := range probabilities {
			truth := float64(oneIf(class == int(b.labels[row])))
			b.slopes[class][row] = derivative{p - truth, max(b.HessianFactor*p*(1-p), leastHessian)}
		}
	}
}

// sample draws a share of the items, and at least one, keeping their order (Knuth's Algorithm S).
func sample(items []int32, share float64, source rand.Source) []int32 {
	n := max(1, int(math.Round(share*float64(len(items)))))
	if n >= len(items) {
		return items
	}
	random, drawn := rand.New(source), make([]int32, 0, n)
	for i, item := range items {
		if random.IntN(len(items)-i) < n-len(drawn) {
			drawn = append(drawn, item)
		}
	}
	return drawn
}
