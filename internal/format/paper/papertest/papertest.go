// Package papertest helps the tests of the scholarly formats.
package papertest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Record is what the tests compare of a format.Record. The error that ends an input is a last record with only Err.
type Record struct {
	ID, Text, Meta string
	Err            string // in a wanted record, any part of the message
}

// Open returns an input named "in" and the options that every reader needs.
func Open(data string) (format.Input, format.ReadOptions) {
	return format.Input{Reader: strings.NewReader(data), Name: "in"},
		format.ReadOptions{Context: context.Background(), Warn: func(string) {}}
}

// Collect gathers what a reader yields.
func Collect(records iter.Seq2[format.Record, error]) (all []Record) {
	for rec, err := range records {
		r := Record{ID: rec.ID, Text: rec.Text, Meta: string(rec.Meta)}
		if err != nil {
			r.Err = err.Error()
		} else if rec.Err != nil {
			r.Err = rec.Err.Error()
		}
		all = append(all, r)
	}
	return all
}

// Check reads data and compares its records with those wanted.
func Check(t *testing.T, read format.Reader, data string, want ...Record) {
	t.Helper()
	got := Collect(read(Open(data)))
	for i := range min(len(got), len(want)) {
		if want[i].Err != "" && strings.Contains(got[i].Err, want[i].Err) {
			got[i].Err = want[i].Err
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("reading %.200q (-want +got):\n%s", data, diff)
	}
}

// Fuzz checks that no input makes a format panic, yield after a fatal error, or give untidy text or broken meta.
func Fuzz(f *testing.F, sniff func([]byte) bool, read format.Reader, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		sniff([]byte(data))
		ended := false
		for rec, err := range read(Open(data)) {
			if ended {
				t.Fatal("a record follows the error that ends the input")
			}
			ended = err != nil
			if _, err := format.ParseMeta(rec.Meta); err != nil {
				t.Fatalf("meta %s: %v", rec.Meta, err)
			}
			for paragraph := range strings.SplitSeq(rec.Text, "\n\n") {
				isUntidy := paragraph == "" || strings.Trim(paragraph, " ") != paragraph ||
					strings.ContainsAny(paragraph, "\r\n")
				if rec.Text != "" && isUntidy {
					t.Fatalf("untidy paragraph %q", paragraph)
				}
			}
		}
	})
}

// Any lets one fuzz target serve formats that share a parser. It reads an input in the first that knows it, or else
// in one that the input's length picks.
func Any(formats ...format.Format) (sniff func([]byte) bool, read format.Reader) {
	knows := func(head []byte) int {
		return slices.IndexFunc(formats, func(f format.Format) bool { return f.Sniff(head) })
	}
	read = func(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
		data, _ := io.ReadAll(in) // Open gives a string
		in.Reader = bytes.NewReader(data)
		if i := knows(data); i >= 0 {
			return formats[i].Read(in, opts)
		}
		return formats[len(data)%len(formats)].Read(in, opts)
	}
	return func(head []byte) bool { return knows(head) >= 0 }, read
}

// Marked returns a record with an emoji before two linked phrases, a bad record, and one without phrases.
func Marked() []format.Record {
	return []format.Record{
		{Meta: []byte(`{"year":2020}`), Document: text.Document{
			ID: "a", Text: "🎉 gold & metal",
			Phrases: []text.Phrase{
				{Span: text.Span{Start: 5, End: 9}, Type: text.Material, Score: 0.5},
				{Span: text.Span{Start: 12, End: 17}, Type: text.Material, Score: 1},
			},
			Relations: []text.Relation{{Type: text.HyponymOf, From: 0, To: 1}},
		}},
		{Document: text.Document{ID: "b"}, Err: errors.New("no text")},
		{Document: text.Document{ID: "c", Text: "Plain."}},
	}
}

// Write returns what a format makes of some records.
func Write(
	t *testing.T, newWriter func(io.Writer, format.WriteOptions) (format.Writer, error), opts format.WriteOptions,
	records ...format.Record,
) string {
	t.Helper()
	var out strings.Builder
	w, err := newWriter(&out, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, rec := range records {
		err = errors.Join(err, w.Write(rec))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
