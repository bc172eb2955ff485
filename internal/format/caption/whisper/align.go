package whisper

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/unspaced"
	"github.com/salient/salient/text"
)

const (
	// longestSkip is how many bytes of a text a list of words may leave out at a stretch.
	longestSkip = 400
	// drift is how far a word's time may lie outside its segment's.
	drift = time.Second
)

// aligner finds words, in order, in a text that may differ from them in case and punctuation, and in a word or two.
type aligner struct {
	text string
	done int
}

// find moves past the first of the words, and returns where it stands. It passes over other words only where the
// second follows too, as a common word would otherwise be found far ahead.
func (a *aligner) find(words []item) (text.Span, bool) {
	if at, found := match(a.text, a.done, words[0].text); found {
		a.done = at.End
		return at, true
	}
	for i, c := range []byte(lookahead(a.text, a.done)) {
		if c != ' ' {
			continue
		}
		at, found := match(a.text, a.done+i, words[0].text)
		if found && len(words) > 1 {
			_, found = match(a.text, at.End, words[1].text)
		}
		if found {
			a.done = at.End
			return at, true
		}
	}
	return text.Span{Start: a.done, End: a.done}, false
}

// match returns where a word stands, if its letters and digits are the next in s from an offset on. Signs alone are
// always found, if only as an empty span.
func match(s string, from int, word string) (text.Span, bool) {
	word = strings.TrimSpace(word)
	start := from + max(0, strings.IndexFunc(lookahead(s, from), func(r rune) bool { return r != ' ' }))
	if word != "" && strings.HasPrefix(s[start:], word) {
		return text.Span{Start: start, End: start + len(word)}, true
	}
	at := text.Span{Start: from, End: from}
	for _, want := range word {
		if !isAlphanumeric(want) {
			continue
		}
		skipped := strings.IndexFunc(lookahead(s, at.End), isAlphanumeric)
		if skipped < 0 {
			return at, false
		}
		got, size := utf8.DecodeRuneInString(s[at.End+skipped:])
		if unicode.ToLower(got) != unicode.ToLower(want) {
			return at, false
		}
		if at.Start == at.End {
			at.Start += skipped
		}
		at.End += skipped + size
	}
	return at, true
}

// lookahead bounds every search, to keep time linear.
func lookahead(s string, from int) string { return s[from:min(len(s), from+longestSkip)] }

// assignWords gives the words that OpenAI's API lists apart to their segments. Near the end of a segment the text
// decides, since the times of the two lists disagree.
func assignWords(words, segments []item) {
	if slices.ContainsFunc(segments, item.listsWords) {
		return
	}
	for i := range len(segments) - 1 {
		a := aligner{text: segments[i].text}
		end := segments[i+1].start
		n := 0
		for n < len(words) {
			_, found := a.find(words[n:])
			start := words[n].start
			hasTextLeft := strings.ContainsFunc(lookahead(a.text, a.done), isAlphanumeric)
			hasRoom := hasTextLeft && (end == caption.Unknown || start < end)
			isEarly := start != caption.Unknown && start < end-drift
			if !found && !hasRoom && !isEarly {
				break
			}
			n++
		}
		segments[i].words, words = words[:n], words[n:]
	}
	segments[len(segments)-1].words = words
}

// transcribe joins the texts of the segments, and notes where each segment and word lies in the result.
func transcribe(segments []item) string {
	var all strings.Builder
	for i := range segments {
		s := &segments[i]
		// The segment's own text comes first, because some lists of words have no punctuation.
		content := s.text
		if !place(s.words, content, all.Len()) {
			content = joinWords(s.words)
			place(s.words, content, all.Len())
		}
		s.at = text.Span{Start: all.Len(), End: all.Len() + len(content)}
		all.WriteString(content + "\n")
	}
	return all.String()
}

// place finds the words in a text that starts at an offset, and reports whether most are there. One that is not, as
// "forty" where the text has "40", takes what stands between its neighbours.
func place(words []item, content string, offset int) bool {
	a := aligner{text: content}
	var hits, misses int
	missing := -1 // the first word since the last that was found
	fill := func(end int) {
		if missing >= 0 {
			gap := text.Span{Start: words[missing].at.Start, End: end}
			endsPunctuation := func(r rune) bool { return r == ' ' || isAlphanumeric(r) }
			gap.Start += max(0, strings.IndexFunc(gap.In(content), endsPunctuation))
			words[missing].at = splice.Trim(content, gap)
		}
		missing = -1
	}
	for i := range words {
		at, found := a.find(words[i:])
		words[i].at = at
		switch {
		case !found:
			misses++
			if missing < 0 {
				missing = i
			}
		case at.Start < at.End:
			hits++
			fill(at.Start)
		}
	}
	fill(len(content))
	for i := range words {
		words[i].at.Start += offset
		words[i].at.End += offset
	}
	return hits >= misses && (len(words) == 0 || strings.TrimSpace(content) != "")
}

// joinWords adds spaces unless the words bring their own, as Whisper's do, or their script has none.
func joinWords(words []item) string {
	areSpaced := slices.ContainsFunc(words, func(w item) bool { return strings.HasPrefix(w.text, " ") })
	var joined strings.Builder
	for i, w := range words {
		isClosingMark := strings.TrimFunc(w.text, isClosing) == ""
		if i > 0 && !areSpaced && !isClosingMark && !unspaced.Between(joined.String(), w.text) {
			joined.WriteByte(' ')
		}
		joined.WriteString(w.text)
	}
	return joined.String()
}
