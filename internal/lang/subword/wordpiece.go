package subword

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// wordPiece is BERT's tokenizer: normalise, split at spaces and around punctuation, then cover each word with the
// longest pieces from the left.
type wordPiece struct {
	wordPieceSettings
	tokens  []string // by id; "" where an id is unused
	heads   *index   // pieces that may start a word
	tails   *index   // pieces that may continue one, without the prefix
	longest int      // bytes of the longest token
	unknown int32
}

type wordPieceSettings struct {
	clean, splitIdeographs, stripAccents, lowercase bool

	prefix   string // marks the pieces that continue a word: "##"
	maxChars int    // a longer word is unknown
}

// maxWordChars bounds maxChars. BERT's is 100.
const maxWordChars = 1 << 16

func newWordPiece(settings wordPieceSettings, tokens []string, unknown int32) *wordPiece {
	m := &wordPiece{
		wordPieceSettings: settings,
		tokens:            tokens,
		heads:             newIndex(tokens, ""),
		tails:             newIndex(tokens, settings.prefix),
		unknown:           unknown,
	}
	for _, token := range tokens {
		m.longest = max(m.longest, len(token))
	}
	return m
}

// word gathers normalised characters and where each came from. It holds at most maxChars+1 of them.
type word struct {
	text  []byte
	chars []char
	nfd   []byte // scratch
}

type char struct {
	at         int // in word.text
	start, end int // in the caller's text
}

var words = sync.Pool{New: func() any { return new(word) }}

func (m *wordPiece) appendPart(dst []Piece, s string, start int) ([]Piece, int) {
	return m.append(dst, s[start:]), start
}

func (m *wordPiece) append(dst []Piece, s string) []Piece {
	w := words.Get().(*word)
	ascii := asciiClasses()
	for start := 0; start < len(s); {
		r, end := rune(s[start]), start+1
		var c class
		if r < utf8.RuneSelf {
			c = ascii[r]
		} else {
			var size int
			r, size = utf8.DecodeRuneInString(s[start:])
			c, end = classOf(r), start+size
		}
		switch {
		case c&control != 0 && (m.clean || r == utf8.RuneError && end == start+1):
		case c&ideograph != 0 && m.splitIdeographs:
			dst = m.flush(dst, w)
			dst = m.decompose(dst, w, r, c, start, end)
			dst = m.flush(dst, w)
		case c&decomposes != 0:
			dst = m.decompose(dst, w, r, c, start, end)
		default:
			dst = m.feed(dst, w, r, c, start, end)
		}
		start = end
	}
	dst = m.flush(dst, w)
	words.Put(w)
	return dst
}

// decompose feeds r to the word, in its NFD parts if accents are to be stripped.
func (m *wordPiece) decompose(dst []Piece, w *word, r rune, c class, start, end int) []Piece {
	if c&decomposes == 0 || !m.stripAccents {
		return m.feed(dst, w, r, c, start, end)
	}
	w.nfd = appendNFD(w.nfd[:0], r)
	for _, part := range string(w.nfd) {
		dst = m.feed(dst, w, part, classOf(part), start, end)
	}
	return dst
}

// appendNFD adds the canonical decomposition of r, which must have one.
func appendNFD(dst []byte, r rune) []byte {
	// Hangul syllables decompose by formula (The Unicode Standard, section 3.12), so no table has them.
	const syllables, leads, vowels, trails = 0xAC00, 19, 21, 28
	if i := r - syllables; 0 <= i && i < leads*vowels*trails {
		dst = utf8.AppendRune(dst, 0x1100+i/(vowels*trails))
		dst = utf8.AppendRune(dst, 0x1161+i/trails%vowels)
		if i%trails != 0 {
			dst = utf8.AppendRune(dst, 0x11A7+i%trails)
		}
		return dst
	}
	encoded := utf8.AppendRune(dst, r)[len(dst):]
	return append(dst, norm.NFD.Properties(encoded).Decomposition()...)
}

// feed adds r to the word, or ends the word and adds its pieces to dst.
func (m *wordPiece) feed(dst []Piece, w *word, r rune, c class, start, end int) []Piece {
	switch {
	case c&space != 0:
		dst = m.flush(dst, w)
	case c&punctuation != 0:
		dst = m.flush(dst, w)
		w.add(r, start, end, m.maxChars)
		dst = m.flush(dst, w)
	case c&accent != 0 && m.stripAccents:
	case !m.lowercase:
		w.add(r, start, end, m.maxChars)
	default:
		w.add(unicode.ToLower(r), start, end, m.maxChars)
		if r == 'İ' { // the one letter whose lower case is two characters
			w.add('\u0307', start, end, m.maxChars)
		}
	}
	return dst
}

func (w *word) add(r rune, start, end, limit int) {
	if len(w.chars) > limit {
		w.chars[limit].end = end // the word is unknown already, so only its extent matters
		return
	}
	w.chars = append(w.chars, char{len(w.text), start, end})
	w.text = utf8.AppendRune(w.text, r)
}

// flush adds the word's pieces to dst and empties the word.
func (m *wordPiece) flush(dst []Piece, w *word) []Piece {
	text, chars := w.text, w.chars
	w.text, w.chars = text[:0], chars[:0]
	vocabulary, before := m.heads, len(dst)
	for rest := chars; len(rest) > 0; vocabulary = m.tails {
		id, n := m.longestPiece(vocabulary, text, rest)
		if n == 0 || len(chars) > m.maxChars {
			return append(dst[:before], Piece{m.unknown, chars[0].start, chars[len(chars)-1].end})
		}
		dst = append(dst, Piece{id, rest[0].start, rest[n-1].end})
		rest = rest[n:]
	}
	return dst
}

// longestPiece finds the piece that covers most of rest, the word's last characters. n counts those covered.
func (m *wordPiece) longestPiece(vocabulary *index, text []byte, rest []char) (id int32, n int) {
	for n = min(len(rest), m.longest); n > 0; n-- {
		end := len(text)
		if n < len(rest) {
			end = rest[n].at
		}
		if id, ok := vocabulary.find(text[rest[0].at:end]); ok {
			return id, n
		}
	}
	return 0, 0
}
