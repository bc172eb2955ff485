// Package elmo is ELMo (Peters et al., 2018): a character CNN and highway layers make a vector of each token, and a
// bidirectional language model of stacked LSTMs reads those vectors. It runs the official options and HDF5 files.
//
// Throughout, P is the width of the projections, 512 in the original model.
package elmo

import (
	"context"
	"slices"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/sys/parallel"
)

// Model is a loaded ELMo. It is safe for concurrent use.
type Model struct {
	// Checksum covers the options and the weights.
	Checksum string

	characters characterCNN
	lstms      [2][]lstm // [direction][layer]
	skip       bool      // each LSTM but the first adds its input to its output
}

// Width is that of a token's vector, 2P: the forward half, then the backward one.
func (m *Model) Width() int { return 2 * m.characters.projection.weights.Cols }

// Layers are what ELMo makes of a sentence, each [token,2P]: first the character CNN's vectors, which are the same in
// both halves, and then the states of each layer of LSTMs.
type Layers []kernel.Matrix

// Mean returns the average of the layers, which is ELMo's embedding when no mixture has been learnt.
func (l Layers) Mean() kernel.Matrix {
	mean := newMatrix(l[0].Rows, l[0].Cols)
	for _, layer := range l {
		for i := range layer.Rows {
			kernel.AddScaled(mean.Row(i), layer.Row(i), 1/float32(len(l)))
		}
	}
	return mean
}

// Embed returns the layers of each sentence. Every sentence starts from a state of zeros, so its result does not depend
// on the others. Many at a time are far faster than one, as each step of an LSTM has to read all of its weights.
func (m *Model) Embed(ctx context.Context, sentences [][]string) ([]Layers, error) {
	results, batches := make([]Layers, len(sentences)), batchesOf(sentences)
	err := parallel.Each(ctx, len(batches), func(b int) {
		batch := make([][]string, len(batches[b]))
		for i, s := range batches[b] {
			batch[i] = sentences[s]
		}
		for i, layers := range m.embed(ctx, batch, m.zeroStates(len(batch))) {
			results[batches[b][i]] = layers
		}
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// batchRows is about how many tokens a batch has. The original model needs 100 KB for each.
const batchRows = 1024

// batchesOf groups the indexes of sentences, the longest first.
func batchesOf(sentences [][]string) (batches [][]int) {
	order := make([]int, len(sentences))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(sentences[b]) - len(sentences[a]) })
	start, rows := 0, 0
	for i, s := range order {
		rows += len(sentences[s]) + 2 // with its two marks
		if rows >= batchRows || i == len(order)-1 {
			batches = append(batches, order[start:i+1])
			start, rows = i+1, 0
		}
	}
	return batches
}

func (m *Model) zeroStates(sentences int) (states [2][]state) {
	for direction, stack := range m.lstms {
		for _, l := range stack {
			states[direction] = append(states[direction], l.zeroState(sentences))
		}
	}
	return states
}

// embed runs sentences that come longest first, and leaves each one's last state in states[direction][layer].
func (m *Model) embed(ctx context.Context, sentences [][]string, states [2][]state) []Layers {
	team, p := kernel.NewTeam(1), m.Width()/2
	tokens, ids := vocabulary(sentences)
	vectors := m.characters.forward(team, tokens)
	results := make([]Layers, len(sentences))
	for s, sentence := range sentences {
		for range 1 + len(m.lstms[0]) {
			results[s] = append(results[s], newMatrix(len(sentence), 2*p))
		}
	}
	for direction, stack := range m.lstms {
		places, running := inTimeOrder(ids, direction == backward)
		keep := func(layer int, x kernel.Matrix) {
			for row, at := range places {
				word := at.token - 1
				if word >= 0 && word < len(sentences[at.sentence]) { // not a sentence's mark
					copy(results[at.sentence][layer].Row(word)[direction*p:], x.Row(row))
				}
			}
		}
		x := newMatrix(len(places), p)
		for row, at := range places {
			copy(x.Row(row), vectors.Row(ids[at.sentence][at.token]))
		}
		keep(0, x)
		for i, l := range stack {
			y := l.forward(ctx, team, x, running, states[direction][i])
			if m.skip && i > 0 {
				kernel.Add(y.Data, y.Data, x.Data)
			}
			x = y
			keep(i+1, x)
		}
	}
	return results
}

const backward = 1

type place struct{ sentence, token int }

// inTimeOrder lists every sentence's first token, then every second one, and so on, and counts the sentences that are
// still running at each step. As the longest come first, those are always the first ones.
func inTimeOrder(ids [][]int, reversed bool) (places []place, running []int) {
	running = make([]int, len(ids[0]))
	for step := range running {
		for s := 0; s < len(ids) && step < len(ids[s]); s++ {
			at := place{s, step}
			if reversed {
				at.token = len(ids[s]) - 1 - step
			}
			places = append(places, at)
			running[step]++
		}
	}
	return places, running
}

func newMatrix(rows, cols int) kernel.Matrix {
	return kernel.Dense(kernel.Aligned[float32](rows*cols), rows, cols)
}
