package eelection

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/ml/tensors"
)

// Family is one of the paper's three kinds of classifier, by the name of its recipe.
type Family string

// The families.
const (
	Stacker Family = "stacker"
	CharCNN Family = "char-cnn"
	ABLSTM  Family = "ab-lstm"
)

// families has what sets each apart.
var families = map[Family]struct {
	stream uint64 // of random numbers, so that one family's count does not change another's draws
	draw   func(*Member, *rand.Rand)
	train  func(context.Context, training) (tensors.Set, error)
	load   func(Member, Task, tensors.Set) (Classifier, error)
}{
	Stacker: {1, drawStacker, trainStacker, loadStacker},
	CharCNN: {2, drawCharCNN, trainCharCNN, loadCharCNN},
	ABLSTM:  {3, drawABLSTM, trainABLSTM, loadABLSTM},
}

// Member is the settings of one classifier.
type Member struct {
	Family Family `json:"family"`
	Seed   uint64 `json:"seed"`
	Context
	Vectors int     `json:"vectors"` // which of the sets of word vectors, or NoVectors
	Epochs  int     `json:"epochs"`
	Batch   int     `json:"batch"`
	Rate    float64 `json:"rate"`

	Filters     int    `json:"filters,omitempty"`      // the char-CNN's m, or the AB-LSTM's number for each width
	FilterWidth int    `json:"filter_width,omitempty"` // the char-CNN's s
	Characters  [3]int `json:"characters,omitzero"`    // its windows: left, centre and right
	Balanced    bool   `json:"balanced,omitempty"`     // whether the AB-LSTM weights each class by its rarity
	Folds       int    `json:"folds,omitempty"`        // the stacker's
	Trees       int    `json:"trees,omitempty"`        // in each of its forests
}

// NoVectors is the Vectors of a member that reads none.
const NoVectors = -1

// draw returns member i of a family, from the paper's distributions (section 4). Members take the sets of vectors in
// turn.
func draw(family Family, i int, seed uint64, vectorSets int) Member {
	random := rand.New(rand.NewPCG(seed, families[family].stream<<32|uint64(i)))
	m := Member{Family: family, Seed: uint64(random.Uint32()), Vectors: i % max(1, vectorSets)}
	m.Side = oneOf(random, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5)
	m.WholeDocument = random.IntN(4) == 0
	m.Layout = PadBefore
	families[family].draw(&m, random)
	return m
}

func oneOf(random *rand.Rand, values ...int) int { return values[random.IntN(len(values))] }

// normal draws a size, which is kept above a tenth of the mean.
func normal(random *rand.Rand, mean, deviation float64) int {
	return int(math.Round(max(mean/10, mean+deviation*random.NormFloat64())))
}

// Task is what the members of an ensemble share.
type Task struct {
	Classes int
	Vectors []*vectors.Table
}

// Classifier is a trained member. It is safe for concurrent use.
type Classifier func(ctx context.Context, examples []Example) (Opinion, error)

// Opinion has the probability of each class for each example.
type Opinion [][]float32

// Accuracy is the share of the examples whose class it finds likeliest. They are the first that it is about.
func (o Opinion) Accuracy(examples []Example) float64 {
	right := 0
	for i, e := range examples {
		if likeliest(o[i]) == e.Class {
			right++
		}
	}
	return float64(right) / float64(max(1, len(examples)))
}

// training is a member and what it learns from.
type training struct {
	Member
	task     Task
	examples []Example
	progress func(done float64)
}

// Train returns the member's weights. Each example's Class must be set.
func (m Member) Train(
	ctx context.Context, task Task, examples []Example, progress func(done float64),
) (tensors.Set, error) {
	set, err := families[m.Family].train(ctx, training{m, task, examples, progress})
	if err != nil {
		return nil, err
	}
	m.Layout.store(set)
	return set, nil
}

// Load opens what Train returned, and keeps no view of it.
func (m Member) Load(task Task, set tensors.Set) (Classifier, error) {
	family, ok := families[m.Family]
	switch {
	case !ok:
		return nil, fmt.Errorf("it has a member of the unknown family %q", m.Family)
	case m.Side < 0 || m.Side > widestSide:
		return nil, errors.New("a member's context is out of range")
	case m.Vectors >= len(task.Vectors), m.Vectors < 0 && m.Family == ABLSTM:
		return nil, errors.New("a member's vectors are missing")
	}
	var err error
	if m.Layout, err = loadLayout(set); err != nil {
		return nil, err
	}
	return family.load(m, task, set)
}
