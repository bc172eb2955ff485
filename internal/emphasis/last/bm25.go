package last

import (
	"math"

	"github.com/salient/salient/internal/ml/trees"
)

// BM25 weights contextual features as the paper's conclusion proposes, with a token for a document and with the
// statistics of the learnt tokens. What matters is its correction for length: a tree is blind to a factor on a whole
// column, which is all that the other proposal, bi-normal separation, is.
func BM25(block, learnt trees.Sparse) trees.Sparse {
	const k1, b = 1.2, 0.75
	length := func(row []trees.Entry) (sum float64) {
		for _, e := range row {
			sum += float64(e.Value)
		}
		return sum
	}
	n := float64(len(learnt.Rows))
	documentFrequency := make([]float64, learnt.Columns)
	meanLength := 0.0
	for _, row := range learnt.Rows {
		meanLength += length(row) / n
		for _, e := range row {
			documentFrequency[e.Column]++
		}
	}
	weighted := trees.Sparse{Columns: block.Columns, Rows: make([][]trees.Entry, len(block.Rows))}
	for i, row := range block.Rows {
		norm := k1 * (1 - b + b*length(row)/meanLength)
		for _, e := range row {
			tf, df := float64(e.Value), documentFrequency[e.Column]
			idf := math.Log(1 + (n-df+0.5)/(df+0.5))
			e.Value = float32(idf * tf * (k1 + 1) / (tf + norm))
			weighted.Rows[i] = append(weighted.Rows[i], e)
		}
	}
	return weighted
}
