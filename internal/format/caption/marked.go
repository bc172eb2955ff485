package caption

import (
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Marked returns the words of the record's text that the captions' own markup stresses. Bold that covers all of several
// cues is the file's style, and a colour that fills a long cue is a speaker's, so neither is a mark.
func (t *Track) Marked(content string) []text.Span {
	const longCue = 4 // words
	words := t.Words()
	spans := make([]text.Span, len(words))
	for i, w := range words {
		spans[i] = w.At
	}
	styles := make([]splice.Style, len(words))
	for _, r := range t.Ranges(spans) {
		if r.Style != (splice.Style{}) {
			styles[r.Mark] = r.Style
		}
	}
	isLight := func(s splice.Style) bool { return !s.Stressed }
	boldMarks := len(t.Cues) == 1 || slices.ContainsFunc(styles, isLight)
	plainColors := map[string]bool{"": true}
	length := 0 // of the run of one colour with which the cue starts; negative after another colour
	for i, w := range words {
		switch {
		case i == 0 || w.Cue != words[i-1].Cue:
			length = 1
		case length > 0 && styles[i].Color == styles[i-1].Color:
			length++
		default:
			length = -1
		}
		if endsCue := i+1 == len(words) || words[i+1].Cue != w.Cue; endsCue && length >= longCue {
			plainColors[styles[i].Color] = true
		}
	}

	var marks []text.Span
	spans = text.Words(content)
	for _, r := range t.Ranges(spans) {
		if r.Style.Stressed && boldMarks || !plainColors[r.Style.Color] {
			marks = append(marks, spans[r.Mark])
		}
	}
	slices.SortFunc(marks, func(a, b text.Span) int { return a.Start - b.Start })
	return marks
}

// starred leaves alone the asterisks inside a word, which hide its letters.
var starred = format.LazyRegexp(`\B\*\*([^*\s][^*\r\n]*)\*\*\B`)

// StarsAsBold turns marks `like **this**` in a file of SRT or WebVTT into tags, if it is read for its marks.
func StarsAsBold(original string, opts format.ReadOptions) string {
	if !opts.Labels || opts.Marks != format.Words {
		return original
	}
	return starred().ReplaceAllString(original, "<b>$1</b>")
}
