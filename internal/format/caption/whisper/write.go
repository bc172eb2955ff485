package whisper

import (
	"encoding/json"
	"io"
	"math"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

func newWriter(w io.Writer, _ format.WriteOptions) (format.Writer, error) {
	return caption.Writer(func(rec format.Record, track *caption.Track) error {
		found := locate(rec.Words, track)
		if own, ok := rec.Source.(source); ok {
			_, err := w.Write(own.encoding.Encode(splice.Apply(own.file, own.edits(found))))
			return err
		}
		enc := json.NewEncoder(w)
		enc.SetEscapeHTML(false)
		return enc.Encode(convert(track, found))
	}), nil
}

// located is a document's words with their places in a Track's original.
type located struct {
	words  []text.Word
	ranges []splice.Range
}

func locate(words []text.Word, track *caption.Track) located {
	spans := make([]text.Span, len(words))
	for i, w := range words {
		spans[i] = w.Span
	}
	return located{words, track.Ranges(spans)}
}

// in returns the words that have a part in a span of the original.
func (l located) in(at text.Span) []text.Word {
	var words []text.Word
	first := sort.Search(len(l.ranges), func(i int) bool { return l.ranges[i].End > at.Start })
	for i := first; i < len(l.ranges); i++ {
		if !l.ranges[i].Overlaps(at) {
			break
		}
		if i == first || l.ranges[i].Mark != l.ranges[i-1].Mark {
			words = append(words, l.words[l.ranges[i].Mark])
		}
	}
	return words
}

// edits add "emphasis" and "emphasized" to each word, and "emphasized_words" to whatever holds words and lists none.
// The name "score" is taken: WhisperX keeps its confidence there.
func (s source) edits(found located) []splice.Edit {
	var edits []splice.Edit
	mark := func(it item, isWord, holdsWords bool) {
		members := it.members()
		if !it.is('{') || len(members) == 0 {
			return
		}
		score, stressed := 0.0, []string{}
		for _, w := range found.in(it.at) {
			score = max(score, w.Score)
			if w.Emphasized {
				stressed = append(stressed, w.Text)
			}
		}
		if isWord {
			edits = append(edits, it.set(members, "emphasis", string(format.Marshal(round(score)))))
			edits = append(edits, it.set(members, "emphasized", strconv.FormatBool(len(stressed) > 0)))
		}
		if holdsWords {
			edits = append(edits, it.set(members, "emphasized_words", string(format.Marshal(stressed))))
		}
	}
	var all []item
	for _, segment := range s.segments {
		for _, word := range segment.words {
			mark(word, true, word.wasSegment || !word.isOneWord())
		}
		all = append(all, segment.words...)
		if !segment.listsWords() {
			mark(segment, false, true)
		}
	}
	if len(s.duplicates) == len(all) {
		for i, duplicate := range s.duplicates {
			mark(item{value: duplicate, at: all[i].at}, true, false)
		}
	}
	return edits
}

type (
	transcript struct {
		Text     string    `json:"text"`
		Segments []segment `json:"segments"`
	}
	segment struct {
		ID      int     `json:"id"`
		Start   float64 `json:"start"`
		End     float64 `json:"end"`
		Speaker string  `json:"speaker,omitempty"`
		Text    string  `json:"text"`
		Words   []word  `json:"words"`
	}
	// word has times only where its cue gives them.
	word struct {
		Word       string   `json:"word"`
		Start      *float64 `json:"start,omitempty"`
		End        *float64 `json:"end,omitempty"`
		Emphasis   float64  `json:"emphasis"`
		Emphasized bool     `json:"emphasized"`
	}
)

// convert makes a segment of each cue. Its text starts with a space, as Whisper's does.
func convert(track *caption.Track, found located) transcript {
	out := transcript{Segments: []segment{}}
	var all strings.Builder
	said := track.Words()
	for i, cue := range track.WithoutRepeats() {
		s := segment{ID: i, Start: seconds(cue.Start), End: seconds(cue.End), Speaker: cue.Speaker(), Words: []word{}}
		s.Text = " " + strings.Join(strings.Fields(cue.Text()), " ")
		for _, w := range found.in(text.Span{Start: cue.Runs[0].At.Start, End: cue.Runs[len(cue.Runs)-1].At.End}) {
			entry := word{Word: w.Text, Emphasis: round(w.Score), Emphasized: w.Emphasized}
			for len(said) > 0 && said[0].At.End <= w.Start {
				said = said[1:]
			}
			if len(said) > 0 && said[0].At.Overlaps(w.Span) && len(cue.Stamps) > 0 {
				entry.Start, entry.End = new(seconds(said[0].Start)), new(seconds(said[0].End))
			}
			s.Words = append(s.Words, entry)
		}
		out.Segments = append(out.Segments, s)
		all.WriteString(s.Text)
	}
	out.Text = all.String()
	return out
}

func seconds(t time.Duration) float64 { return round(t.Seconds()) }

func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
