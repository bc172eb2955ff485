package jsonl

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// spanFields are where Salient, doccano, spaCy and Prodigy keep a record's spans.
var spanFields = [...]string{"phrases", "entities", "spans", "label", "labels"}

// label is a span in any of those tools' spellings: an object, or [start, end, type].
type label struct {
	ID          json.RawMessage
	Start, End  *int
	StartOffset *int `json:"start_offset"`
	EndOffset   *int `json:"end_offset"`
	Text        *string
	Type, Label string
	Score       *float64
	Emphasized  *bool
	Page        int

	span       text.Span // in bytes, once it is placed
	inputIndex int       // its index in the input
}

func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &[]any{&l.Start, &l.End, &l.Type})
	}
	type plain label
	err := json.Unmarshal(data, (*plain)(l))
	l.Start = cmp.Or(l.Start, l.StartOffset)
	l.End = cmp.Or(l.End, l.EndOffset)
	l.Type = cmp.Or(l.Type, l.Label)
	return err
}

// link is a relation in Salient's spelling, between indexes, or in doccano's, between ids.
type link struct {
	Type     string
	From, To *int
	FromID   json.RawMessage `json:"from_id"`
	ToID     json.RawMessage `json:"to_id"`
	Score    *float64
}

// labels moves the labels out of the fields and into the record.
func (d *Decoder) labels(rec *format.Record, fields *format.Meta) error {
	if d.Options.Marks == format.Words {
		return d.words(rec, fields)
	}
	spans, err := d.spans(rec, fields, spanFields[:]...)
	if err != nil {
		return err
	}
	if spans != nil {
		rec.Phrases = []text.Phrase{} // none, as against not labelled
	}
	newIndex := map[int]int{} // a span's index in the input to its index in the record
	byID := map[string]int{}
	for i, l := range spans {
		phrase := text.Phrase{Span: l.span, Text: l.span.In(rec.Text), Type: l.Type, Score: score(l.Score)}
		rec.Phrases = append(rec.Phrases, phrase)
		newIndex[l.inputIndex] = i
		byID[string(l.ID)] = i
		for len(rec.Pages) < min(l.Page, maxPage) {
			rec.Pages = append(rec.Pages, l.span.Start)
		}
	}
	if err := d.relations(rec, fields.Take("relations"), newIndex, byID); err != nil {
		return err
	}

	takeSummary(rec, fields, newIndex)
	return nil
}

// takeSummary moves a result's summary into the record, less the mentions that were dropped. A summary of the user's
// own stays a field.
func takeSummary(rec *format.Record, fields *format.Meta, newIndex map[int]int) {
	field, _ := fields.At("summary")
	var summary []Term
	if json.Unmarshal(field.Value, &summary) != nil {
		return
	}
	fields.Take("summary")
	for _, t := range summary {
		term := text.Term{Text: t.Text, Type: t.Type, Score: t.Score}
		for _, inputIndex := range t.Mentions {
			if i, ok := newIndex[inputIndex]; ok {
				term.Mentions = append(term.Mentions, i)
			}
		}
		slices.Sort(term.Mentions)
		if len(term.Mentions) > 0 {
			rec.Summary = append(rec.Summary, term)
		}
	}
}

// maxPage bounds the memory that a page number can claim.
const maxPage = 100_000

