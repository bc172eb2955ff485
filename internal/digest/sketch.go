package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
)

// The sketch is a count-min sketch (Cormode and Muthukrishnan, 2005) whose rows share one table. A term adds to
// three cells, so a term that is in n documents finds at least n in each. Sums merge exactly and in any order,
// which the usual heavy-hitter summaries do not.
const (
	cellsPerKey = 3
	// For each term that is to be listed, the table has this many cells, and the sieve opens this many. A rare
	// term then passes by chance about once in (200/6)³ = 37,000 times.
	cellsPerTerm     = 200
	openCellsPerTerm = 6
)

func cellsOf(key string, size int) (cells [cellsPerKey]uint32) {
	sum := sha256.Sum256([]byte(key)) // the same on every machine, unlike hash/maphash
	for i := range cells {
		cells[i] = binary.LittleEndian.Uint32(sum[4*i:]) % uint32(size)
	}
	return cells
}

// Sieve has a bit for each cell of the sketch. It passes every term that is in enough documents, and few others.
type Sieve []byte

// newSieve opens the cells that reach a floor, which is as high as it can be while the given number of terms pass.
func newSieve(cells Tally[uint32], terms int) (s Sieve, floor int) {
	s, floor = make(Sieve, terms*cellsPerTerm/8), 1
	if open := terms * openCellsPerTerm; len(cells) > open {
		floor = slices.Sorted(maps.Values(cells))[len(cells)-open]
	}
	for cell, n := range cells {
		if n >= floor {
			s[cell/8] |= 1 << (cell % 8)
		}
	}
	return s, floor
}

func (s Sieve) passes(key string) bool {
	for _, cell := range cellsOf(key, 8*len(s)) {
		if s[cell/8]&(1<<(cell%8)) == 0 {
			return false
		}
	}
	return true
}
