package last

import "github.com/salient/salient/internal/ml/trees"

// BaseParams are the base system's settings (section 3.1.4).
func BaseParams() trees.Params {
	p := trees.Defaults()
	p.NumIterations, p.LearningRate, p.BoostFromAverage, p.MaxBin = 6000, 0.0095, false, 510
	p.BaggingFreq, p.BaggingFraction, p.FeatureFraction = 5, 0.38, 0.05
	p.MaxDepth, p.MinDataInLeaf, p.NumLeaves = 6, 40, 25
	return p
}

// ExtendedParams are the extended system's.
func ExtendedParams() trees.Params {
	p := BaseParams()
	p.FeatureFraction, p.MaxDepth, p.MinDataInLeaf, p.NumLeaves = 0.09, 9, 10, 27
	return p
}

// Shortened returns the settings for fewer trees, with a rate that takes them as far, within reason.
func Shortened(p trees.Params, iterations int) trees.Params {
	p.LearningRate = min(0.2, p.LearningRate*max(1, float64(p.NumIterations)/float64(iterations)))
	p.NumIterations = iterations
	return p
}
