package encoder

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
)

// Similarity returns the cosine of two words' embeddings, out of any context. Words of one kind, such as two colours or
// two opposites, have a high one.
func (e *Encoder) Similarity(a, b string) float64 {
	x, y := e.embedding(a), e.embedding(b)
	lengths := math.Sqrt(float64(kernel.Dot(x, x)) * float64(kernel.Dot(y, y)))
	if lengths == 0 {
		return 0
	}
	return float64(kernel.Dot(x, y)) / lengths
}

// embedding returns the sum of the rows of a word's pieces.
func (e *Encoder) embedding(word string) []float32 {
	sum := make([]float32, e.Width)
	pieces := e.tokenizer.Append(nil, word)
	for _, piece := range pieces[:min(len(pieces), maxPieces)] {
		e.words.AddRow(sum, int(piece.ID))
	}
	return sum
}
