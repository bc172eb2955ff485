package last

import (
	"context"

	"github.com/salient/salient/internal/ml/trees"
)

// InnerFolds is how many folds give the extended system its base predictions. A prediction for a text that the base
// system had learnt would be far better than any that it makes in use, and would be trusted too much.
const InnerFolds = 5

// Fold divides the rows of some texts' tokens into those that are learnt and those that are predicted.
type Fold struct{ Learnt, HeldOut []int }

// NewFold holds out the texts that foldOf puts in one fold.
func NewFold(texts []Text, foldOf []int, fold int) (f Fold) {
	row := 0
	for i, t := range texts {
		rows := &f.Learnt
		if foldOf[i] == fold {
			rows = &f.HeldOut
		}
		for range t.Len() {
			*rows = append(*rows, row)
			row++
		}
	}
	return f
}

// Predict boosts trees on the learnt rows, and returns their predictions for the held-out ones. labels has one for
// every row of the data.
func (f Fold) Predict(
	ctx context.Context, data *trees.Data, labels []float32, p trees.Params, run trees.Run,
) ([]float32, error) {
	learntLabels := make([]float32, len(f.Learnt))
	for i, row := range f.Learnt {
		learntLabels[i] = labels[row]
	}
	m, err := trees.Boost(ctx, data.SelectRows(f.Learnt), learntLabels, p, run)
	if err != nil {
		return nil, err
	}
	predictions, err := m.PredictBinned(ctx, data.SelectRows(f.HeldOut))
	return Float32s(predictions), err
}

// Float32s turns the trees' predictions into features.
func Float32s(values []float64) []float32 {
	converted := make([]float32, len(values))
	for i, v := range values {
		converted[i] = float32(v)
	}
	return converted
}
