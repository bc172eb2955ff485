package digest

import (
	"cmp"
	"maps"
	"slices"
)

// Tally counts documents by some key. The zero value is empty and ready to use.
type Tally[K cmp.Ordered] map[K]int

func (t *Tally[K]) add(key K, n int) {
	if *t == nil {
		*t = Tally[K]{}
	}
	(*t)[key] += n
}

func (t *Tally[K]) merge(other Tally[K]) {
	for key, n := range other {
		t.add(key, n)
	}
}

// ranked returns the keys, commonest first. Ties are in the keys' own order.
func (t Tally[K]) ranked() []K {
	return slices.SortedFunc(maps.Keys(t), func(a, b K) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
}

// commonest returns the key with the highest count. A tie goes to the last in order, which of two spellings is
// the one in lower case.
func (t Tally[K]) commonest() K {
	var best K
	for key, n := range t {
		if cmp.Or(cmp.Compare(n, t[best]), cmp.Compare(key, best)) > 0 {
			best = key
		}
	}
	return best
}

func (t Tally[K]) total() int {
	sum := 0
	for _, n := range t {
		sum += n
	}
	return sum
}

// Table counts documents by an ordered pair of terms. The zero value is empty and ready to use.
type Table map[string]Tally[string]

func (t *Table) add(from, to string, n int) {
	if *t == nil {
		*t = Table{}
	}
	row := (*t)[from]
	row.add(to, n)
	(*t)[from] = row
}

func (t *Table) merge(other Table) {
	for from, row := range other {
		for to, n := range row {
			t.add(from, to, n)
		}
	}
}
