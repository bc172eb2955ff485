package subword

import (
	"hash/maphash"
	"math/bits"
	"strings"
)

// index finds the id of a token by what follows its prefix. It is an open-addressing hash table because every start
// of the program builds it, and a map of 30,000 strings takes several times as long.
type index struct {
	tokens []string
	prefix string
	seed   maphash.Seed
	slots  []int32 // id+1, or 0 where empty; a power of two of them, at least half empty
}

// newIndex indexes those tokens that are longer than prefix and start with it. Of equal ones the last counts.
func newIndex(tokens []string, prefix string) *index {
	x := &index{tokens, prefix, maphash.MakeSeed(), make([]int32, 2<<bits.Len(uint(len(tokens))))}
	var key []byte
	for id, token := range tokens {
		if rest, ok := strings.CutPrefix(token, prefix); ok && rest != "" {
			key = append(key[:0], rest...)
			*x.slot(key) = int32(id) + 1
		}
	}
	return x
}

func (x *index) find(key []byte) (id int32, ok bool) {
	id = *x.slot(key) - 1
	return id, id >= 0
}

// slot returns the slot that holds key, or else the empty one where it belongs.
func (x *index) slot(key []byte) *int32 {
	for i := maphash.Bytes(x.seed, key); ; i++ {
		slot := &x.slots[i&uint64(len(x.slots)-1)]
		if *slot == 0 || x.tokens[*slot-1][len(x.prefix):] == string(key) {
			return slot
		}
	}
}
