package trees

import "slices"

// shard is one thread's share of a tree's columns, and their histograms: for each leaf, the sums of each bin.
type shard struct {
	data  *Data
	taken []int32 // the tree's columns

	narrow, wide, sparse []member
	size                 int      // of a leaf's histograms: the members' bins end to end
	histograms           [][]sums // by leaf

	// The sparse members by row, so that a small leaf costs little: row r adds to the bins
	// places[starts[r]:starts[r+1]] of a leaf's histograms.
	starts []int
	places []int32

	tables   *tables
	searches [2]search
}

// member is a column of a shard.
type member struct {
	*column
	index  int32
	offset int
}

func (m member) in(histograms []sums) []sums { return histograms[m.offset:][:len(m.cuts)] }

// abreast is how many dense columns are counted in one pass, sharing the loads of the rows and their sums.
const abreast = 4

// tables are where dense columns are counted. No bin can overrun one, so counting checks no bounds there; the part
// that is used stays in the first cache. The padding keeps equal bins of different tables out of one cache set.
type tables [abreast][mostBins + 136]sums

// work is the counting and searching that follows a split.
type work struct {
	small, large int // leaves; large is −1 for the root
	rows         []int32
	values       []sums    // of the small leaf's rows
	searches     [2]search // of the small and the large leaf
}

func newShard(d *Data) *shard { return &shard{data: d, tables: new(tables)} }

// take makes the shard one of several parts of a tree's columns.
func (s *shard) take(columns []int32, part, parts int) {
	if slices.Equal(columns, s.taken) {
		return
	}
	s.taken = columns
	s.narrow = s.narrow[:0]
	s.wide = s.wide[:0]
	s.sparse = s.sparse[:0]
	s.size = 0
	for i := part; i < len(columns); i += parts {
		m := member{s.data.columns[columns[i]], columns[i], s.size}
		s.size += len(m.cuts)
		switch {
		case m.sparse:
			s.sparse = append(s.sparse, m)
		case m.narrow != nil:
			s.narrow = append(s.narrow, m)
		default:
			s.wide = append(s.wide, m)
		}
	}
	if len(s.sparse) > 0 {
		s.transposeSparse()
	}
}

func (s *shard) transposeSparse() {
	starts := resize(s.starts, s.data.height+1)
	clear(starts)
	for _, m := range s.sparse {
		for _, row := range m.rows {
			starts[row]++
		}
	}
	total := 0
	for row, n := range starts { // for now, where each row ends
		total += n
		starts[row] = total
	}
	places := resize(s.places, total)
	for _, m := range s.sparse {
		for i, row := range m.rows {
			starts[row]--
			places[starts[row]] = int32(m.offset) + int32(m.wide[i])
		}
	}
	s.starts, s.places = starts, places
}

// do counts the small leaf, takes it from its parent to get the large one, and searches both.
func (s *shard) do(w work) {
	for len(s.histograms) <= w.small {
		s.histograms = append(s.histograms, nil)
	}
	s.histograms[w.small] = resize(s.histograms[w.small], s.size)
	s.searches = w.searches
	doDense(s, w, s.narrow, func(m member) []uint8 { return m.narrow })
	doDense(s, w, s.wide, func(m member) []uint16 { return m.wide })
	if len(s.sparse) > 0 {
		s.doSparse(w)
	}
}

func doDense[B uint8 | uint16](s *shard, w work, members []member, bins func(member) []B) {
	for group := range slices.Chunk(members, abreast) {
		last := len(group) - 1 // a short group counts its last column again
		binsAt := func(i int) []B { return bins(group[min(i, last)]) }
		count(s.tables, w.rows, w.values, binsAt(0), binsAt(1), binsAt(2), binsAt(3))
		for i := range abreast {
			counted := s.tables[i][:len(group[min(i, last)].cuts)]
			if i <= last {
				if s.searches[0].open {
					copy(group[i].in(s.histograms[w.small]), counted)
				}
				s.searches[0].scan(group[i].index, counted)
				s.scanLarge(w, group[i], counted)
			}
			clear(counted)
		}
	}
}

// count is where most of boosting's time goes.
func count[B uint8 | uint16](dst *tables, rows []int32, values []sums, a, b, c, d []B) {
	// Equal lengths spare the loop its checks of bounds.
	values = values[:len(rows)]
	b = b[:len(a)]
	c = c[:len(a)]
	d = d[:len(a)]
	for i, row := range rows {
		v := values[i]
		dst[0][a[row]] += v
		dst[1][b[row]] += v
		dst[2][c[row]] += v
		dst[3][d[row]] += v
	}
}

func (s *shard) doSparse(w work) {
	histograms := s.histograms[w.small]
	for _, m := range s.sparse {
		clear(m.in(histograms))
	}
	for i, row := range w.rows {
		v := w.values[i]
		for _, place := range s.places[s.starts[row]:s.starts[row+1]] {
			histograms[place] += v
		}
	}
	for _, m := range s.sparse {
		counted, listed := m.in(histograms), sums(0)
		for _, v := range counted {
			listed += v
		}
		counted[m.zero] += s.searches[0].total - listed
		if listed != 0 {
			s.searches[0].scan(m.index, counted)
		}
		s.scanLarge(w, m, counted)
	}
}

func (s *shard) scanLarge(w work, m member, small []sums) {
	if !s.searches[1].open {
		return
	}
	large := m.in(s.histograms[w.large])[:len(small)]
	for bin, v := range small {
		large[bin] -= v
	}
	s.searches[1].scan(m.index, large)
}
