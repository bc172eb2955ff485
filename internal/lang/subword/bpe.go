package subword

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// bpe is the tokenizer of GPT-2 and RoBERTa: split into words that keep their leading space, start from one symbol
// for each byte, and merge neighbours in the order in which the merges were learnt.
type bpe struct {
	bpeSettings
	bytes  [256]int32 // the id of each byte
	merges []merge    // by rank
	ranks  map[pair]int32
}

type bpeSettings struct {
	addSpace       bool // put a space before a text that starts without one
	trim           bool // leave a piece's outer spaces out of its offsets
	keepFirstSpace bool // but not a single one at the start of the text
}

type pair struct{ left, right int32 }

type merge struct {
	pair
	result int32
}

func newBPE(settings bpeSettings, bytes [256]int32, merges []merge) *bpe {
	m := &bpe{settings, bytes, merges, make(map[pair]int32, len(merges))}
	for rank, merge := range merges {
		m.ranks[merge.pair] = int32(rank)
	}
	return m
}

// appendPart takes in the space before the part, since that is how a word's start is spelt.
func (m *bpe) appendPart(dst []Piece, s string, start int) ([]Piece, int) {
	if start > 0 && s[start-1] == ' ' {
		start--
	}
	return m.append(dst, s[start:]), start
}

func (m *bpe) append(dst []Piece, s string) []Piece {
	text := s
	if m.addSpace && s != "" && s[0] != ' ' {
		text = " " + s
	}
	added := len(text) - len(s)
	w := mergers.Get().(*merger)
	for at := 0; at < len(text); {
		word := text[at : at+wordLength(text[at:])]
		symbols := w.merge(m, word)
		for i := 0; i < len(word); i = symbols[i].next {
			next := symbols[i].next
			// An added space counts as part of the first character.
			start, _ := charAround(s, max(at+i-added, 0))
			_, end := charAround(s, max(at+next-1-added, 0))
			if m.trim {
				start, end = m.trimmed(s, word[i:next], start, end)
			}
			dst = append(dst, Piece{symbols[i].id, start, end})
		}
		at += len(word)
	}
	if cap(w.symbols) <= maxPooledSymbols {
		mergers.Put(w)
	}
	return dst
}

// trimmed moves start and end inwards by one character for each space at that side of the token.
func (m *bpe) trimmed(s, token string, start, end int) (int, int) {
	leading := len(token) - len(strings.TrimLeft(token, " "))
	trailing := len(token) - len(strings.TrimRight(token, " "))
	if m.keepFirstSpace && start == 0 && leading == 1 {
		leading = 0
	}
	for ; leading > 0 && start < end; leading-- {
		_, start = charAround(s, start)
	}
	for ; trailing > 0 && start < end; trailing-- {
		end, _ = charAround(s, end-1)
	}
	return start, end
}

// charAround returns the bounds of the character that holds byte i. A byte that is not UTF-8 is its own character.
func charAround(s string, i int) (start, end int) {
	for start = i; start >= 0 && start > i-utf8.UTFMax; start-- {
		if utf8.RuneStart(s[start]) {
			_, size := utf8.DecodeRuneInString(s[start:])
			if start+size > i {
				return start, start + size
			}
			break
		}
	}
	return i, i + 1
}

// wordLength returns the length of the match, at the start of s, of GPT-2's pattern
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func wordLength(s string) int {
	if s[0] == '\'' {
		for _, clitic := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if strings.HasPrefix(s, clitic) {
				return len(clitic)
			}
		}
	}
	ascii := asciiClasses()
	kindAt := func(i int) (kind class, size int) {
		const kinds = letter | number | space
		if s[i] < utf8.RuneSelf {
			return ascii[s[i]] & kinds, 1
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		return classOf(r) & kinds, size
	}
	kind, end := kindAt(0)
	if s[0] == ' ' && len(s) > 1 {
		kind, _ = kindAt(1)
	}
	for last := 0; end < len(s); {
		next, size := kindAt(end)
		if next == kind {
			last, end = end, end+size
			continue
		}
		if kind == space && last > 0 {
			return last // the last of several spaces is left for the next word
		}
		break
	}
	return end
}

// merger merges the symbols of one word. A heap of candidates keeps that to n log n steps for n bytes.
type merger struct {
	symbols []symbol // a linked list, indexed by each symbol's first byte
	heap    []candidate
}

type symbol struct {
	id         int32 // absorbed once merged into the symbol before it
	prev, next int
}

const absorbed = -1

// candidate is a merge of the symbol at that index with the next one. Other merges may have overtaken it.
type candidate struct {
	rank int32
	at   int
}

func (c candidate) before(d candidate) bool {
	return c.rank < d.rank || c.rank == d.rank && c.at < d.at
}

// maxPooledSymbols keeps the memory of one huge word from staying in the pool.
const maxPooledSymbols = 1 << 12

var mergers = sync.Pool{New: func() any { return new(merger) }}

func (w *merger) merge(m *bpe, word string) []symbol {
	w.symbols = w.symbols[:0]
	for i := range len(word) {
		w.symbols = append(w.symbols, symbol{m.bytes[word[i]], i - 1, i + 1})
	}
	for i := range len(word) {
		w.propose(m, i)
	}
	for len(w.heap) > 0 {
		c := w.pop()
		if w.pairAt(c.at) != m.merges[c.rank].pair {
			continue
		}
		left := &w.symbols[c.at]
		right := &w.symbols[left.next]
		left.id = m.merges[c.rank].result
		left.next = right.next
		right.id = absorbed
		if left.next < len(word) {
			w.symbols[left.next].prev = c.at
		}
		w.propose(m, left.prev)
		w.propose(m, c.at)
	}
	return w.symbols
}

// pairAt returns the ids of symbol i and the next one, or a pair that no merge has.
func (w *merger) pairAt(i int) pair {
	if i < 0 || w.symbols[i].next == len(w.symbols) {
		return pair{absorbed, absorbed}
	}
	return pair{w.symbols[i].id, w.symbols[w.symbols[i].next].id}
}

// propose pushes the merge at i, if there is one. container/heap would allocate for each.
func (w *merger) propose(m *bpe, i int) {
	rank, ok := m.ranks[w.pairAt(i)]
	if !ok {
		return
	}
	h := append(w.heap, candidate{rank, i})
	for child := len(h) - 1; child > 0 && h[child].before(h[(child-1)/2]); child = (child - 1) / 2 {
		h[child], h[(child-1)/2] = h[(child-1)/2], h[child]
	}
	w.heap = h
}

func (w *merger) pop() candidate {
	top, h := w.heap[0], w.heap[:len(w.heap)-1]
	w.heap[0] = w.heap[len(h)]
	for parent, child := 0, 1; child < len(h); parent, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(h[parent]) {
			break
		}
		h[parent], h[child] = h[child], h[parent]
	}
	w.heap = h
	return top
}