func (d *Decoder) relations(
	rec *format.Record, value json.RawMessage, newIndex map[int]int, byID map[string]int,
) error {
	var links []link
	if value != nil {
		if err := json.Unmarshal(value, &links); err != nil {
			return errors.New(`the field "relations" is not a list of ` +
				`{"type", "from", "to"} or {"type", "from_id", "to_id"}`)
		}
	}
	end := func(index *int, id json.RawMessage) (i int, ok bool) {
		if index != nil {
			i, ok = newIndex[*index]
		} else if id != nil {
			i, ok = byID[string(id)]
		}
		return i, ok
	}
	for n, l := range links {
		from, hasFrom := end(l.From, l.FromID)
		to, hasTo := end(l.To, l.ToID)
		if hasFrom && hasTo {
			relation := text.Relation{Type: l.Type, From: from, To: to, Score: score(l.Score)}
			rec.Relations = append(rec.Relations, relation)
			continue
		}
		missing := fmt.Errorf("relation %d links a span that the record does not have", n+1)
		if err := d.refuse(rec, missing); err != nil {
			return err
		}
	}
	slices.SortStableFunc(rec.Relations, func(a, b text.Relation) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return nil
}

// words takes scored words, or else spans, whose words are the stressed ones.
func (d *Decoder) words(rec *format.Record, fields *format.Meta) error {
	words, err := d.spans(rec, fields, "words")
	if err != nil {
		return err
	}
	for _, l := range words {
		w := text.Word{Span: l.span, Text: l.span.In(rec.Text), Score: score(l.Score)}
		w.Emphasized = w.Score >= 0.5
		if l.Emphasized != nil {
			w.Emphasized = *l.Emphasized
		}
		if l.Score == nil && !w.Emphasized {
			w.Score = 0
		}
		rec.Words = append(rec.Words, w)
	}
	if words != nil {
		return nil
	}
	spans, err := d.spans(rec, fields, "marked")
	if spans != nil {
		describePassage(rec, *fields)
	} else if err == nil {
		spans, err = d.spans(rec, fields, spanFields[1:]...)
	}
	if spans != nil {
		stressed := make([]text.Span, len(spans))
		for i, l := range spans {
			stressed[i] = l.span
		}
		rec.Words = format.Stress(rec.Text, stressed)
	}
	return err
}

// describePassage reads the rest of a record whose stress is in the field "marked", as the corpora of authors' bold and
// italics have it: "context" is what came before the text, and only the italics of fiction have "in_quotes".
func describePassage(rec *format.Record, fields format.Meta) {
	rec.Style = text.Prose
	if _, spoken := fields.At("in_quotes"); spoken {
		rec.Style = text.Speech
	}
	if context, ok := fields.At("context"); ok {
		rec.Title = context.Text()
	}
}

// spans takes the first of the named fields that is a list of spans, and returns them placed and in order. It
// returns nil only if there is no such field.
func (d *Decoder) spans(rec *format.Record, fields *format.Meta, names ...string) ([]label, error) {
	var labels []label
	for _, name := range names {
		i := slices.IndexFunc(*fields, func(f format.Field) bool { return f.Name == name && isSpanList(f.Value) })
		if i < 0 {
			continue
		}
		if len(labels) > 0 { // the same spans in a second spelling
			fields.Take(name)
			continue
		}
		if err := json.Unmarshal(fields.Take(name), &labels); err != nil {
			return nil, fmt.Errorf(`the field %q is not a list of [start, end, type] or `+
				`{"start", "end", "type"} with whole numbers as offsets`, name)
		}
	}
	if labels == nil {
		return nil, nil
	}
	offsets := likeliestOffsets(rec.Text, labels)
	kept := make([]label, 0, len(labels))
	for i, l := range labels {
		l.inputIndex = i
		err := l.place(rec.Text, offsets)
		if err == nil {
			err = d.trim(&l, rec.Text)
		}
		if err == nil {
			kept = append(kept, l)
		} else if err := d.refuse(rec, err); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(kept, func(a, b label) int {
		return cmp.Or(a.span.Start-b.span.Start, a.span.End-b.span.End)
	})
	return kept, nil
}

// isSpanList tells a list of spans from a list of class names or numbers that has the same name.
func isSpanList(value json.RawMessage) bool {
	rest, isList := bytes.CutPrefix(value, []byte("["))
	return isList && strings.ContainsRune("[{]", rune(bytes.TrimSpace(rest)[0]))
}

func (l *label) place(s string, offsets *text.Offsets) error {
	if l.Start == nil || l.End == nil {
		return errors.New("a span has no start or no end")
	}
	start, hasStart := offsets.ToBytes(*l.Start)
	end, hasEnd := offsets.ToBytes(*l.End)
	l.span = text.Span{Start: start, End: end}
	switch {
	case !hasStart || !hasEnd:
		return fmt.Errorf("the span %d-%d lies outside the text's %d characters",
			*l.Start, *l.End, offsets.FromBytes(len(s)))
	case start >= end:
		return fmt.Errorf("the span %d-%d does not end after its start", *l.Start, *l.End)
	case l.Text != nil && *l.Text != l.span.In(s):
		return fmt.Errorf("the span %d-%d says %.60q, but the text there is %.60q",
			*l.Start, *l.End, *l.Text, l.span.In(s))
	}
	return nil
}

func (d *Decoder) trim(l *label, s string) error {
	left := strings.TrimLeftFunc(l.span.In(s), unicode.IsSpace)
	start := l.span.End - len(left)
	trimmed := text.Span{Start: start, End: start + len(strings.TrimRightFunc(left, unicode.IsSpace))}
	if left == "" {
		return fmt.Errorf("the span %d-%d holds only white space", *l.Start, *l.End)
	}
	if trimmed != l.span {
		l.span = trimmed
		d.trimmed++
	}
	return nil
}

// refuse returns a label's fault, unless the label may just be dropped.
func (d *Decoder) refuse(rec *format.Record, err error) error {
	if !d.Options.Lenient {
		return err
	}
	d.dropped++
	d.warn(rec.Line, fmt.Errorf("%w, and is dropped", err))
	return nil
}

// score is 1 for a label that states none.
func score(stated *float64) float64 {
	if stated == nil {
		return 1
	}
	return *stated
}
