package whisper

import (
	"encoding/json"
	"io"
	"math"
	"sort"
	"strconv"
	"strings"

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
	for i := first; i < len(l.ranges) && l.ranges[i].Overlaps(at); i++ {
		if i == first || l.ranges[i].Mark != l.ranges[i-1].Mark {
			words = append(words, l.words[l.ranges[i].Mark])
		}
	}
	return words
}

// edits add "emphasis" and "emphasized" to each word, or "emphasized_words" to a segment that lists none.
// The name "score" is taken: WhisperX keeps its confidence there.
func (s source) edits(found located) []splice.Edit {
	var edits []splice.Edit
	mark := func(object value, at text.Span) {
		members := object.members()
		if !object.is('{') || len(members) == 0 {
			return
		}
		score, emphasized := 0.0, false
		for _, w := range found.in(at) {
			score, emphasized = max(score, w.Score), emphasized || w.Emphasized
		}
		edits = append(edits, object.set(members, "emphasis", string(format.Marshal(round(score)))),
			object.set(members, "emphasized", strconv.FormatBool(emphasized)))
	}
	var all []text.Span
	for _, segment := range s.segments {
		for _, word := range segment.words {
			mark(word.value, word.at)
			all = append(all, word.at)
		}
		if len(segment.words) == 0 {
			stressed := []string{}
			for _, w := range found.in(segment.at) {
				if w.Emphasized {
					stressed = append(stressed, w.Text)
				}
			}
			edits = append(edits, segment.set(segment.members(), "emphasized_words", string(format.Marshal(stressed))))
		}
	}
	if len(s.twins) == len(all) {
		for i, twin := range s.twins {
			mark(twin.value, all[i])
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
	// word has no times, since a cue gives none for its words.
	word struct {
		Word       string  `json:"word"`
		Emphasis   float64 `json:"emphasis"`
		Emphasized bool    `json:"emphasized"`
	}
)

// convert makes a segment of each cue. Its text starts with a space, as Whisper's does.
func convert(track *caption.Track, found located) transcript {
	out := transcript{Segments: []segment{}}
	var all strings.Builder
	for _, cue := range track.Cues {
		content := strings.Join(strings.Fields(cue.Text()), " ")
		if content == "" {
			continue
		}
		s := segment{ID: len(out.Segments), Start: round(cue.Start.Seconds()), End: round(cue.End.Seconds()), Speaker: cue.Speaker(), Text: " " + content, Words: []word{}}
		for _, w := range found.in(text.Span{Start: cue.Runs[0].At.Start, End: cue.Runs[len(cue.Runs)-1].At.End}) {
			s.Words = append(s.Words, word{w.Text, round(w.Score), w.Emphasized})
		}
		out.Segments = append(out.Segments, s)
		all.WriteString(s.Text)
	}
	out.Text = all.String()
	return out
}

func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
