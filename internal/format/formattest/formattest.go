// Package formattest runs readers and writers for tests.
package formattest

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Outcome is all that came of reading an input.
type Outcome struct {
	Records  []format.Record
	Warnings []string
	Err      error // the last that was yielded
}

// Read reads content in a format, under the name "in".
func Read(t testing.TB, f format.Format, content string, opts format.ReadOptions) Outcome {
	return Collect(t, opts, func(opts format.ReadOptions) iter.Seq2[format.Record, error] {
		return f.Read(format.Input{Reader: strings.NewReader(content), Name: "in"}, opts)
	})
}

// Labelled returns the documents of the UTF-8 files that match a pattern, with their labels as they are scored.
// Any fault ends the test.
func Labelled(t testing.TB, f format.Format, marks format.Marks, pattern string) (docs []text.Document) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		opts := format.ReadOptions{Marks: marks, Labels: true, Scored: true}
		o := Collect(t, opts, func(opts format.ReadOptions) iter.Seq2[format.Record, error] {
			return f.Read(format.Input{Reader: bytes.NewReader(content), Name: path, Path: path}, opts)
		})
		for _, rec := range o.Records {
			docs, err = append(docs, rec.Document), errors.Join(err, rec.Err)
		}
		if err := errors.Join(err, o.Err); err != nil {
			t.Fatal(err)
		}
	}
	if len(docs) == 0 {
		t.Fatal("no documents in", pattern)
	}
	return docs
}

// Collect completes the options and gathers what read yields with them.
func Collect(
	t testing.TB, opts format.ReadOptions, read func(format.ReadOptions) iter.Seq2[format.Record, error],
) (o Outcome) {
	opts.Context = t.Context()
	opts.Warn = func(message string) { o.Warnings = append(o.Warnings, message) }
	for rec, err := range read(opts) {
		if err != nil {
			o.Err = err
		} else {
			o.Records = append(o.Records, rec)
		}
	}
	return o
}

// String gives a line for each record, as id|text|meta or id|line N: error, and then the error that ended it all.
func (o Outcome) String() string {
	var lines []string
	for _, rec := range o.Records {
		if rec.Err != nil {
			lines = append(lines, fmt.Sprintf("%s|%v", rec.ID, format.At("", rec.Line, rec.Err)))
		} else {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s|%s|%s", rec.ID, rec.Text, []byte(rec.Meta)), "|"))
		}
	}
	if o.Err != nil {
		lines = append(lines, "stop: "+o.Err.Error())
	}
	return strings.Join(lines, "\n")
}

// Matches reports whether the outcome's String is want, in which a line that ends in "..." may go on.
func (o Outcome) Matches(want string) bool {
	got, wanted := strings.Split(o.String(), "\n"), strings.Split(want, "\n")
	for i, w := range wanted {
		start, open := strings.CutSuffix(w, "...")
		if i >= len(got) || got[i] != w && (!open || !strings.HasPrefix(got[i], start)) {
			return false
		}
	}
	return len(got) == len(wanted)
}

// Write returns the records in a format.
func Write(t testing.TB, f format.Format, opts format.WriteOptions, records ...format.Record) string {
	t.Helper()
	var buf bytes.Buffer
	opts.Warn = func(message string) { t.Log(message) }
	w, err := f.NewWriter(&buf, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, rec := range records {
		if err := w.Write(rec); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return buf.String()
}

// Paper returns a keyphrase result with all that one can have: characters outside ASCII, a word broken across
// lines, a nested phrase, a relation, pages and fields of its own.
func Paper() format.Record {
	const s = "🎉 Atomic layer depo-\nsition (ALD) of zinc oxide."
	phrase := func(part, kind string, score float64) text.Phrase {
		start := strings.Index(s, part)
		return text.Phrase{Span: text.Span{Start: start, End: start + len(part)}, Text: part, Type: kind, Score: score}
	}
	return format.Record{
		Document: text.Document{
			ID: "p", Text: s,
			Phrases: []text.Phrase{
				phrase("Atomic layer depo-\nsition", text.Process, 0.9),
				phrase("ALD", text.Process, 0.8),
				phrase("zinc", text.Material, 0.5),
				phrase("zinc oxide", text.Material, 0.7),
			},
			Relations: []text.Relation{{Type: text.SynonymOf, From: 0, To: 1, Score: 0.95}},
			Summary: []text.Term{
				{Text: "Atomic layer deposition", Type: text.Process, Score: 0.9, Mentions: []int{0, 1}},
				{Text: "zinc oxide", Type: text.Material, Score: 0.7, Mentions: []int{3}},
				{Text: "zinc", Type: text.Material, Score: 0.5, Mentions: []int{2}},
			},
		},
		Meta:  []byte(`{"year":2020,"title":"R&D"}`),
		Pages: []int{0, strings.Index(s, "zinc")},
	}
}

// Keywords returns a keyword result for Paper's text: one keyword with two places, one with one, and one of the title.
func Keywords() format.Record {
	paper := Paper()
	rec := format.Record{Document: text.Document{ID: paper.ID, Text: paper.Text}, Meta: paper.Meta}
	rec.Keywords = []text.Keyword{
		{Text: "atomic layer deposition", Score: 0.9, Spans: []text.Span{paper.Phrases[0].Span, paper.Phrases[1].Span}},
		{Text: "zinc oxide", Score: 0.75, Spans: []text.Span{paper.Phrases[3].Span}},
		{Text: "R&D", Score: 0.5},
	}
	return rec
}

// Poster returns an emphasis result for s in which every other word is stressed, from the first.
func Poster(s string) format.Record {
	var stressed []text.Span
	for i, span := range text.Words(s) {
		if i%2 == 0 {
			stressed = append(stressed, span)
		}
	}
	return format.Record{Document: text.Document{ID: "1", Text: s, Words: format.Stress(s, stressed)}}
}
