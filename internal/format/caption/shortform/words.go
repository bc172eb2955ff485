package shortform

import (
	"time"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/typeset"
	"github.com/salient/salient/text"
)

// leastScale is how far a word is shrunk to fit a line. One that is still too wide is divided.
const leastScale = 0.45

// set spells and measures the spoken words of a text.
func (d Design) set(content string, marks []text.Span, spoken []caption.Word, r *measurer) []Word {
	spelling := typeset.Spell(content)
	sentences := text.Sentences(content)
	var words []Word
	for i, s := range spoken {
		w := Word{Start: s.Start, End: s.End, Speaker: s.Speaker, written: s.At.In(content)}
		w.Text = spelling.Of(s.At, d.capitals)
		w.Joined = i > 0 && spoken[i-1].At.End == s.At.Start
		w.Stressed = splice.Reaching(marks, s.At.Start).Overlaps(s.At)
		w.endsSentence = splice.Reaching(sentences, s.At.Start).End <= s.At.End
		w.endsSource = !s.Exact && i+1 < len(spoken) && spoken[i+1].Cue != s.Cue
		em := d.Em
		if w.Stressed {
			em *= d.StressScale
		}
		words = append(words, divide(w, d.lineWidth(), func(s string) float64 { return r.width(s) * em })...)
	}
	return words
}

// divide measures a word. It cuts one such as a URL into pieces that fit a line and share its time.
func divide(w Word, line float64, width func(string) float64) []Word {
	w.width = width(w.Text)
	if w.width*leastScale <= line {
		return []Word{w}
	}
	var pieces []string
	start, used := 0, 0.0
	graphemes := uniseg.NewGraphemes(w.Text)
	for graphemes.Next() {
		next := width(graphemes.Str())
		if offset, _ := graphemes.Positions(); used+next > line && offset > start {
			pieces = append(pieces, w.Text[start:offset])
			start, used = offset, 0
		}
		used += next
	}
	pieces = append(pieces, w.Text[start:])

	words := make([]Word, len(pieces))
	share := (w.End - w.Start) / time.Duration(len(pieces))
	for i, s := range pieces {
		piece := Word{Text: s, Stressed: w.Stressed, Joined: w.Joined || i > 0, Speaker: w.Speaker, written: s}
		piece.Start = w.Start + time.Duration(i)*share
		piece.End = piece.Start + share
		piece.width = width(s)
		piece.endsSentence = w.endsSentence && i == len(pieces)-1
		words[i] = piece
	}
	return words
}
