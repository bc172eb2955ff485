package trees

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// purity scores a split by its sides' class counts c and sizes n. The higher it is, the lower the sides' impurity,
// weighted by their sizes: for Gini it sums Σc²/n over the sides, and for entropy Σc·log c − n·log n.
type purity struct {
	nLogN []float64 // nil for Gini
}

func newPurity(c Criterion, rows int) purity {
	if c == Gini {
		return purity{}
	}
	table := make([]float64, rows+1)
	for n := 1; n <= rows; n++ {
		table[n] = float64(n) * math.Log(float64(n))
	}
	return purity{table}
}

// of scores the split that takes left out of total, whose sum is weight. Neither side may be empty.
func (p purity) of(left, total []int32, weight int32) float64 {
	total = total[:len(left)]
	var n int32
	if p.nLogN != nil {
		var sum float64
		for class, c := range left {
			n += c
			sum += p.nLogN[c] + p.nLogN[total[class]-c]
		}
		return sum - p.nLogN[n] - p.nLogN[weight-n]
	}
	var leftSquares, rightSquares int64
	for class, c := range left {
		n += c
		l, r := int64(c), int64(total[class]-c)
		leftSquares, rightSquares = leftSquares+l*l, rightSquares+r*r
	}
	l, r := float64(n), float64(weight-n)
	return (float64(leftSquares)*r + float64(rightSquares)*l) / (l * r)
}

// perfect is what a split of that weight reaches if it leaves both sides pure, with a margin for rounding.
func (p purity) perfect(weight int32) float64 {
	const margin = 1e-6
	if p.nLogN != nil {
		return -margin
	}
	return float64(weight) - margin
}

// splitter finds where to cut a column, for one node of a forest's tree at a time. Its methods take the bins of the
// node's rows, and return the last bin on the left and the split's purity, which is −∞ if the bins are all alike.
type splitter struct {
	score     purity
	weights   []int32 // of the node's rows
	classEnds []int   // where each class ends among them
	total     []int32 // their weight in each class
	weight    int32   // and in all

	left   []int32 // (classes)
	counts []int32 // (bins, classes); zeros between calls
}

func newSplitter(score purity, classes int) splitter {
	return splitter{
		score:     score,
		classEnds: make([]int, classes),
		total:     make([]int32, classes),
		left:      make([]int32, classes),
		counts:    make([]int32, maxForestBins*classes),
	}
}

// enter turns to the node with the given rows. draws has the weight of every row of the set.
func (s *splitter) enter(set *trainingSet, rows, draws []int32) {
	set.classEndsIn(s.classEnds, rows)
	s.weights = resize(s.weights, len(rows))
	s.weight = 0
	start := 0
	for class, end := range s.classEnds {
		var total int32
		for i := start; i < end; i++ {
			s.weights[i] = draws[rows[i]]
			total += s.weights[i]
		}
		s.total[class] = total
		s.weight += total
		start = end
	}
}

// bestCut tries every cut. Most nodes have far fewer rows than the column has bins, so it visits only the occupied
// ones, and cuts midway between two of them.
func (s *splitter) bestCut(bins []uint8) (cut int, best float64) {
	occupied := s.count(bins)
	left := s.left
	clear(left)
	previous, best := -1, math.Inf(-1)
	for i, word := range occupied {
		for word != 0 {
			bin := 64*i + bits.TrailingZeros64(word)
			word &= word - 1
			if previous >= 0 {
				if purity := s.score.of(left, s.total, s.weight); purity > best {
					cut, best = (previous+bin-1)/2, purity
				}
			}
			inBin := s.counts[bin*len(left):][:len(left)]
			for class := range left {
				left[class] += inBin[class]
				inBin[class] = 0
			}
			previous = bin
		}
	}
	return cut, best
}

// count fills s.counts, and returns a bit for each bin that has rows.
func (s *splitter) count(bins []uint8) (occupied [maxForestBins / 64]uint64) {
	classes := len(s.total)
	start := 0
	for class, end := range s.classEnds {
		counts, weights := s.counts[class:], s.weights[start:end]
		for i, bin := range bins[start:end] {
			counts[int(bin)*classes] += weights[i]
			occupied[bin/64] |= 1 << (bin % 64)
		}
		start = end
	}
	return occupied
}

// randomCut draws a cut evenly between the rows' least and greatest bin. Bins hold about equal counts, so this is
// extra trees on the features' quantiles.
func (s *splitter) randomCut(bins []uint8, random *rand.Rand) (cut int, purity float64) {
	low, high := int(bins[0]), int(bins[0])
	for _, bin := range bins {
		low, high = min(low, int(bin)), max(high, int(bin))
	}
	if low == high {
		return 0, math.Inf(-1)
	}
	cut = low + random.IntN(high-low)
	start := 0
	for class, end := range s.classEnds {
		s.left[class] = weightUpTo(cut, bins[start:end], s.weights[start:end])
		start = end
	}
	return cut, s.score.of(s.left, s.total, s.weight)
}

func weightUpTo(cut int, bins []uint8, weights []int32) (sum int32) {
	weights = weights[:len(bins)]
	for i, bin := range bins {
		sum += weights[i] * int32(oneIf(int(bin) <= cut))
	}
	return sum
}
