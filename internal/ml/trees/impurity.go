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

// splitter finds where to cut a column, for one node of a forest's tree at a time. Its methods take the bins of the
// node's rows, and return the last bin on the left and the split's purity, which is −∞ if the bins are all alike.
type splitter struct {
	score  purity
	votes  []vote  // of the node's rows
	total  []int32 // their weight in each class
	weight int32   // and in all

	left     []int32  // (classes)
	counts   []int32  // (bins, classes); zeros between calls
	occupied []uint64 // a bit for each bin that has rows; zeros between calls
}

type vote struct{ class, weight int32 }

func newSplitter(f *forest) splitter {
	bins := 0
	for _, c := range f.data.columns {
		bins = max(bins, len(c.cuts))
	}
	return splitter{
		score: f.purity, total: make([]int32, f.Classes), left: make([]int32, f.Classes),
		counts: make([]int32, bins*f.Classes), occupied: make([]uint64, (bins+63)/64),
	}
}

// enter turns to the node with the given rows.
func (s *splitter) enter(rows []int32, labels []int, weights []int32) {
	clear(s.total)
	s.votes, s.weight = resize(s.votes, len(rows)), 0
	for i, row := range rows {
		s.votes[i] = vote{int32(labels[row]), weights[row]}
		s.total[labels[row]] += weights[row]
		s.weight += weights[row]
	}
}

// bestCut tries every cut. Most nodes have far fewer rows than the column has bins, so it visits only the occupied
// ones, and cuts midway between two of them.
func (s *splitter) bestCut(bins []uint16, width int) (cut int, best float64) {
	left, counts, occupied, classes := s.left, s.counts, s.occupied[:(width+63)/64], len(s.left)
	for i, v := range s.votes[:len(bins)] {
		counts[int(bins[i])*classes+int(v.class)] += v.weight
		occupied[bins[i]/64] |= 1 << (bins[i] % 64)
	}
	clear(left)
	previous, best := -1, math.Inf(-1)
	for i, word := range occupied {
		for ; word != 0; word &= word - 1 {
			bin := 64*i + bits.TrailingZeros64(word)
			if previous >= 0 {
				if purity := s.score.of(left, s.total, s.weight); purity > best {
					cut, best = (previous+bin-1)/2, purity
				}
			}
			inBin := counts[bin*classes:][:len(left)]
			for class := range left {
				left[class] += inBin[class]
				inBin[class] = 0
			}
			previous = bin
		}
	}
	clear(occupied)
	return cut, best
}

// randomCut draws a cut evenly between the rows' least and greatest bin. Bins hold about equal counts, so this is
// extra trees on the features' quantiles.
func (s *splitter) randomCut(bins []uint16, random *rand.Rand) (cut int, purity float64) {
	low, high := int(bins[0]), int(bins[0])
	for _, bin := range bins {
		low, high = min(low, int(bin)), max(high, int(bin))
	}
	if low == high {
		return 0, math.Inf(-1)
	}
	cut = low + random.IntN(high-low)
	left := s.left
	clear(left)
	for i, v := range s.votes[:len(bins)] {
		left[v.class] += v.weight * int32(oneIf(int(bins[i]) <= cut))
	}
	return cut, s.score.of(left, s.total, s.weight)
}
