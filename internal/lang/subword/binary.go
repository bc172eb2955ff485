package subword

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

const (
	binaryVersion = 1

	kindWordPiece = 0
	kindBPE       = 1
	kindUnigram   = 2
)

var errDamaged = errors.New("the tokenizer's data is damaged or cut off")

// MarshalBinary returns the compact form that model files hold. Numbers are unsigned varints, a string is its length
// and its bytes, and flags are the bits of one number, lowest first.
//
//	version (1), size, first, last, unknown, kind
//	kind 0, WordPiece: flags (clean, split ideographs, strip accents, lower case), the longest word in characters,
//	                   the prefix of continuing pieces, then size strings: the tokens by id
//	kind 1, BPE:       flags (add a space, trim offsets, keep the first space), the ids of the 256 bytes,
//	                   the number of merges, then for each the left, right and resulting ids
//	kind 2, Unigram:   the normaliser's table as a string, the number of tokens, then for each by id the token and
//	                   its score, as a float of eight little-endian bytes
//	CRC-32 (IEEE) of all the above, in four little-endian bytes
func (t *Tokenizer) MarshalBinary() ([]byte, error) {
	var w writer
	w.number(binaryVersion)
	w.number(t.size)
	w.ids(t.first, t.last, t.unknown)
	t.model.marshal(&w)
	return binary.LittleEndian.AppendUint32(w, crc32.ChecksumIEEE(w)), nil
}

// Unmarshal reads what MarshalBinary wrote. It keeps no reference to data.
func Unmarshal(data []byte) (*Tokenizer, error) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errDamaged
	}
	r := reader{rest: string(data[:end])}
	if version := r.number(maxSize); version != binaryVersion && !r.failed {
		const message = "the tokenizer's data has version %d, and this program reads version %d; update the program"
		return nil, fmt.Errorf(message, version, binaryVersion)
	}
	t := &Tokenizer{size: r.number(maxSize)}
	r.size = t.size
	t.first = r.id()
	t.last = r.id()
	t.unknown = r.id()
	switch r.number(kindUnigram) {
	case kindWordPiece:
		t.model = readWordPiece(&r, t.unknown)
	case kindBPE:
		t.model = readBPE(&r)
	case kindUnigram:
		t.model = readSentencePiece(&r, t.unknown)
	}
	if r.failed || r.rest != "" {
		return nil, errDamaged
	}
	return t, nil
}

func (m *wordPiece) marshal(w *writer) {
	w.number(kindWordPiece)
	w.flags(m.clean, m.splitIdeographs, m.stripAccents, m.lowercase)
	w.number(m.maxChars)
	w.string(m.prefix)
	for _, token := range m.tokens {
		w.string(token)
	}
}

func readWordPiece(r *reader, unknown int32) model {
	var s wordPieceSettings
	r.flags(&s.clean, &s.splitIdeographs, &s.stripAccents, &s.lowercase)
	s.maxChars = r.number(maxWordChars)
	s.prefix = r.string()
	tokens := make([]string, r.fit(r.size, 1))
	for id := range tokens {
		tokens[id] = r.string()
	}
	return newWordPiece(s, tokens, unknown)
}

func (m *bpe) marshal(w *writer) {
	w.number(kindBPE)
	w.flags(m.addSpace, m.trim, m.keepFirstSpace)
	w.ids(m.bytes[:]...)
	w.number(len(m.merges))
	for _, merge := range m.merges {
		w.ids(merge.left, merge.right, merge.result)
	}
}

func readBPE(r *reader) model {
	var s bpeSettings
	r.flags(&s.addSpace, &s.trim, &s.keepFirstSpace)
	var bytes [256]int32
	for b := range bytes {
		bytes[b] = r.id()
	}
	merges := make([]merge, r.fit(r.number(len(r.rest)), 3))
	for rank := range merges {
		merges[rank] = merge{pair{r.id(), r.id()}, r.id()}
	}
	return newBPE(s, bytes, merges)
}

func (t sentencePiece) marshal(w *writer) {
	w.number(kindUnigram)
	w.string(t.normalizer.data)
	w.number(len(t.model.tokens))
	for id, token := range t.model.tokens {
		w.string(token)
		*w = binary.LittleEndian.AppendUint64(*w, math.Float64bits(t.model.scores[id]))
	}
}

func readSentencePiece(r *reader, unknown int32) model {
	normalizer, ok := newCharsMap(r.string())
	if !ok {
		r.fail()
	}
	tokens := make([]string, r.fit(r.number(r.size), 9))
	scores := make([]float64, len(tokens))
	for id := range tokens {
		tokens[id], scores[id] = r.string(), r.float()
	}
	return sentencePiece{normalizer, newUnigram(tokens, scores, unknown)}
}

type writer []byte

func (w *writer) number(n int) {
	*w = binary.AppendUvarint(*w, uint64(n))
}

func (w *writer) ids(ids ...int32) {
	for _, id := range ids {
		w.number(int(id))
	}
}

func (w *writer) string(s string) {
	w.number(len(s))
	*w = append(*w, s...)
}

func (w *writer) flags(flags ...bool) {
	bits := 0
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	w.number(bits)
}

// reader returns zero values once it has failed, so that only the end needs a check.
type reader struct {
	rest   string // the tokens are slices of it
	size   int    // ids are below it
	failed bool
}

func (r *reader) fail() int {
	r.rest, r.failed = "", true
	return 0
}

func (r *reader) number(most int) int {
	n, width := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	if width <= 0 || most < 0 || n > uint64(most) {
		return r.fail()
	}
	r.rest = r.rest[width:]
	return int(n)
}

// fit returns count if that many items, each of at least so many bytes, can still follow.
func (r *reader) fit(count, bytes int) int {
	if count > len(r.rest)/bytes {
		return r.fail()
	}
	return count
}

func (r *reader) id() int32 {
	return int32(r.number(r.size - 1))
}

func (r *reader) string() string {
	n := r.fit(r.number(len(r.rest)), 1)
	s := r.rest[:n]
	r.rest = r.rest[n:]
	return s
}

func (r *reader) float() float64 {
	if r.fit(8, 1) == 0 {
		return 0
	}
	bits := binary.LittleEndian.Uint64([]byte(r.rest[:8]))
	r.rest = r.rest[8:]
	return math.Float64frombits(bits)
}

func (r *reader) flags(flags ...*bool) {
	bits := r.number(1<<len(flags) - 1)
	for i, flag := range flags {
		*flag = bits>>i&1 != 0
	}
}
