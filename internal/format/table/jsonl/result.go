// Package jsonl is Salient's JSON record, and the two formats that hold it: one record a line, and an array.
// Every door that speaks JSON or Parquet encodes and decodes through it.
package jsonl

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Result is a record as it is written. The lists of its kind of marks are never nil, and the others are, except that
// keywords come along with spans where the model gave any. A bad record has only ID, Error and Code.
type Result struct {
	ID        json.RawMessage `json:"id"`
	Text      *string         `json:"text,omitzero"`
	Words     []Word          `json:"words,omitzero"`
	Phrases   []Phrase        `json:"phrases,omitzero"`
	Relations []Relation      `json:"relations,omitzero"`
	Summary   []Term          `json:"summary,omitzero"`
	Keywords  []Keyword       `json:"keywords,omitzero"`
	Meta      json.RawMessage `json:"meta,omitzero"`
	Error     string          `json:"error,omitzero"`
	Code      string          `json:"code,omitzero"`
}

// Word is a text.Word as it is written.
type Word struct {
	Text       string  `json:"text" parquet:"text"`
	Start      int     `json:"start" parquet:"start"`
	End        int     `json:"end" parquet:"end"`
	Score      float64 `json:"score" parquet:"score"`
	Emphasized bool    `json:"emphasized" parquet:"emphasized"`
}

// Phrase is a text.Phrase as it is written.
type Phrase struct {
	Text    string  `json:"text" parquet:"text"`
	Start   int     `json:"start" parquet:"start"`
	End     int     `json:"end" parquet:"end"`
	Type    string  `json:"type" parquet:"type"`
	Score   float64 `json:"score" parquet:"score"`
	Display string  `json:"display,omitzero" parquet:"display,optional"` // where text.Tidy differs from Text
	Page    int     `json:"page,omitzero" parquet:"page,optional"`       // where the input has pages
}

// Relation is a text.Relation as it is written.
type Relation struct {
	Type  string  `json:"type" parquet:"type"`
	From  int     `json:"from" parquet:"from"`
	To    int     `json:"to" parquet:"to"`
	Score float64 `json:"score" parquet:"score"`
}

// Term is a text.Term as it is written.
type Term struct {
	Text     string  `json:"text" parquet:"text"`
	Type     string  `json:"type" parquet:"type"`
	Score    float64 `json:"score" parquet:"score"`
	Mentions []int   `json:"mentions" parquet:"mentions,list"`
}

// Marshal returns a record's result as one line of JSON, without the newline.
func Marshal(rec format.Record, marks format.Marks, unit text.Unit) []byte {
	return format.Marshal(NewResult(rec, marks, unit))
}

// NewResult returns a record as it is written, with offsets in the given unit.
func NewResult(rec format.Record, marks format.Marks, unit text.Unit) Result {
	r := Result{ID: rec.RawID}
	if r.ID == nil {
		r.ID = format.Marshal(rec.ID)
	}
	if rec.Err != nil {
		r.Error = rec.Err.Error()
		r.Code = format.CodeOf(rec.Err)
		return r
	}
	r.Text = &rec.Text
	if len(rec.Meta) > 0 {
		r.Meta = bytes.ToValidUTF8(rec.Meta, []byte("\ufffd"))
	}
	offsets := text.NewOffsets(rec.Text, unit)
	switch marks {
	case format.Words:
		r.Words = newWordConverter(rec, offsets).convert(rec.Words)
	case format.Spans:
		r.setPhrases(rec, offsets)
	}
	if marks == format.Keywords || marks == format.Spans && rec.Keywords != nil {
		r.Keywords = newKeywords(rec.Keywords, offsets)
	}
	return r
}

// wordConverter turns a record's words into those that are written.
type wordConverter struct {
	text    string
	offsets *text.Offsets
	digits  int
}

func newWordConverter(rec format.Record, offsets *text.Offsets) wordConverter {
	return wordConverter{rec.Text, offsets, wordDigits(rec.Words)}
}

func (c wordConverter) convert(words []text.Word) []Word {
	written := make([]Word, len(words))
	for i, w := range words {
		start, end := c.offsets.FromBytes(w.Start), c.offsets.FromBytes(w.End)
		written[i] = Word{w.In(c.text), start, end, truncate(w.Score, c.digits), w.Emphasized}
	}
	return written
}

func (r *Result) setPhrases(rec format.Record, offsets *text.Offsets) {
	r.Phrases = make([]Phrase, len(rec.Phrases))
	for i, p := range rec.Phrases {
		out := Phrase{Text: p.In(rec.Text), Start: offsets.FromBytes(p.Start), End: offsets.FromBytes(p.End),
			Type: p.Type, Score: truncate(p.Score, scoreDigits), Page: rec.Page(p.Start)}
		if tidy := text.Tidy(out.Text); tidy != out.Text {
			out.Display = tidy
		}
		r.Phrases[i] = out
	}
	r.Relations = make([]Relation, len(rec.Relations))
	for i, l := range rec.Relations {
		r.Relations[i] = Relation{l.Type, l.From, l.To, truncate(l.Score, scoreDigits)}
	}
	r.Summary = make([]Term, len(rec.Summary))
	for i, t := range rec.Summary {
		r.Summary[i] = Term{t.Text, t.Type, truncate(t.Score, scoreDigits), append([]int{}, t.Mentions...)}
	}
}

const (
	scoreDigits = 4
	maxDigits   = 12
	rankedWords = 5 // Match_m looks at the best four, which the fifth must not tie with
)

// truncate keeps some decimals of a score. It never rounds up, so a score below a threshold is written below it.
func truncate(score float64, digits int) float64 {
	if math.IsNaN(score) || math.IsInf(score, 0) {
		return 0
	}
	scale := math.Pow10(digits)
	units := math.Round(score * scale)
	if units/scale > score {
		units--
	}
	return units / scale
}

// wordDigits returns how many decimals keep the order that matters: among the best words, and between the
// stressed words and the rest. Otherwise a reader who sorts by score would pick other words than we did.
func wordDigits(words []text.Word) int {
	scores := make([]float64, len(words))
	stressed := 0
	for i, w := range words {
		scores[i] = w.Score
		if w.Emphasized {
			stressed++
		}
	}
	slices.Sort(scores)
	slices.Reverse(scores)
	digits := scoreDigits
	for i := 1; i < len(scores); i++ {
		if i >= rankedWords && i != stressed || scores[i-1] == scores[i] {
			continue
		}
		for digits < maxDigits && truncate(scores[i-1], digits) == truncate(scores[i], digits) {
			digits++
		}
	}
	return digits
}
