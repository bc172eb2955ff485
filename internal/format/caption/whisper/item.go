package whisper

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/text"
)

// item is a segment or a word. It has no value if the file has no object of its own for it.
type item struct {
	value
	text       string
	start, end time.Duration
	clock      clock // that gave those
	speaker    string
	words      []item    // of a segment
	at         text.Span // in the Track's original

	wasSegment bool // a word that the file lists as a segment
	isRunOn    bool // a segment that the file has not cut into sentences
}

func (it item) isOneWord() bool { return len(strings.Fields(it.text)) <= 1 }

func (it item) listsWords() bool { return len(it.words) > 0 && it.words[0].raw != "" }

func readItem(v value, members object) item {
	it := item{value: v, start: caption.Unknown, end: caption.Unknown}
	it.text = caption.Printable(members.first(textNames...).text())
	it.speaker = members.first(speakerNames...).text()
	i := slices.IndexFunc(clocks, func(c clock) bool { return members.first(c.start, c.end).raw != "" })
	if i < 0 {
		return it
	}
	it.clock = clocks[i]
	read := func(name string) time.Duration {
		return members.first(name).duration(cmp.Or(it.clock.unit, time.Second))
	}
	it.start, it.end = read(it.clock.start), read(it.clock.end)
	if length := read(it.clock.length); it.end == caption.Unknown && min(it.start, length) != caption.Unknown {
		it.end = it.start + length
	} else {
		it.clock.lingers = false
	}
	return it
}

func readWords(list []value) []item {
	var words []item
	for _, v := range list {
		if members := v.members(); v.is('{') && len(members) > 0 {
			words = append(words, readItem(v, members))
		}
	}
	return words
}

// readSegment reports false for a value that has neither text nor a list of words.
func readSegment(v value) (item, bool) {
	members := v.members()
	segment := readItem(v, members)
	for _, path := range wordLists {
		if len(segment.words) == 0 {
			segment.words = readWords(members.all(path))
		}
	}
	for i := range segment.words {
		if w := &segment.words[i]; w.clock.relative && min(w.start, segment.start) != caption.Unknown {
			w.start += segment.start
		}
	}
	if len(segment.words) == 0 {
		segment.words = readTokens(members)
	}
	segment.isRunOn = segment.start == caption.Unknown
	hasContent := len(segment.words) > 0 || members.get("words").raw != "" || members.first(textNames...).raw != ""
	return segment, v.is('{') && hasContent
}

// readTokens returns the pieces that whisper.cpp times. They get no marks, and "[_BEG_]" and its like are not speech.
func readTokens(segment object) []item {
	isControl := func(token item) bool { return strings.HasPrefix(token.text, "[_") }
	tokens := slices.DeleteFunc(readWords(segment.all("tokens.*")), isControl)
	for i := range tokens {
		tokens[i].value = value{}
	}
	return tokens
}

// rescale turns milliseconds that were read as seconds into what they are. The names do not tell the two apart, but
// the pace does: nobody takes a minute over the average word or segment, and ten seconds over each of its letters.
func rescale(lists ...[]item) {
	var all []*item
	for _, list := range lists {
		for i := range list {
			all = append(all, &list[i])
			for j := range list[i].words {
				all = append(all, &list[i].words[j])
			}
		}
	}
	all = slices.DeleteFunc(all, func(it *item) bool { return it.clock.unit != 0 })
	var seconds, items, letters float64
	for _, it := range all {
		if it.start != caption.Unknown && it.end > it.start && it.text != "" {
			seconds += (it.end - it.start).Seconds()
			letters += float64(utf8.RuneCountInString(it.text))
			items++
		}
	}
	if seconds <= 60*items || seconds <= 10*letters {
		return
	}
	for _, it := range all {
		for _, t := range []*time.Duration{&it.start, &it.end} {
			if *t != caption.Unknown {
				*t /= 1000
			}
		}
	}
}

// endLingering ends each caption that would still show when the next starts.
func endLingering(segments []item) {
	next := caption.Unknown
	for i, s := range slices.Backward(segments) {
		if s.clock.lingers && next > s.start {
			segments[i].end = min(s.end, next)
		}
		if strings.TrimSpace(s.text+joinWords(s.words)) != "" {
			next = s.start
		}
	}
}

// joinPieces makes one segment of those that are single words, and otherwise of those that part a word between them.
func joinPieces(segments []item) []item {
	if slices.ContainsFunc(segments, item.listsWords) {
		return segments
	}
	allWords := areWords(segments)
	spaced := 0
	for _, s := range segments {
		if strings.HasPrefix(s.text, " ") {
			spaced++
		}
	}
	var joined []item
	bringOwnSpaces := 2*spaced >= len(segments)
	from := 0
	for i := range segments {
		if i+1 < len(segments) && (allWords || bringOwnSpaces && splitsWord(segments[i].text, segments[i+1].text)) {
			continue
		}
		if i == from {
			joined = append(joined, segments[i])
		} else {
			whole := item{start: caption.Unknown, end: caption.Unknown, words: segments[from : i+1], isRunOn: allWords}
			for j := range whole.words {
				whole.words[j].wasSegment = true
			}
			joined = append(joined, whole)
		}
		from = i + 1
	}
	return joined
}

// areWords reports whether segments are timed words or pieces of words. Their pace tells those from the sentences of
// a script without spaces.
func areWords(segments []item) bool {
	const slowest = 1500 * time.Millisecond // on average
	words := 0
	var total time.Duration
	for _, s := range segments {
		if s.start != caption.Unknown && s.isOneWord() {
			words++
			total += min(max(0, s.end-s.start), time.Minute)
		}
	}
	return 4*words >= 3*len(segments) && total <= time.Duration(words)*slowest
}

func splitsWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return isAlphanumeric(last) && (unicode.IsLower(first) || isClosing(first))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// isClosing reports whether a character belongs to the word before it.
func isClosing(r rune) bool { return strings.ContainsRune(".,;:!?%')’”…。、，！？", r) }
