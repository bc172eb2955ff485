package whisper

import (
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Marked returns the words of the record's text that "emphasized" or "emphasized_words" names.
func (s source) Marked(content string) []text.Span {
	found := locate(format.Stress(content, nil), s.Track)
	var marks []text.Span
	for _, segment := range s.segments {
		for _, it := range append([]item{segment}, segment.words...) {
			for _, w := range it.stressed(found.in(it.at)) {
				marks = append(marks, w.Span)
			}
		}
	}
	slices.SortFunc(marks, func(a, b text.Span) int { return a.Start - b.Start })
	return marks
}

// stressed returns those of an item's words that its fields stress. A listed word counts where it next stands.
func (it item) stressed(words []text.Word) []text.Word {
	if !it.is('{') {
		return nil
	}
	members := it.members()
	flag, listed := members.get("emphasized").raw, members.get("emphasized_words").members()
	switch {
	case flag == "false":
		return nil
	case flag == "true" && len(listed) == 0:
		return words
	}
	var stressed []text.Word
	for _, name := range listed {
		if i := slices.IndexFunc(words, func(w text.Word) bool { return w.Text == name.text() }); i >= 0 {
			stressed = append(stressed, words[i])
			words = words[i+1:]
		}
	}
	return stressed
}
