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

	// Checkpoint, if set, is a file that the run keeps its state in, and resumes from.
	Checkpoint string
	// Fingerprint identifies the data and the settings, so that one run does not resume another.
	Fingerprint string
	// Progress, if set, hears of each step: the share of the run that is done, and the epoch's mean loss so far.
	Progress func(done float64, epoch int, loss float64)
}

// Batch adds the loss of some examples to the graph.
type Batch func(g *nn.Graph)

const (
	warmUp          = 0.1 // of the run
	checkpointEvery = time.Minute
)

// position is how far a run has come.
type position struct {
	Epoch, Batch, Steps int
	Loss                float64 // summed over the epoch's batches
}

// Run trains the parameters. It calls batches for each epoch's, which must depend on nothing but random.
// If ctx ends first, it writes the checkpoint and returns the context's error.
func Run(ctx context.Context, params []nn.Param, plan Plan, batches func(random *rand.Rand) []Batch) error {
	threads := runtime.GOMAXPROCS(0)
	g, optimizer := nn.NewGraph(threads), newAdamW(params, threads)
	at, err := plan.resume(optimizer)
	if err != nil {
		return err
	}
	saved := time.Now()
	for ; at.Epoch < plan.Epochs; at = (position{Epoch: at.Epoch + 1, Steps: at.Steps}) {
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
			optimizer.step(at.Steps, plan.Rate*schedule(done(float64(at.Batch)+0.5)))
			at.Batch++
			at.Loss += g.Loss()
			if plan.Progress != nil {
				plan.Progress(done(float64(at.Batch)), at.Epoch+1, at.Loss/float64(at.Batch))
			}
		}
	}
	return nil
}

// random gives each step a stream of its own, so that a checkpoint needs no generator's state.
func (p Plan) random(epoch, stream int) *rand.Rand {
	return rand.New(rand.NewPCG(p.Seed, uint64(epoch+1)<<32|uint64(stream)))
}

// schedule is the share of the peak rate when that share of the run is done.
func schedule(done float64) float64 { return min(done/warmUp, (1-done)/(1-warmUp)) }
