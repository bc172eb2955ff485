package last

import "github.com/salient/salient/internal/ml/trees"

// BaseParams are the base system's settings (section 3.1.4).
func BaseParams() trees.Params {
	p := trees.Defaults()
	p.NumIterations = 6000
	p.LearningRate = 0.0095
	p.BoostFromAverage = false
	p.MaxBin = 510
	p.BaggingFreq = 5
	p.BaggingFraction = 0.38
	p.FeatureFraction = 0.05
	p.MaxDepth = 6
	p.MinDataInLeaf = 40
	p.NumLeaves = 25
	return p
}

// ExtendedParams are the extended system's.
func ExtendedParams() trees.Params {
	p := BaseParams()
	p.FeatureFraction = 0.09
	p.MaxDepth = 9
	p.MinDataInLeaf = 10
	p.NumLeaves = 27
	return p
}

// Shortened returns the settings for fewer trees, with a rate that takes them as far, within reason.
func Shortened(p trees.Params, iterations int) trees.Params {
	p.LearningRate = min(0.2, p.LearningRate*max(1, float64(p.NumIterations)/float64(iterations)))
	p.NumIterations = iterations
	return p
}
