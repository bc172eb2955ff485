package eelection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/ml/trees"
)

func drawStacker(m *Member, _ *rand.Rand) {
	m.Folds, m.Trees, m.Epochs, m.Batch, m.Rate = 10, 100, 100, 32, 0.002
}

// baseClassifiers are the five that are stacked.
var baseClassifiers = [...]struct {
	name  string
	train func(ctx context.Context, m Member, d *trees.Data, labels []int, classes int) (*trees.Model, error)
}{
	{"forest.gini", forest(trees.RandomForest, trees.Gini)},
	{"forest.entropy", forest(trees.RandomForest, trees.Entropy)},
	{"extra.gini", forest(trees.ExtraTrees, trees.Gini)},
	{"extra.entropy", forest(trees.ExtraTrees, trees.Entropy)},
	{"xgboost", xgboost},
}

func forest(defaults func(int, trees.Criterion) trees.ForestParams, c trees.Criterion) func(context.Context, Member, *trees.Data, []int, int) (*trees.Model, error) {
	return func(ctx context.Context, m Member, d *trees.Data, labels []int, classes int) (*trees.Model, error) {
		p := defaults(classes, c)
		p.Trees, p.Seed = m.Trees, m.Seed
		return trees.Forest(ctx, d, labels, p, nil)
	}
}

func xgboost(ctx context.Context, m Member, d *trees.Data, labels []int, classes int) (*trees.Model, error) {
	p, values := trees.XGBoost(classes), make([]float32, len(labels))
	p.NumIterations = max(1, m.Trees*40/100)
	for i, label := range labels {
		values[i] = float32(label)
	}
	return trees.Boost(ctx, d, values, p, trees.Run{})
}

// stacker is the stacked learner. Its meta-classifier reads an example's Extra, which there holds the base classifiers'
// probabilities of all classes but the last.
type stacker struct {
	Member
	Task
	base            [][len(baseClassifiers)]*trees.Model // for each fold
	hidden, softmax *nn.Linear
	norm            *nn.BatchNorm
}

func newStacker(w *nn.Weights, m Member, task Task) *stacker {
	const hiddenUnits = 20
	s := &stacker{Member: m, Task: task}
	s.hidden, s.norm = w.Dense("meta.hidden", hiddenUnits, s.metaWidth()), w.BatchNorm("meta.norm", hiddenUnits)
	s.softmax = w.Dense("meta.softmax", task.Classes, hiddenUnits)
	return s
}

func (s *stacker) metaWidth() int { return len(baseClassifiers) * (s.Classes - 1) }

// features returns the examples' word vectors, if the member has any, and their Extra, side by side.
func (s *stacker) features(examples []Example) trees.Dense {
	words := 0
	if s.Member.Vectors >= 0 {
		words = s.slots() * s.Task.Vectors[s.Member.Vectors].Width()
	}
	d := trees.Dense{Columns: words + len(examples[0].Extra)}
	d.Values = make([]float32, len(examples)*d.Columns)
	for i, e := range examples {
		if words > 0 {
			s.embed(d.Values[i*d.Columns:], e, s.Task.Vectors[s.Member.Vectors])
		}
		copy(d.Values[i*d.Columns+words:], e.Extra)
	}
	return d
}

// metaExamples returns the meta-classifier's examples, with nothing in them yet but their classes.
func (s *stacker) metaExamples(examples []Example) []Example {
	meta := make([]Example, len(examples))
	for i, e := range examples {
		meta[i] = Example{Class: e.Class, Extra: make([]float32, s.metaWidth())}
	}
	return meta
}

// tell adds a share of a base classifier's probabilities to a meta-example.
func (s *stacker) tell(meta Example, classifier int, probabilities []float64, share float64) {
	for class, p := range probabilities[:s.Classes-1] {
		meta.Extra[classifier*(s.Classes-1)+class] += float32(share * p)
	}
}

func (s *stacker) hiddenLayer(g *nn.Graph, meta []Example) *nn.Tensor {
	x := g.New(len(meta), s.metaWidth())
	for i, e := range meta {
		copy(x.Row(i), e.Extra)
	}
	return g.Linear(s.hidden, x)
}

func (s *stacker) logits(g *nn.Graph, meta []Example) *nn.Tensor {
	return g.Linear(s.softmax, g.ReLU(g.BatchNorm(s.norm, s.hiddenLayer(g, meta))))
}

