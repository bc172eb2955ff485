package elmo

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
)

// A token is spelt in bytes, and these.
const (
	sentenceStart = 256 + iota
	sentenceEnd
	wordStart
	wordEnd
	padding
	characterIDs
)

// vocabulary spells each different token once. It returns the sentences as indexes of those, between their two marks.
func vocabulary(sentences [][]string) (tokens, ids [][]int) {
	tokens = [][]int{{sentenceStart}, {sentenceEnd}}
	index := map[string]int{}
	for _, sentence := range sentences {
		list := []int{0}
		for _, word := range sentence {
			if _, known := index[word]; !known {
				spelling := make([]int, len(word))
				for i := range spelling {
					spelling[i] = int(word[i])
				}
				index[word] = len(tokens)
				tokens = append(tokens, spelling)
			}
			list = append(list, index[word])
		}
		ids = append(ids, append(list, 1))
	}
	return tokens, ids
}

// characterCNN makes a vector of a token's spelling.
type characterCNN struct {
	length       int // of every token, once it is cut or padded
	embeddings   kernel.Matrix
	convolutions []convolution
	activate     func(float32) float32
	highways     []highway
	projection   linear
}

type convolution struct {
	filters linear
	width   int // in characters
}

// highway mixes a layer's output with its input: g ⊙ relu(transform) + (1 - g) ⊙ x.
type highway struct{ transform, gate linear }

// forward returns [token,P].
func (c characterCNN) forward(team *kernel.Team, tokens [][]int) kernel.Matrix {
	x, letters := newMatrix(len(tokens), c.projection.weights.Rows), newMatrix(c.length, c.embeddings.Cols)
	for t, token := range tokens {
		c.spell(letters, token)
		pooled := x.Row(t)
		for _, conv := range c.convolutions {
			// The windows are rows that overlap.
			windows := kernel.Matrix{
				Data:   letters.Data,
				Rows:   c.length - conv.width + 1,
				Cols:   conv.width * letters.Cols,
				Stride: letters.Cols,
			}
			y := conv.filters.apply(team, windows)
			for j := range y.Cols {
				most := y.Data[j]
				for i := range y.Rows {
					most = max(most, y.Data[i*y.Cols+j])
				}
				pooled[j] = c.activate(most)
			}
			pooled = pooled[y.Cols:]
		}
	}
	for _, h := range c.highways {
		transformed, gates := h.transform.apply(team, x), h.gate.apply(team, x)
		for i, v := range x.Data {
			x.Data[i] += sigmoid(gates.Data[i]) * (relu(transformed.Data[i]) - v)
		}
	}
	return c.projection.apply(team, x)
}

// spell writes the embeddings of a token's characters, between a word's marks.
func (c characterCNN) spell(dst kernel.Matrix, token []int) {
	token = token[:min(len(token), c.length-2)]
	for i := range c.length {
		id := padding
		switch {
		case i == 0:
			id = wordStart
		case i <= len(token):
			id = token[i-1]
		case i == len(token)+1:
			id = wordEnd
		}
		copy(dst.Row(i), c.embeddings.Row(id))
	}
}

// linear is x·weights + bias.
type linear struct {
	weights kernel.Matrix // [inputs,outputs]
	bias    []float32
}

func (l linear) apply(team *kernel.Team, x kernel.Matrix) kernel.Matrix {
	y := newMatrix(x.Rows, l.weights.Cols)
	for i := range y.Rows {
		copy(y.Row(i), l.bias)
	}
	team.Product(y, x, l.weights, kernel.Accumulate)
	return y
}

func relu(x float32) float32    { return max(x, 0) }
func tanh(x float32) float32    { return float32(math.Tanh(float64(x))) }
func sigmoid(x float32) float32 { return float32(nn.Sigmoid(x)) }
