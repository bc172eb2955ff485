package text

import (
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Cleaned is a text as the models read it, with the way back to the text that it was made from.
type Cleaned struct {
	Text  string
	edits []edit // in order; between them the two texts are the same
}

// edit is one change: its span in the original text and in the cleaned one, where it may be empty.
type edit [2]Span

const (
	original = iota
	cleaned
)

// Clean undoes what typesetting and file formats do to a text. It
//
//   - expands ligatures and full-width forms, and composes accents (NFC);
//   - drops soft hyphens, zero-width and control characters, and turns invalid bytes into U+FFFD;
//   - reads UTF-8 that was once taken for Windows-1252, as in "donâ€™t", as it was meant;
//   - makes curly quotes and unusual hyphens plain;
//   - makes each run of white space one space, and drops those at the two ends;
//   - joins a word that is hyphenated at a line break, keeping the hyphen if it seems to be the word's own.
//
// It allocates nothing if nothing changes.
func Clean(s string) Cleaned {
	c := cleaner{source: s}
	inWord := false // the last grapheme kept is one that a hyphen can follow
	for i := 0; i < len(s); {
		if end := plainASCIIEnd(s, i); end > i {
			i = end
			inWord = s[i-1] != ' '
		}
		g := graphemeAt(s, i)
		end := g.end
		if resume := brokenWordResumes(s, g); resume > 0 && inWord {
			end = resume
			if g.base != softHyphen && keepsHyphen(s[:i], s[end:]) {
				c.replace(i, g.end, "-")
				i = g.end
			}
			c.replace(i, end, "")
		} else if g.class == invisible {
			end = skip(s, i, invisible)
			c.replace(i, end, "")
		} else if g.class == space {
			end, _ = gapAt(s, i)
			if end == len(s) || len(c.out) == 0 && c.copied == i {
				c.replace(i, end, "")
			} else {
				c.replace(i, end, " ")
			}
			inWord = false
		} else {
			if g.class != emoji || !utf8.ValidString(s[i:end]) {
				c.replace(i, end, plain(s[i:end]))
			}
			inWord = !isHyphen(g.base)
		}
		i = end
	}
	if c.edits == nil {
		return Cleaned{Text: s}
	}
	return Cleaned{Text: string(append(c.out, s[c.copied:]...)), edits: c.edits}
}

// plainASCIIEnd skips printable ASCII with single spaces between, which is most text and stays as it is.
func plainASCIIEnd(s string, i int) int {
	for i+1 < len(s) && isPrintable(s[i]) && s[i] != '-' && s[i+1] < utf8.RuneSelf {
		i++
		if s[i] == ' ' && isPrintable(byteAt(s, i+1)) {
			i++
		}
	}
	return i
}

// Tidy returns a slice of a text in a form fit for display: on one line, with broken words joined. See [Clean].
func Tidy(s string) string { return Clean(s).Text }

// Original returns the span of the original text that a span of c.Text was made from. Half a ligature gives all of it.
func (c Cleaned) Original(p Span) Span { return c.project(p, cleaned, original) }

// FromOriginal returns the span of c.Text that a span of the original text became. It is empty if all was dropped.
func (c Cleaned) FromOriginal(p Span) Span { return c.project(p, original, cleaned) }

func (c Cleaned) project(p Span, from, to int) Span {
	q := p
	// What was dropped just outside the span stays outside it.
	if n := sort.Search(len(c.edits), func(i int) bool { return c.edits[i][from].Start > p.Start }); n > 0 {
		if e := c.edits[n-1]; p.Start < e[from].End {
			q.Start = e[to].Start
		} else {
			q.Start += e[to].End - e[from].End
		}
	}
	if n := sort.Search(len(c.edits), func(i int) bool { return c.edits[i][from].Start >= p.End }); n > 0 {
		e := c.edits[n-1]
		q.End = e[to].End + max(0, p.End-e[from].End)
	}
	if p.Start == p.End || q.End < q.Start {
		q.End = q.Start
	}
	return q
}

// cleaner builds a cleaned text. It copies nothing until there is a change to make.
type cleaner struct {
	source string
	out    []byte // what source[:copied] became
	copied int
	edits  []edit
}

func (c *cleaner) replace(start, end int, with string) {
	if c.source[start:end] == with {
		return
	}
	if c.out == nil {
		c.out = make([]byte, 0, len(c.source))
	}
	c.out = append(c.out, c.source[c.copied:start]...)
	c.edits = append(c.edits, edit{{start, end}, {len(c.out), len(c.out) + len(with)}})
	c.out = append(c.out, with...)
	c.copied = end
}

func isPrintable(b byte) bool { return ' ' < b && b < 0x7f }

// plain returns the cleaned form of one visible grapheme.
func plain(g string) string {
	if len(g) == 1 && g[0] < utf8.RuneSelf {
		return g
	}
	if meant, size := mojibake(g); size > 0 {
		g = meant
	}
	g = strings.Map(plainRune, g)
	if r, _ := utf8.DecodeRuneInString(g); isPresentationForm(r) {
		return norm.NFKC.String(g)
	}
	return norm.NFC.String(g)
}

// isPresentationForm picks out ligatures, full-width forms and mathematical alphabets. The rest of NFKC would lose
// meaning: it makes 10² into 102.
func isPresentationForm(r rune) bool {
	return 'ﬀ' <= r && r <= 'ﬆ' || r == 'Ĳ' || r == 'ĳ' || '！' <= r && r <= '～' || '𝐀' <= r && r <= '𝟿'
}

func plainRune(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', 'ʼ':
		return '\''
	case '“', '”', '„', '‟':
		return '"'
	case '\u2010', '\u2011', '\u2012', '\ufe63':
		return '-'
	}
	if c := runeClass(r); c == invisible || c == space {
		return -1
	}
	return r
}
