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
	m.Folds = 10
	m.Trees = 100
	m.Epochs = 100
	m.Batch = 32
	m.Rate = 0.002
}

// treeLearner trains a base classifier, with the member's seed and number of trees.
type treeLearner func(ctx context.Context, m Member, d *trees.Data, labels []int, classes int) (*trees.Model, error)

// baseClassifiers are the five that are stacked.
var baseClassifiers = [...]struct {
	name  string
	train treeLearner
}{
	{"forest.gini", forest(trees.RandomForest, trees.Gini)},
	{"forest.entropy", forest(trees.RandomForest, trees.Entropy)},
	{"extra.gini", forest(trees.ExtraTrees, trees.Gini)},
	{"extra.entropy", forest(trees.ExtraTrees, trees.Entropy)},
	{"xgboost", xgboost},
}

func forest(defaults func(int, trees.Criterion) trees.ForestParams, c trees.Criterion) treeLearner {
	return func(ctx context.Context, m Member, d *trees.Data, labels []int, classes int) (*trees.Model, error) {
		p := defaults(classes, c)
		p.Trees, p.Seed = m.Trees, m.Seed
		return trees.Forest(ctx, d, labels, p)
	}
}

func xgboost(ctx context.Context, m Member, d *trees.Data, labels []int, classes int) (*trees.Model, error) {
	p, values := trees.XGBoost(classes), make([]float32, len(labels))
	p.NumIterations = max(1, m.Trees*40/100) // 40 rounds beside forests of 100 trees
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
	s.hidden = w.Dense("meta.hidden", hiddenUnits, s.metaWidth())
	s.norm = w.BatchNorm("meta.norm", hiddenUnits)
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

// addToMeta adds a share of a base classifier's probabilities to a meta-example.
func (s *stacker) addToMeta(meta Example, classifier int, probabilities []float64, share float64) {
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

func trainStacker(ctx context.Context, t training) (tensors.Set, error) {
	w, random := t.freshWeights(), rand.New(rand.NewPCG(t.Seed, 1))
	s := newStacker(w, t.Member, t.task)
	meta, set, err := s.fitBase(ctx, t, random)
	if err != nil {
		return nil, err
	}
	if err := s.fitMeta(ctx, w, shuffled(meta, random)); err != nil {
		return nil, err
	}
	maps.Copy(set, w.Store())
	return set, nil
}

// fitBase trains the base classifiers of each fold. It returns the meta-examples, each from the classifiers that did
// not learn it, and the stored classifiers.
func (s *stacker) fitBase(ctx context.Context, t training, random *rand.Rand) ([]Example, tensors.Set, error) {
	data, err := trees.Bin(ctx, trees.DefaultMaxBin, s.features(t.examples))
	if err != nil {
		return nil, nil, err
	}
	meta, set := s.metaExamples(t.examples), tensors.Set{}
	foldOf := stratified(t.examples, s.Folds, random)
	for fold := range s.Folds {
		var learnt, heldOut, labels []int
		for i, e := range t.examples {
			if foldOf[i] == fold {
				heldOut = append(heldOut, i)
			} else {
				learnt, labels = append(learnt, i), append(labels, e.Class)
			}
		}
		for c, classifier := range baseClassifiers {
			seeded := s.Member
			seeded.Seed = random.Uint64()
			model, err := classifier.train(ctx, seeded, data.SelectRows(learnt), labels, s.Classes)
			if err != nil {
				return nil, nil, err
			}
			probabilities, err := model.PredictBinned(ctx, data.SelectRows(heldOut))
			if err != nil {
				return nil, nil, err
			}
			for i, row := range heldOut {
				s.addToMeta(meta[row], c, probabilities[i*s.Classes:], 1)
			}
			model.Store(set, baseName(fold, c))
			t.progress(float64(fold*len(baseClassifiers)+c+1) / float64(s.Folds*len(baseClassifiers)))
		}
	}
	return meta, set, nil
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
	heldOut, learnt := meta[:len(meta)/10], meta[len(meta)/10:]
	g := nn.NewGraph(1)
	settleNorm := func() {
		g.Reset(nil)
		s.norm.Settle(s.hiddenLayer(g, learnt))
	}
	t := training{Member: s.Member, task: s.Task, examples: learnt, progress: func(float64) {}}
	plan := t.plan(train.Adamax)
	plan.Patient = true
	plan.Judge = func() (float64, error) {
		settleNorm()
		opinion, err := network(s.logits).classify(ctx, heldOut)
		if err != nil {
			return 0, err
		}
		return opinion.Accuracy(heldOut), nil
	}
	defer settleNorm()
	return network(s.logits).fit(ctx, w, t, plan)
}

func loadStacker(m Member, task Task, set tensors.Set) (Classifier, error) {
	w := &nn.Weights{Use: nn.Float32, From: set}
	s := newStacker(w, m, task)
	for fold := range m.Folds {
		var models [len(baseClassifiers)]*trees.Model
		for c := range models {
			model, err := trees.Load(set, baseName(fold, c))
			if err != nil {
				return nil, err
			}
			if model.Outputs() != task.Classes {
				return nil, errors.New("a stacker's trees are for other classes")
			}
			models[c] = model
		}
		s.base = append(s.base, models)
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
					s.addToMeta(meta[first+i], c, probabilities[i*s.Classes:], 1/float64(len(s.base)))
				}
			}
		}
	}
	return network(s.logits).classify(ctx, meta)
}
