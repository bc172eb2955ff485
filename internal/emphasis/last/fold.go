package last

import (
	"context"

	"github.com/salient/salient/internal/ml/trees"
)

// InnerFolds is how many folds give the extended system its base predictions. A prediction for a text that the base
// system had learnt would be far better than any that it makes in use, and would be trusted too much.
const InnerFolds = 5

// Rows returns the rows of the tokens of the chosen texts.
func Rows(texts []Text, chosen func(text int) bool) (rows []int) {
	first := 0
	for i, t := range texts {
		for row := first; row < first+t.Len() && chosen(i); row++ {
			rows = append(rows, row)
		}
		first += t.Len()
	}
	return rows
}

// Predict boosts trees on some rows of the data, and returns their predictions for others. labels has one for every row.
func Predict(ctx context.Context, data *trees.Data, labels []float32, learnt, asked []int, p trees.Params, run trees.Run) ([]float32, error) {
	chosen := make([]float32, len(learnt))
	for i, row := range learnt {
		chosen[i] = labels[row]
	}
	m, err := trees.Boost(ctx, data.SelectRows(learnt), chosen, p, run)
	if err != nil {
		return nil, err
	}
	predictions, err := m.PredictBinned(ctx, data.SelectRows(asked))
	return Narrow(predictions), err
}

// Narrow turns the trees' predictions into features.
func Narrow(values []float64) []float32 {
	narrowed := make([]float32, len(values))
	for i, v := range values {
		narrowed[i] = float32(v)
	}
	return narrowed
}
