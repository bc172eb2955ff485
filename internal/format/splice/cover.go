package splice

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// cover is what a second syntax, such as a template language, makes of a byte that the format itself takes for prose.
type cover uint8

const (
	uncovered cover = iota
	locked
	hidden
)

// Lock makes any prose that is later added from a part of the original locked.
func (b *Builder) Lock(at text.Span) { b.cover(at, locked) }

// Hide keeps a part of the original out of the prose, whatever is later added from it. It parts the words around it.
func (b *Builder) Hide(at text.Span) { b.cover(at, hidden) }

// IsHidden reports whether Hide has covered an offset of the original.
func (b *Builder) IsHidden(offset int) bool { return b.coverAt(offset) == hidden }

func (b *Builder) cover(at text.Span, c cover) {
	if b.covers == nil {
		b.covers = make([]cover, len(b.original))
	}
	for i := at.Start; i < at.End; i++ {
		b.covers[i] = max(b.covers[i], c)
	}
}

func (b *Builder) coverAt(offset int) cover {
	if offset >= len(b.covers) {
		return uncovered
	}
	return b.covers[offset]
}

// omission says what was left out since the last piece.
type omission uint8

const (
	nothing      omission = iota
	partOfWord            // as struck letters may be
	betweenWords          // as a tag of a template is
)

// Omit notes that something which is not prose stands here, so that "was ~~this~~." leaves no space before its stop.
func (b *Builder) Omit() { b.omitted = max(b.omitted, partOfWord) }

// gapBefore returns the white space that is due before the next piece.
func (b *Builder) gapBefore(next string) gap {
	switch {
	case b.omitted != nothing && b.pending == wordGap && strings.Trim(next, ".,;:!?)") == "":
		return noGap
	case b.omitted == betweenWords && b.pending == noGap:
		last, _ := utf8.DecodeLastRuneInString(b.prose.String())
		first, _ := utf8.DecodeRuneInString(next)
		if isAlphanumeric(first) && (isAlphanumeric(last) || strings.ContainsRune(".,;:!?", last)) {
			return wordGap
		}
	}
	return b.pending
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
