package trees

import (
	"fmt"
	"time"
)

// Objective is the loss that boosting lowers.
type Objective string

// The objectives.
const (
	Regression Objective = "regression" // squared error
	Multiclass Objective = "multiclass" // cross-entropy of a softmax, with a tree for each class in each iteration
)

// Params are the settings of Boost, under LightGBM's names. Start from Defaults or XGBoost.
type Params struct {
	Objective        Objective `json:"objective"`
	NumClass         int       `json:"num_class"` // 1 for Regression
	NumIterations    int       `json:"num_iterations"`
	LearningRate     float64   `json:"learning_rate"`
	BoostFromAverage bool      `json:"boost_from_average"`
	MaxBin           int       `json:"max_bin"` // what Bin was given

	NumLeaves           int     `json:"num_leaves"`
	MaxDepth            int     `json:"max_depth"` // no limit unless positive
	MinDataInLeaf       int     `json:"min_data_in_leaf"`
	MinSumHessianInLeaf float64 `json:"min_sum_hessian_in_leaf"`
	MinGainToSplit      float64 `json:"min_gain_to_split"`
	LambdaL2            float64 `json:"lambda_l2"`

	BaggingFraction float64 `json:"bagging_fraction"` // of the rows
	BaggingFreq     int     `json:"bagging_freq"`     // iterations between draws of rows; 0 turns bagging off
	FeatureFraction float64 `json:"feature_fraction"` // of the columns, drawn for each tree
	Seed            uint64  `json:"seed"`

	// HessianFactor is c in Multiclass's second derivative c·p·(1−p). 0 stands for LightGBM's NumClass/(NumClass−1).
	HessianFactor float64 `json:"hessian_factor,omitempty"`
}

// Defaults returns LightGBM's defaults.
func Defaults() Params {
	return Params{
		Objective: Regression, NumClass: 1, NumIterations: 100, LearningRate: 0.1,
		BoostFromAverage: true, MaxBin: DefaultMaxBin,
		NumLeaves: 31, MaxDepth: -1, MinDataInLeaf: 20, MinSumHessianInLeaf: 1e-3,
		BaggingFraction: 1, FeatureFraction: 1,
	}
}

// XGBoost returns the defaults of XGBClassifier in 2017. Its trees grow depth-wise: every leaf that gains is split,
// down to MaxDepth. Leaf-wise growth makes the same tree when NumLeaves is 2^MaxDepth, as it is here.
func XGBoost(classes int) Params {
	return Params{
		Objective: Multiclass, NumClass: classes, NumIterations: 100, LearningRate: 0.1, MaxBin: DefaultMaxBin,
		NumLeaves: 8, MaxDepth: 3, MinSumHessianInLeaf: 1, LambdaL2: 1,
		BaggingFraction: 1, FeatureFraction: 1, HessianFactor: 2,
	}
}

// Run is how Boost goes about its work. Nothing in it changes the model.
type Run struct {
	// Threads is how many cores to use, or 0 for all. They poll for work, so give 1 to runs that go on side by side.
	Threads int
	// Checkpoint, if set, is a file that the run keeps its trees in, and resumes from. It stays when the run ends,
	// and a run with more iterations goes on from it.
	Checkpoint string
	// Progress, if set, hears of each iteration.
	Progress func(done, total int)
}

const checkpointEvery = 30 * time.Second

// rule is a condition on a setting.
type rule struct {
	name  string
	value any
	holds bool
	want  string
}

func firstBroken(rules ...rule) error {
	for _, r := range rules {
		if !r.holds {
			return fmt.Errorf("%s is %#v, and must be %s", r.name, r.value, r.want)
		}
	}
	return nil
}

func atLeast[T int | float64](name string, value, least T) rule {
	return rule{name, value, value >= least && finite(float64(value)), fmt.Sprint("at least ", least)}
}

func within(name string, value, least, most int) rule {
	return rule{name, value, least <= value && value <= most, fmt.Sprintf("from %d to %d", least, most)}
}

func share(name string, value float64) rule {
	return rule{name, value, value > 0 && value <= 1, "over 0 and at most 1"}
}

func classCount(name string, value int) rule { return within(name, value, 2, mostClasses) }

func (p Params) check(d *Data, labels []float32) error {
	classes := rule{"num_class", p.NumClass, p.NumClass == 1, "1 for regression"}
	if p.Objective == Multiclass {
		classes = classCount("num_class", p.NumClass)
	}
	known := p.Objective == Regression || p.Objective == Multiclass
	binned := fmt.Sprintf("the %d that the features were binned with", d.maxBin)
	err := firstBroken(
		rule{"objective", p.Objective, known, "regression or multiclass"},
		classes,
		atLeast("num_iterations", p.NumIterations, 1),
		rule{"learning_rate", p.LearningRate, p.LearningRate > 0 && finite(p.LearningRate), "over 0"},
		rule{"max_bin", p.MaxBin, p.MaxBin == d.maxBin, binned},
		atLeast("num_leaves", p.NumLeaves, 2),
		atLeast("min_data_in_leaf", p.MinDataInLeaf, 0),
		atLeast("min_sum_hessian_in_leaf", p.MinSumHessianInLeaf, 0),
		atLeast("min_gain_to_split", p.MinGainToSplit, 0),
		atLeast("lambda_l2", p.LambdaL2, 0),
		share("bagging_fraction", p.BaggingFraction),
		atLeast("bagging_freq", p.BaggingFreq, 0),
		share("feature_fraction", p.FeatureFraction),
		atLeast("hessian_factor", p.HessianFactor, 0),
	)
	if err != nil {
		return err
	}
	if err := d.checkLabels(len(labels)); err != nil {
		return err
	}
	if p.Objective == Multiclass {
		return checkClasses(labels, p.NumClass)
	}
	for row, y := range labels {
		if !finite(y) {
			return fmt.Errorf("row %d has the label %v, where a finite number belongs", row, y)
		}
	}
	return nil
}
