// Package splicetest stands in for the model and the pipeline in the tests of formats that mark up text.
package splicetest

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// T is what the helpers need of a *testing.T or a *rapid.T.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Read returns the one record of a file, read for a job. It may be a bad one.
func Read(t T, f format.Format, marks format.Marks, file string) format.Record {
	t.Helper()
	data, encoding, err := f.Decode([]byte(file), "")
	if err != nil {
		return format.Record{Err: err}
	}
	in := format.Input{Reader: bytes.NewReader(data), Name: "in" + f.Extensions[0], Encoding: encoding}
	var records []format.Record
	opts := format.ReadOptions{Context: context.Background(), Marks: marks, Warn: func(string) {}}
	for rec, err := range f.Read(in, opts) {
		if err != nil {
			t.Fatalf("reading: %v", err)
		}
		records = append(records, rec)
	}
	if len(records) != 1 {
		t.Fatalf("got %d records, want 1", len(records))
	}
	return records[0]
}

// Plain returns the record of a text that came from no format with markup.
func Plain(s string) format.Record {
	return format.Record{Document: text.Document{ID: "1", Text: s}}
}

// Stress returns the record with the named words stressed, or with all of them if none is named.
func Stress(rec format.Record, words ...string) format.Record {
	return StressIf(rec, func(_ int, word string) bool { return len(words) == 0 || slices.Contains(words, word) })
}

// StressIf returns the record with the words stressed that pick accepts, as the model would return it.
func StressIf(rec format.Record, pick func(i int, word string) bool) format.Record {
	rec.Words = slices.Clone(rec.Words)
	if len(rec.Words) == 0 {
		for _, at := range text.Words(rec.Text) {
			rec.Words = append(rec.Words, text.Word{Span: at, Text: at.In(rec.Text)})
		}
	}
	for i := range rec.Words {
		w := &rec.Words[i]
		w.Score = 0.25
		w.Emphasized = pick(i, w.Text)
		if w.Emphasized {
			w.Score = 0.75
		}
	}
	return rec
}

// StressSome stresses the words whose bits are set in a mask, which repeats.
func StressSome(rec format.Record, mask uint8) format.Record {
	return StressIf(rec, func(i int, _ string) bool { return mask>>(i%8)&1 == 1 })
}

// Write returns the records in a format.
func Write(t T, f format.Format, opts format.WriteOptions, records ...format.Record) string {
	t.Helper()
	out, err := TryWrite(f, opts, records...)
	if err != nil {
		t.Fatalf("writing: %v", err)
	}
	return out
}

// TryWrite is Write for a test that expects an error.
func TryWrite(f format.Format, opts format.WriteOptions, records ...format.Record) (string, error) {
	if opts.Marks == 0 {
		opts.Marks = format.Words
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	var out strings.Builder
	w, err := f.NewWriter(&out, opts)
	if err != nil {
		return "", err
	}
	for _, rec := range records {
		if err := w.Write(rec); err != nil {
			return "", err
		}
	}
	err = w.Close()
	return out.String(), err
}

// Emphasize reads a file, stresses the named words (all, if none is named) and writes it in the same format.
func Emphasize(t T, f format.Format, opts format.WriteOptions, file string, words ...string) string {
	t.Helper()
	rec := Read(t, f, format.Words, file)
	if rec.Err != nil {
		t.Fatalf("reading: %v", rec.Err)
	}
	return Write(t, f, opts, Stress(rec, words...))
}

// CheckSplice holds a format to its promises for one file, unless it refuses the file: the output is the input
// with insertions only, it holds the same text, and a second run leaves it as it is. It returns the output.
func CheckSplice(t T, f format.Format, opts format.WriteOptions, file string, mask uint8) string {
	t.Helper()
	rec := Read(t, f, format.Words, file)
	if rec.Err != nil {
		return file
	}
	out := Write(t, f, opts, StressSome(rec, mask))
	rest := file
	for i := range len(out) {
		if rest != "" && out[i] == rest[0] {
			rest = rest[1:]
		}
	}
	if rest != "" {
		t.Fatalf("%q became %q, which lacks %q", file, out, rest)
	}
	if strings.Contains(file, "\x00") {
		return out // whether such a file is taken for UTF-16 depends on its length
	}
	again := Read(t, f, format.Words, out)
	if again.Err != nil || again.Text != rec.Text {
		t.Fatalf("%q became %q, and its text %q became %q (error %v)", file, out, rec.Text, again.Text, again.Err)
	}
	if second := Write(t, f, opts, StressSome(again, mask)); second != out {
		t.Fatalf("a second run changed %q to %q", out, second)
	}
	return out
}

// Joined generates strings that are made of the parts.
func Joined(parts ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 30), func(picked []string) string {
		return strings.Join(picked, "")
	})
}

// AwkwardText generates plain text that is full of what one format or another takes for markup.
func AwkwardText() *rapid.Generator[string] {
	return Joined(
		"go", "R&D", "p<0.05", "<b>", "</b>", "&amp;", "2*3", `"really"`, "$4.99", "40%", "#tag", "don’t", "snake_case",
		"Cafe\u0301", "实验", "🎉", " ", " ", " ", "\u00a0", "\n", "\r\n", "\n\n",
		"*", "**", "_", "~", "`", "[", "](x)", "!", "|", "\\", "\\N", "{", "}", "{\\b1}",
		"# ", "> ", "- ", "1. ", "---", "===", ":-:", "-->", "]]>", "&", "<", ">", "'", ".", ",", "(", ")")
}
