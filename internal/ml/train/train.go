// Package train is the one training loop: AdamW with warm-up, linear decay and clipping, which can be killed and
// resumed. A run is a function of its plan alone, whatever the number of threads and however often it was stopped.
package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/salient/salient/internal/ml/nn"
)

// Plan is what a run does.
type Plan struct {
	Epochs int
	Rate   float64 // the learning rate at its peak
	Seed   uint64
	// Optimizer is AdamW unless it is set.
	Optimizer Optimizer

	// Checkpoint, if set, is a file that the run keeps its state in, and resumes from.
	Checkpoint string
	// Fingerprint identifies the data and the settings, so that one run does not resume another.
	Fingerprint string
	// Origin, if set, is kept in the checkpoint for Peek: what the run started from, where that may not last.
	Origin []byte
	// Judge, if set, scores the parameters after each epoch, up to 1, on examples that are not learnt. The run then
	// stops once a third of its epochs in a row, and at least three, have brought no gain. It ends with the parameters
	// that scored highest.
	Judge func() (float64, error)
	// Patient keeps a judged run going to its last epoch.
	Patient bool
	// Progress, if set, hears of each step.
	Progress func(Progress)
}

// Progress is how far a run has come.
type Progress struct {
	Done  float64 // the share of the run
	Epoch int     // from 1
	Loss  float64 // the epoch's mean so far
	Score float64 // the judge's highest so far
}

// Batch adds the loss of some examples to the graph.
type Batch func(g *nn.Graph)

const (
	warmUp          = 0.1 // of the run
	checkpointEvery = time.Minute
)

// position is how far a run has come.
type position struct {
	Epoch int     `json:"epoch"`
	Batch int     `json:"batch"`
	Steps int     `json:"steps"`
	Loss  float64 `json:"loss"`  // summed over the epoch's batches
	Best  float64 `json:"best"`  // the judge's highest score
	Stale int     `json:"stale"` // epochs since then
}

// Run trains the parameters. It calls batches for each epoch's, which must depend on nothing but random.
// If ctx ends first, it writes the checkpoint and returns the context's error.
func Run(ctx context.Context, params []nn.Param, plan Plan, batches func(random *rand.Rand) []Batch) error {
	threads := runtime.GOMAXPROCS(0)
	g, optimizer := nn.NewGraph(threads), newAdamW(params, threads)
	if plan.Judge != nil {
		optimizer.keep()
	}
	at, err := plan.resume(optimizer)
	if err != nil {
		return err
	}
	saved := time.Now()
	for !plan.finished(at) {
		epoch := batches(plan.random(at.Epoch, 0))
		done := func(batch float64) float64 {
			return (float64(at.Epoch) + batch/float64(len(epoch))) / float64(plan.Epochs)
		}
		for at.Batch < len(epoch) {
			if stopped := ctx.Err(); stopped != nil || time.Since(saved) > checkpointEvery {
				if err := errors.Join(stopped, plan.save(optimizer, at)); err != nil {
					return err
				}
				saved = time.Now()
			}
			g.Reset(plan.random(at.Epoch, 1+at.Batch))
			epoch[at.Batch](g)
			if math.IsNaN(g.Loss()) || math.IsInf(g.Loss(), 0) {
				return errors.New("training diverged; try a lower learning rate")
			}
			g.Backward()
			at.Steps++
			plan.Optimizer.step(optimizer, at.Steps, plan.Rate, done(float64(at.Batch)+0.5))
			for _, p := range params {
				p.GradientCleared()
			}
			at.Batch++
			at.Loss += g.Loss()
			if plan.Progress != nil {
				plan.Progress(Progress{done(float64(at.Batch)), at.Epoch + 1, at.Loss / float64(at.Batch), at.Best})
			}
		}
		if err := plan.judge(optimizer, &at); err != nil {
			return errors.Join(err, plan.save(optimizer, at))
		}
		at.Epoch++
		at.Batch, at.Loss = 0, 0
	}
	optimizer.restore()
	return nil
}

func (p Plan) finished(at position) bool {
	return at.Epoch >= p.Epochs || !p.Patient && at.Stale >= max(3, p.Epochs/3)
}

// judge keeps the parameters if they are the best yet. Of equals the later wins, having had more time to settle.
// A few examples can score alike for many epochs before they turn, so a tie counts as a gain, unless it is at the top.
func (p Plan) judge(a *adamW, at *position) error {
	if p.Judge == nil {
		return nil
	}
	score, err := p.Judge()
	if err != nil {
		return err
	}
	at.Stale++
	if score >= at.Best && at.Best < 1 {
		at.Stale = 0
	}
	if score >= at.Best {
		at.Best = score
		a.keep()
	}
	return nil
}

// random gives each step a stream of its own, so that a checkpoint needs no generator's state.
func (p Plan) random(epoch, stream int) *rand.Rand {
	return rand.New(rand.NewPCG(p.Seed, uint64(epoch+1)<<32|uint64(stream)))
}

// schedule is the share of the peak rate when that share of the run is done.
func schedule(done float64) float64 { return min(done/warmUp, (1-done)/(1-warmUp)) }