func baseName(fold, classifier int) string {
	return fmt.Sprintf("folds.%d.%s", fold, baseClassifiers[classifier].name)
}

func trainStacker(ctx context.Context, m Member, task Task, examples []Example, progress func(float64)) (tensors.Set, error) {
	w, random := m.freshWeights(), rand.New(rand.NewPCG(m.Seed, 1))
	s, set := newStacker(w, m, task), tensors.Set{}
	data, err := trees.Bin(ctx, trees.DefaultMaxBin, s.features(examples))
	if err != nil {
		return nil, err
	}
	meta, foldOf := s.metaExamples(examples), stratified(examples, m.Folds, random)
	for fold := range m.Folds {
		var learnt, asked, labels []int
		for i, e := range examples {
			if foldOf[i] == fold {
				asked = append(asked, i)
			} else {
				learnt, labels = append(learnt, i), append(labels, e.Class)
			}
		}
		for c, classifier := range baseClassifiers {
			seeded := m
			seeded.Seed = random.Uint64()
			model, err := classifier.train(ctx, seeded, data.SelectRows(learnt), labels, task.Classes)
			if err != nil {
				return nil, err
			}
			probabilities, err := model.PredictBinned(ctx, data.SelectRows(asked))
			if err != nil {
				return nil, err
			}
			for i, row := range asked {
				s.tell(meta[row], c, probabilities[i*task.Classes:], 1)
			}
			model.Store(set, baseName(fold, c))
			progress(float64(fold*len(baseClassifiers)+c+1) / float64(m.Folds*len(baseClassifiers)))
		}
	}
	if err := s.fitMeta(ctx, w, shuffled(meta, random)); err != nil {
		return nil, err
	}
	maps.Copy(set, w.Store())
	return set, nil
}

// stratified returns a fold for each example, so that every fold has the classes in the same shares.
func stratified(examples []Example, folds int, random *rand.Rand) []int {
	order, foldOf := random.Perm(len(examples)), make([]int, len(examples))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(examples[a].Class, examples[b].Class) })
	for place, i := range order {
		foldOf[i] = place % folds
	}
	return foldOf
}

// fitMeta trains the meta-classifier, and keeps the epoch that is most often right on the first tenth of the examples.
func (s *stacker) fitMeta(ctx context.Context, w *nn.Weights, meta []Example) error {
	held, learnt := meta[:len(meta)/10], meta[len(meta)/10:]
	g := nn.NewGraph(1)
	settle := func() {
		g.Reset(nil)
		s.norm.Settle(s.hiddenLayer(g, learnt))
	}
	plan := s.plan(train.Adamax, func(float64) {})
	plan.Patient, plan.Judge = true, func() (right float64, err error) {
		settle()
		opinion, err := network(s.logits).classify(ctx, held)
		if err != nil {
			return 0, err
		}
		for i, e := range held {
			if likeliest(opinion[i]) == e.Class {
				right++
			}
		}
		return right / float64(max(1, len(held))), nil
	}
	defer settle()
	return network(s.logits).fit(ctx, w, s.Member, plan, s.Classes, learnt)
}

func loadStacker(m Member, task Task, set tensors.Set) (_ Classifier, err error) {
	w := &nn.Weights{Use: nn.Float32, From: set}
	s := newStacker(w, m, task)
	for fold := range m.Folds {
		s.base = append(s.base, [len(baseClassifiers)]*trees.Model{})
		for c := range baseClassifiers {
			if s.base[fold][c], err = trees.Load(set, baseName(fold, c)); err != nil {
				return nil, err
			} else if s.base[fold][c].Outputs() != task.Classes {
				return nil, errors.New("a stacker's trees are for other classes")
			}
		}
	}
	return s.classify, w.Err
}

// classify gives the meta-classifier the mean of the folds' models.
func (s *stacker) classify(ctx context.Context, examples []Example) (Opinion, error) {
	const examplesAtOnce = 1024
	meta := s.metaExamples(examples)
	for first := 0; first < len(examples); first += examplesAtOnce {
		some := examples[first:min(len(examples), first+examplesAtOnce)]
		features := s.features(some)
		for _, fold := range s.base {
			for c, model := range fold {
				probabilities, err := model.Predict(ctx, features)
				if err != nil {
					return nil, err
				}
				for i := range some {
					s.tell(meta[first+i], c, probabilities[i*s.Classes:], 1/float64(len(s.base)))
				}
			}
		}
	}
	return network(s.logits).classify(ctx, meta)
}
