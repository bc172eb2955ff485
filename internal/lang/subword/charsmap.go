package subword

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// charsMap is SentencePiece's normaliser: a table of replacements, which is mostly NFKC. The zero value changes
// nothing.
type charsMap struct {
	data         string   // as tokenizer.json has it: the size of the trie in bytes, the trie, and the replacements
	trie         []uint32 // a double array in the form of darts-clone, whose values are places in replacements
	replacements string   // each ends with a zero byte
}

func newCharsMap(data string) (m charsMap, ok bool) {
	if data == "" {
		return m, true
	}
	bytes := []byte(data)
	if len(bytes) < 4 {
		return m, false
	}
	size := uint64(binary.LittleEndian.Uint32(bytes))
	if size < 4 || size > uint64(len(bytes)-4) {
		return m, false
	}
	m = charsMap{data: data, trie: make([]uint32, size/4), replacements: data[4+size:]}
	_, err := binary.Decode(bytes[4:], binary.LittleEndian, m.trie)
	return m, err == nil
}

// find returns the replacement of the shortest key that s starts with.
func (m charsMap) find(s string) (replacement string, ok bool) {
	const leafBit, valueBit = 1 << 8, 1 << 31
	unit := func(node uint32) uint32 {
		if int(node) >= len(m.trie) {
			return valueBit // which matches no byte
		}
		return m.trie[node]
	}
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }

	node := offset(unit(0))
	for i := range len(s) {
		node ^= uint32(s[i])
		u := unit(node)
		if s[i] == 0 || u&(valueBit|0xFF) != uint32(s[i]) {
			break
		}
		node ^= offset(u)
		if u&leafBit != 0 {
			at := min(int(unit(node)&^valueBit), len(m.replacements))
			replacement, _, _ = strings.Cut(m.replacements[at:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// aligned is a character of a normalised text, and the bytes of the caller's text that it stands for.
type aligned struct {
	r          rune
	start, end int
}

// edit is a character of a normalised text, and how many of the original's characters it uses up.
type edit struct {
	r    rune
	uses int
}

// normalize appends the characters of the normalised s.
func (m charsMap) normalize(dst []aligned, s string) []aligned {
	edits := make([]edit, 0, 64)
	for rest := s; rest != ""; {
		var grapheme string
		grapheme, rest, _, _ = uniseg.FirstGraphemeClusterInString(rest, -1)
		edits = m.replaceGrapheme(edits, grapheme)
	}
	return align(dst, edits, s)
}

// replaceGrapheme looks a short grapheme up whole, and else each of its characters.
func (m charsMap) replaceGrapheme(edits []edit, grapheme string) []edit {
	const longestWhole = 5 // bytes
	if replacement, ok := m.find(grapheme); ok && len(grapheme) <= longestWhole {
		return replace(edits, utf8.RuneCountInString(grapheme), replacement)
	}
	for _, r := range grapheme {
		if replacement, ok := m.find(string(r)); ok {
			edits = replace(edits, 1, replacement)
		} else {
			edits = append(edits, edit{r, 1})
		}
	}
	return edits
}

// replace puts the replacement in place of that many characters, one for one. Any that are left over go with the last
// character so far.
func replace(edits []edit, characters int, replacement string) []edit {
	for _, r := range replacement {
		uses := min(characters, 1)
		edits = append(edits, edit{r, uses})
		characters -= uses
	}
	if len(edits) > 0 {
		edits[len(edits)-1].uses += characters
	}
	return edits
}

// align gives each edit the place of the first character of s that it uses up, or else of the last that was used.
func align(dst []aligned, edits []edit, s string) []aligned {
	start, end := 0, 0 // of the last character that was used up
	advance := func() {
		_, size := utf8.DecodeRuneInString(s[end:])
		start, end = end, end+size
	}
	for _, e := range edits {
		if e.uses > 0 {
			advance()
		}
		dst = append(dst, aligned{e.r, start, end})
		for range e.uses - 1 {
			advance()
		}
	}
	return dst
}
