package jsonl

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Keyword is a text.Keyword as it is written.
type Keyword struct {
	Text  string  `json:"text" parquet:"text"`
	Score float64 `json:"score" parquet:"score"`
	Spans []Span  `json:"spans" parquet:"spans,list"`
}

// Span is a place at which a keyword stands.
type Span struct {
	Start int `json:"start" parquet:"start"`
	End   int `json:"end" parquet:"end"`
}

func newKeywords(keywords []text.Keyword, offsets *text.Offsets) []Keyword {
	out := make([]Keyword, len(keywords))
	for i, k := range keywords {
		out[i] = Keyword{Text: k.Text, Score: truncate(k.Score, scoreDigits), Spans: make([]Span, len(k.Spans))}
		for j, span := range k.Spans {
			out[i].Spans[j] = Span{Start: offsets.FromBytes(span.Start), End: offsets.FromBytes(span.End)}
		}
	}
	return out
}

// keywordLabel is a Keyword as it is read, of which only the text is needed.
type keywordLabel struct {
	Text  *string
	Score *float64
	Spans []Span
}

// takeKeywords removes the keywords that are in a result's form, and returns nil if there are none. Any others, such as
// a list of strings, are the user's own field. An empty list is a result's only among a result's other fields.
func takeKeywords(fields *format.Meta, inResult bool) []keywordLabel {
	field, found := fields.At("keywords")
	var labels []keywordLabel
	if !found || json.Unmarshal(field.Value, &labels) != nil {
		return nil
	}
	if _, hasMeta := fields.At("meta"); len(labels) == 0 && !inResult && !hasMeta {
		return nil
	}
	if slices.ContainsFunc(labels, func(l keywordLabel) bool { return l.Text == nil || l.Spans == nil }) {
		return nil
	}
	fields.Take("keywords")
	return labels
}

// placeKeywords returns the labels as keywords of s. It never returns nil, which would mean "not labelled".
func placeKeywords(s string, labels []keywordLabel) []text.Keyword {
	spans := keywordSpans(s, labels)
	keywords := make([]text.Keyword, len(labels))
	for i, l := range labels {
		keywords[i] = text.Keyword{Text: *l.Text, Score: score(l.Score), Spans: spans[i]}
	}
	return keywords
}

// keywordSpans returns each label's places in bytes, and drops those that lie outside s. A span has no text of its
// own, so the unit is the one in which most spans spell their keyword.
func keywordSpans(s string, labels []keywordLabel) (best [][]text.Span) {
	mostSpelt := -1
	for _, unit := range [...]text.Unit{text.CodePoints, text.Bytes, text.UTF16} {
		offsets := text.NewOffsets(s, unit)
		spans, spelt := make([][]text.Span, len(labels)), 0
		for i, l := range labels {
			for _, span := range l.Spans {
				start, hasStart := offsets.ToBytes(span.Start)
				end, hasEnd := offsets.ToBytes(span.End)
				if !hasStart || !hasEnd || start >= end {
					continue
				}
				spans[i] = append(spans[i], text.Span{Start: start, End: end})
				if strings.EqualFold(s[start:end], *l.Text) {
					spelt++
				}
			}
		}
		if spelt > mostSpelt {
			best, mostSpelt = spans, spelt
		}
	}
	return best
}
