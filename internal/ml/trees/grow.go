package trees

import (
	"math"

	"github.com/salient/salient/internal/ml/kernel"
)

// grower grows the trees of a run of Boost, leaf-wise: it always splits the leaf that gains most.
type grower struct {
	Params
	data   *Data
	team   *kernel.Team
	shards []*shard

	rows   []int32 // the leaves' rows, one leaf after another
	byRow  []sums  // each row's own
	byLeaf []sums  // those of the leaf that is being counted, in the order of its rows
	leaves []leaf  // a leaf's index is also that of its histograms
	limits limits
	router router
}

// leaf is a leaf of the tree that is growing.
type leaf struct {
	rows   []int32 // ascending
	total  sums
	depth  int
	parent int // a split's index, or −1
	side   int
	best   candidate
}

func newGrower(d *Data, p Params, threads int) *grower {
	g := &grower{Params: p, data: d, team: kernel.NewTeam(threads), byRow: make([]sums, d.height)}
	for range threads {
		g.shards = append(g.shards, newShard(d))
	}
	return g
}

// grow fits a tree to the slopes of some ascending rows, using the given columns. Its leaves are Newton steps.
func (g *grower) grow(rows, columns []int32, slopes []derivative) tree {
	g.rows = append(g.rows[:0], rows...)
	g.leaves = append(g.leaves[:0], leaf{rows: g.rows, total: g.quantize(slopes), parent: -1})
	g.inShards(func(i int, s *shard) { s.take(columns, i, len(g.shards)) })
	g.search(0, -1)

	var t tree
	for len(g.leaves) < g.NumLeaves {
		top := 0
		for i, l := range g.leaves {
			if l.best.gain > g.leaves[top].best.gain {
				top = i
			}
		}
		if g.leaves[top].best.gain == 0 {
			break
		}
		g.split(&t, top)
	}

	t.leaves = make([]float64, len(g.leaves))
	for i, l := range g.leaves {
		total := sum(slopes, l.rows) // not l.total, which is rounded
		t.leaves[i] = -total.g / (total.h + g.LambdaL2)
	}
	return t
}

// split splits leaf i. The larger child takes its index, and so inherits its histograms.
func (g *grower) split(t *tree, i int) {
	old, at := g.leaves[i], len(t.splits)
	c := g.data.columns[old.best.column]
	if old.parent >= 0 {
		t.splits[old.parent].children[old.side] = ref(at)
	}
	left, right := g.router.partition(c, old.best.bin, old.rows)
	large := leaf{rows: left, total: old.total - old.best.right, depth: old.depth + 1, parent: at, side: 0}
	small := leaf{rows: right, total: old.best.right, depth: old.depth + 1, parent: at, side: 1}
	if len(left) < len(right) {
		large, small = small, large
	}
	s := split{column: old.best.column, threshold: c.cuts[old.best.bin]}
	s.children[large.side], s.children[small.side] = leafRef(i), leafRef(len(g.leaves))
	t.splits = append(t.splits, s)
	g.leaves[i] = large
	g.leaves = append(g.leaves, small)
	if len(g.leaves) < g.NumLeaves && (g.MaxDepth <= 0 || small.depth < g.MaxDepth) {
		g.search(len(g.leaves)-1, i)
	}
}

// search finds the best splits of two siblings, or of the root if large is −1. Only the small one's rows are counted:
// the large one's histograms are their parent's less the small one's.
func (g *grower) search(small, large int) {
	w := work{small: small, large: large, rows: g.leaves[small].rows}
	w.searches[0] = g.limits.search(g.leaves[small].total, len(w.rows))
	if large >= 0 {
		w.searches[1] = g.limits.search(g.leaves[large].total, len(g.leaves[large].rows))
	}
	if !w.searches[0].open && !w.searches[1].open {
		return
	}
	g.byLeaf = resize(g.byLeaf, len(w.rows))
	for i, row := range w.rows {
		g.byLeaf[i] = g.byRow[row]
	}
	w.values = g.byLeaf
	g.inShards(func(_ int, s *shard) { s.do(w) })
	for _, s := range g.shards {
		g.leaves[small].best.keepBetter(s.searches[0].best)
		if large >= 0 {
			g.leaves[large].best.keepBetter(s.searches[1].best)
		}
	}
}

func (g *grower) inShards(do func(i int, s *shard)) {
	g.team.Split(len(g.shards), 1, func(_ *kernel.Team, lo, hi int) {
		for i := lo; i < hi; i++ {
			do(i, g.shards[i])
		}
	})
}

// quantize turns the rows' slopes into sums and the settings into limits, in units that let all the rows together
// just fit. It returns their total.
func (g *grower) quantize(slopes []derivative) (total sums) {
	var size derivative
	for _, row := range g.rows {
		size.g += math.Abs(slopes[row].g)
		size.h += slopes[row].h
	}
	gScale, hScale := scaleFor(size.g), scaleFor(size.h)
	for _, row := range g.rows { // a Hessian of at least 1 tells a bin with rows from one without
		g.byRow[row] = newSums(int32(math.RoundToEven(slopes[row].g*gScale)), max(1, int32(slopes[row].h*hScale+0.5)))
		total += g.byRow[row]
	}
	const noise = 1e-3 // rounding alone can gain less than this
	g.limits = limits{
		rows:    g.MinDataInLeaf,
		hessian: max(1, g.MinSumHessianInLeaf*hScale),
		gain:    max(noise, g.MinGainToSplit*gScale*gScale/hScale),
		lambda:  g.LambdaL2 * hScale,
	}
	return total
}

// scaleFor returns the power of two that takes size to just under 2³⁰. It keeps regression's Hessians of 1 exact.
func scaleFor(size float64) float64 {
	_, exponent := math.Frexp(max(size, 1e-100))
	return math.Ldexp(1, 30-exponent)
}

func sum(slopes []derivative, rows []int32) (total derivative) {
	for _, row := range rows {
		total.g += slopes[row].g
		total.h += slopes[row].h
	}
	return total
}
