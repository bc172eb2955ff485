package trees

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/salient/salient/internal/sys/parallel"
)

// Criterion is the impurity that a forest's splits lower.
type Criterion string

// The criteria.
const (
	Gini    Criterion = "gini"
	Entropy Criterion = "entropy"
)

// ForestParams are the settings of Forest. Start from RandomForest or ExtraTrees.
type ForestParams struct {
	Classes   int       `json:"n_classes"`
	Trees     int       `json:"n_estimators"`
	Criterion Criterion `json:"criterion"`
	// MaxFeatures is how many columns are drawn for each split. 0 stands for the square root of their number.
	MaxFeatures int `json:"max_features"`
	// Bootstrap gives each tree its own draw of the rows, with replacement.
	Bootstrap bool `json:"bootstrap"`
	// RandomSplits tries one random threshold in each column, and not all.
	RandomSplits bool   `json:"random_splits"`
	Seed         uint64 `json:"random_state"`
}

// RandomForest returns the defaults of scikit-learn's RandomForestClassifier.
func RandomForest(classes int, c Criterion) ForestParams {
	return ForestParams{Classes: classes, Trees: 100, Criterion: c, Bootstrap: true}
}

// ExtraTrees returns the defaults of scikit-learn's ExtraTreesClassifier.
func ExtraTrees(classes int, c Criterion) ForestParams {
	return ForestParams{Classes: classes, Trees: 100, Criterion: c, RandomSplits: true}
}

func (p ForestParams) check(d *Data, labels []int) error {
	return cmp.Or(
		d.checkLabels(len(labels)),
		firstBroken(
			classCount("n_classes", p.Classes),
			atLeast("n_estimators", p.Trees, 1),
			rule{"criterion", p.Criterion, p.Criterion == Gini || p.Criterion == Entropy, "gini or entropy"},
			rule{"max_features", p.MaxFeatures, p.MaxFeatures >= 0 && p.MaxFeatures <= len(d.columns), fmt.Sprint("from 0 to ", len(d.columns))},
		),
		checkClasses(labels, p.Classes),
	)
}

// Forest trains a classifier on each row's class, from 0. Its trees grow until their leaves are pure, or no column
// tells their rows apart. progress, if not nil, hears of each tree, from one goroutine at a time.
func Forest(ctx context.Context, d *Data, labels []int, p ForestParams, progress func(done, total int)) (*Model, error) {
	if err := p.check(d, labels); err != nil {
		return nil, err
	}
	p.MaxFeatures = cmp.Or(p.MaxFeatures, int(math.Sqrt(float64(len(d.columns)))))
	f := &forest{ForestParams: p, data: d, rows: d.ascending(), labels: spread(d, labels), purity: newPurity(p.Criterion, len(labels))}
	m := &Model{kind: averaged, columns: len(d.columns), outputs: p.Classes, trees: make([]tree, p.Trees)}
	planters := sync.Pool{New: func() any { return newPlanter(f) }}
	var mu sync.Mutex
	done := 0
	err := parallel.Each(ctx, p.Trees, func(i int) {
		planter := planters.Get().(*planter)
		defer planters.Put(planter)
		m.trees[i] = planter.plant(rand.New(rand.NewPCG(p.Seed, uint64(i))))
		if progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			progress(done, p.Trees)
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// forest is what the threads of a run share. Its slices of rows go by the columns' row numbers, not the view's.
type forest struct {
	ForestParams
	data   *Data
	rows   []int32 // ascending
	labels []int
	purity purity
}

// planter grows a forest's trees, one at a time and depth first.
type planter struct {
	*forest
	splitter
	tree    tree
	weights []int32  // how often each row was drawn
	order   []int32  // the columns, which each split shuffles as far as it needs
	bins    []uint16 // of a node's rows, in some columns
	router  router
}

func newPlanter(f *forest) *planter {
	return &planter{forest: f, splitter: newSplitter(f), weights: make([]int32, f.data.height)}
}

func (p *planter) plant(random *rand.Rand) tree {
	clear(p.weights)
	for _, row := range p.rows {
		if p.Bootstrap {
			row = p.rows[random.IntN(len(p.rows))]
		}
		p.weights[row]++
	}
	p.order = upTo(len(p.data.columns))
	p.tree = tree{splits: p.tree.splits[:0], leaves: p.tree.leaves[:0]}
	pure := make([]ref, p.Classes) // nearly all leaves are pure, and those of a class are stored once
	p.grow(slices.DeleteFunc(slices.Clone(p.rows), func(row int32) bool { return p.weights[row] == 0 }), pure, random)
	return tree{splits: slices.Clone(p.tree.splits), leaves: slices.Clone(p.tree.leaves)}
}

// grow adds the subtree for some ascending rows.
func (p *planter) grow(rows []int32, pure []ref, random *rand.Rand) ref {
	p.enter(rows, p.labels, p.weights)
	if class := p.labels[rows[0]]; p.total[class] == p.weight {
		if !pure[class].isLeaf() {
			pure[class] = p.addLeaf()
		}
		return pure[class]
	}
	column, bin := p.choose(rows, random)
	if column < 0 {
		return p.addLeaf()
	}
	at, c := len(p.tree.splits), p.data.columns[column]
	p.tree.splits = append(p.tree.splits, split{column: column, threshold: c.cuts[bin]})
	left, right := p.router.partition(c, bin, rows)
	children := [2]ref{p.grow(left, pure, random), p.grow(right, pure, random)}
	p.tree.splits[at].children = children
	return ref(at)
}

func (p *planter) addLeaf() ref {
	at := leafRef(len(p.tree.leaves) / p.Classes)
	for _, n := range p.total {
		p.tree.leaves = append(p.tree.leaves, float64(n)/float64(p.weight))
	}
	return at
}

// choose returns the best split among MaxFeatures random columns, or −1 if all columns are constant in the rows.
// As in scikit-learn, a constant column counts as drawn, and drawing goes on until one is not constant.
func (p *planter) choose(rows []int32, random *rand.Rand) (column int32, bin int) {
	column, best := -1, math.Inf(-1)
	for drawn := 0; drawn < len(p.order) && (drawn < p.MaxFeatures || column < 0); {
		n := max(1, min(p.MaxFeatures-drawn, binsAtOnce/len(rows)))
		for i := drawn; i < drawn+n; i++ {
			j := i + random.IntN(len(p.order)-i)
			p.order[i], p.order[j] = p.order[j], p.order[i]
		}
		batch := p.order[drawn : drawn+n]
		drawn += n
		p.bins = resize(p.bins, n*len(rows))
		for i, c := range batch {
			p.data.columns[c].read(p.bins[i*len(rows):], rows)
		}
		for i, c := range batch {
			var cut int
			var purity float64
			if bins := p.bins[i*len(rows):][:len(rows)]; p.RandomSplits {
				cut, purity = p.randomCut(bins, random)
			} else {
				cut, purity = p.bestCut(bins, len(p.data.columns[c].cuts))
			}
			if purity > best {
				column, bin, best = c, cut, purity
			}
		}
	}
	return column, bin
}

// binsAtOnce is how many bins choose reads before it scores any. A small node waits for memory, not for arithmetic,
// and reading many columns in a row lets those waits overlap.
const binsAtOnce = 8192
