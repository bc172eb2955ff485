package trees

import (
	"cmp"
	"context"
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
	columns := d.Columns()
	return cmp.Or(
		d.checkLabels(len(labels)),
		firstBroken(
			classCount("n_classes", p.Classes),
			atLeast("n_estimators", p.Trees, 1),
			rule{"criterion", p.Criterion, p.Criterion == Gini || p.Criterion == Entropy, "gini or entropy"},
			within("max_features", p.MaxFeatures, 0, columns),
			within("max_bin", d.maxBin, 2, maxForestBins),
		),
		checkClasses(labels, p.Classes),
	)
}

// Forest trains a classifier on each row's class, from 0. Its trees grow until their leaves are pure, or no column
// tells their rows apart.
func Forest(ctx context.Context, d *Data, labels []int, p ForestParams) (*Model, error) {
	if err := p.check(d, labels); err != nil {
		return nil, err
	}
	p.MaxFeatures = cmp.Or(p.MaxFeatures, int(math.Sqrt(float64(d.Columns()))))
	set := newTrainingSet(d, labels, p.Classes)
	score := newPurity(p.Criterion, set.rows)
	builders := sync.Pool{New: func() any {
		return &treeBuilder{ForestParams: p, data: d, set: set, splitter: newSplitter(score, p.Classes)}
	}}
	m := &Model{kind: averaged, columns: d.Columns(), outputs: p.Classes, trees: make([]tree, p.Trees)}
	err := parallel.Each(ctx, p.Trees, func(i int) {
		builder := builders.Get().(*treeBuilder)
		defer builders.Put(builder)
		m.trees[i] = builder.build(rand.New(rand.NewPCG(p.Seed, uint64(i))))
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// treeBuilder grows a forest's trees, one at a time and depth first. Its rows are those of the training set.
type treeBuilder struct {
	ForestParams
	data *Data
	set  *trainingSet
	splitter

	tree       tree
	random     *rand.Rand
	draws      []int32 // how often each row was drawn
	columns    []int32 // each split shuffles them as far as it needs
	pureLeaves []ref   // by class: nearly all leaves are pure, and those of a class are stored once
	bins       []uint8 // of a node's rows, in some columns
	spare      []int32
}

func (b *treeBuilder) build(random *rand.Rand) tree {
	b.random = random
	b.draws = make([]int32, b.set.rows)
	for row := range b.set.rows {
		if b.Bootstrap {
			row = random.IntN(b.set.rows)
		}
		b.draws[row]++
	}
	b.columns = upTo(b.set.columns)
	b.pureLeaves = make([]ref, b.Classes)
	b.spare = resize(b.spare, b.set.rows)
	b.tree = tree{splits: b.tree.splits[:0], leaves: b.tree.leaves[:0]}
	b.grow(slices.DeleteFunc(upTo(b.set.rows), func(row int32) bool { return b.draws[row] == 0 }))
	return tree{splits: slices.Clone(b.tree.splits), leaves: slices.Clone(b.tree.leaves)}
}

// grow adds the subtree for some ascending rows.
func (b *treeBuilder) grow(rows []int32) ref {
	b.enter(b.set, rows, b.draws)
	if class := slices.Index(b.total, b.weight); class >= 0 {
		if !b.pureLeaves[class].isLeaf() {
			b.pureLeaves[class] = b.addLeaf()
		}
		return b.pureLeaves[class]
	}
	column, cut := b.chooseSplit(rows)
	if column < 0 {
		return b.addLeaf()
	}
	at := len(b.tree.splits)
	b.tree.splits = append(b.tree.splits, split{column: column, threshold: b.data.columns[column].cuts[cut]})
	b.set.read(b.bins, []int32{column}, rows)
	left, right := partition(rows, b.bins, cut, b.spare)
	children := [2]ref{b.grow(left), b.grow(right)}
	b.tree.splits[at].children = children
	return ref(at)
}

func (b *treeBuilder) addLeaf() ref {
	at := leafRef(len(b.tree.leaves) / b.Classes)
	for _, n := range b.total {
		b.tree.leaves = append(b.tree.leaves, float64(n)/float64(b.weight))
	}
	return at
}

// chooseSplit returns the best split among MaxFeatures random columns, or −1 if all columns are constant in the rows.
// As in scikit-learn, a constant column counts as drawn, and drawing goes on until one is not constant.
func (b *treeBuilder) chooseSplit(rows []int32) (column int32, cut int) {
	column = -1
	best, perfect := math.Inf(-1), b.score.perfect(b.weight)
	drawn := 0
	for drawn < b.MaxFeatures || column < 0 && drawn < len(b.columns) {
		n := max(1, min(b.MaxFeatures-drawn, binsAtOnce/len(rows)))
		batch := b.drawColumns(drawn, n)
		drawn += n
		b.bins = resize(b.bins, n*len(rows))
		b.set.read(b.bins, batch, rows)
		for i, candidate := range batch {
			candidateCut, purity := b.cutColumn(b.bins[i*len(rows):][:len(rows)])
			if purity > best {
				column, cut = candidate, candidateCut
				best = purity
			}
			if best >= perfect {
				return column, cut
			}
		}
	}
	return column, cut
}

// binsAtOnce is how many bins chooseSplit reads before it scores any. They fit a core's first cache.
const binsAtOnce = 16 << 10

// drawColumns returns n random columns, apart from those that were drawn for this split before.
func (b *treeBuilder) drawColumns(drawn, n int) []int32 {
	for i := drawn; i < drawn+n; i++ {
		j := i + b.random.IntN(len(b.columns)-i)
		b.columns[i], b.columns[j] = b.columns[j], b.columns[i]
	}
	return b.columns[drawn : drawn+n]
}

func (b *treeBuilder) cutColumn(bins []uint8) (cut int, purity float64) {
	if b.RandomSplits {
		return b.randomCut(bins, b.random)
	}
	return b.bestCut(bins)
}
