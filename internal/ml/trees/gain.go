package trees

// sums is the gradient and the Hessian of some rows, as fixed-point numbers in the high and the low half. One integer
// addition adds both, and is exact: in whatever order threads count, and whether a histogram is counted or
// subtracted, the result is the same.
type sums int64

func newSums(g, h int32) sums { return sums(g)<<32 + sums(h) }
func (s sums) g() float64     { return float64(s >> 32) }
func (s sums) h() float64     { return float64(uint32(s)) }

// limits are the settings that bound a split, in the units of sums.
type limits struct {
	rows                  int
	hessian, gain, lambda float64
}

// candidate is a split that might be made. The zero value is none.
type candidate struct {
	gain   float64
	column int32
	bin    int // the last on the left
	right  sums
}

// keepBetter breaks a tie by the column, so that it does not matter which thread had which.
func (c *candidate) keepBetter(other candidate) {
	if other.gain > c.gain || other.gain == c.gain && other.column < c.column {
		*c = other
	}
}

// search looks for a leaf's best split. With G and H for sums of gradients and Hessians, L = H_left+λ, R = H_right+λ
// and S = L+R, a split gains
//
//	G_left²/L + G_right²/R − G²/(H+λ)  =  (G_right − R·G/S)²·S/(L·R) − penalty,  penalty = G²/(H+λ) − G²/S.
//
// The second form can be compared with the best so far without dividing.
type search struct {
	open  bool // whether the leaf is large enough to split
	total sums
	best  candidate

	lambda, penalty         float64
	hessian, slope          float64 // S and G/S
	leastHessian, leastGain float64
	bar                     float64 // what (G_right − R·G/S)²/(L·R) must reach to be worth a closer look
}

// search starts a search in a leaf. Like LightGBM, it has no counts in its histograms, and takes a side's share of
// the rows to be its share of the Hessian. For regression that is exact.
func (l limits) search(total sums, rows int) search {
	g, h := total.g(), total.h()
	s := search{total: total, lambda: l.lambda, hessian: h + 2*l.lambda, leastGain: l.gain}
	s.slope, s.penalty = g/s.hessian, g*g/(h+l.lambda)-g*g/s.hessian
	s.leastHessian = max(l.hessian, (float64(l.rows)-0.5)*h/float64(rows))
	s.open = rows >= 2*max(1, l.rows) && h >= 2*s.leastHessian
	s.raiseBar(l.gain)
	return s
}

// raiseBar leaves a margin for rounding, so that no split is missed for the columns that were scanned before it.
func (s *search) raiseBar(gain float64) { s.bar = (gain + s.penalty) / s.hessian * (1 - 1e-9) }

// scan tries every split of a column. It goes from the right, as LightGBM does, so that among cuts with no rows
// between them both choose the highest.
func (s *search) scan(column int32, histogram []sums) {
	if !s.open {
		return
	}
	bin, right := len(histogram)-1, sums(0)
	for bin > 0 && (right+histogram[bin]).h() < s.leastHessian {
		right += histogram[bin]
		bin--
	}
	for bin > 0 {
		bin, right = s.nextOverBar(histogram[:bin+1], right)
		if bin < 0 || (s.total-right).h() < s.leastHessian {
			return
		}
		r := right.h() + s.lambda
		d := right.g() - r*s.slope
		if gain := d*d*s.hessian/((s.hessian-r)*r) - s.penalty; gain > s.leastGain {
			s.best.keepBetter(candidate{gain, column, bin, right})
			s.raiseBar(s.best.gain)
		}
	}
}

// nextOverBar moves bins from the end of a histogram to the right side, until the split reaches the bar. It returns
// the last bin that is left, or −1.
func (s *search) nextOverBar(histogram []sums, right sums) (int, sums) {
	lambda, total := s.lambda, s.hessian // copies stay in registers
	slope, bar := s.slope, s.bar
	for bin := len(histogram) - 1; bin > 0; bin-- {
		right += histogram[bin]
		r := right.h() + lambda
		if d := right.g() - r*slope; d*d >= bar*r*(total-r) {
			return bin - 1, right
		}
	}
	return -1, right
}
