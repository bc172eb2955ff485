// Package unspaced helps the formats with text that is written without spaces between its words, as Chinese, Japanese
// and Thai are. There, a stretch between spaces is a clause or more, and too much for one line or one mark.
package unspaced

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

var scripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// Is reports whether a character belongs to such a script, or is the wide punctuation of one.
func Is(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.In(r, scripts...) || strings.ContainsRune("ーｰ。、，；：！？（）「」『』《》", r))
}

// In reports whether a text has any such character.
func In(s string) bool { return strings.ContainsFunc(s, Is) }

// Between reports whether two words would be written without a space between them.
func Between(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return Is(last) || Is(first)
}

// neverFirst holds the letters that start no line: small kana, and the signs that lengthen or repeat a sound.
const neverFirst = "ぁぃぅぇぉっゃゅょァィゥェォッャュョー々ๆ"

// Cut cuts a stretch without spaces where a line may break: between its words, each of which keeps its punctuation. A
// stretch in any other script stays whole.
func Cut(stretch string) []string {
	if !In(stretch) {
		return []string{stretch}
	}
	isOpening := func(r rune) bool { return unicode.In(r, unicode.Ps, unicode.Pi) }
	words := text.Words(stretch)
	var pieces []string
	start := 0
	for i := 1; i < len(words); i++ {
		before, next := words[i-1], words[i]
		gap := stretch[before.End:next.Start]
		isBoundary := Between(before.In(stretch), next.In(stretch)) || In(gap)
		if !isBoundary || strings.IndexAny(next.In(stretch), neverFirst) == 0 {
			continue
		}
		end := before.End + len(strings.TrimRightFunc(gap, isOpening))
		pieces = append(pieces, stretch[start:end])
		start = end
	}
	return append(pieces, stretch[start:])
}

// Spans is Cut for a span of a text.
func Spans(s string, stretch text.Span) []text.Span {
	var spans []text.Span
	start := stretch.Start
	for _, piece := range Cut(stretch.In(s)) {
		spans = append(spans, text.Span{Start: start, End: start + len(piece)})
		start += len(piece)
	}
	return spans
}

// CountWords counts what stands between the spaces of a text, and the words of such a script one by one.
func CountWords(s string) (count int) {
	for field := range strings.FieldsSeq(s) {
		count += len(Cut(field))
	}
	return count
}

// IsParticle reports whether a word is likely to be a Japanese particle or ending, which leans on the word before.
func IsParticle(word string) bool {
	word = strings.TrimRightFunc(word, unicode.IsPunct)
	isOther := func(r rune) bool { return !unicode.Is(unicode.Hiragana, r) }
	return word != "" && utf8.RuneCountInString(word) <= 2 && !strings.ContainsFunc(word, isOther)
}
