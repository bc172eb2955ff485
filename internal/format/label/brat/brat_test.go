package brat

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/text"
)

const (
	sampleText = "Thin and thick films were grown by laser\nablation (LA)."
	sampleAnn  = "T3\tProcess 51 53\tLA\r\n*\tSynonym-of T2 T3\r\nT1\tMaterial 0 4;15 20\tThin films\r\n\r\n" +
		"T2\tProcess 35 40;41 49\tlaser ablation\r\n#1\tAnnotatorNotes T1\tunsure\r\nA1\tNegated T1\r\nR1\tHyponym-of Arg1:T1 Arg2:T2\t\r\n"
)

func parsed(s, ann string) (text.Document, error) {
	doc := text.Document{Text: s}
	err := parse(&doc, "a.ann", ann, format.ReadOptions{Warn: func(string) {}})
	return doc, err
}

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestReadAndWrite(t *testing.T) {
	dir := folder(t, map[string]string{"a.txt": sampleText, "a.ann": sampleAnn, "b.txt": "No labels"})
	docs := formattest.Labelled(t, Format, format.Spans, filepath.Join(dir, "*.txt"))
	want := []text.Document{{
		ID: "a", Text: sampleText,
		Phrases: []text.Phrase{
			{Span: text.Span{Start: 0, End: 20}, Text: "Thin and thick films", Type: text.Material, Score: 1},
			{Span: text.Span{Start: 35, End: 49}, Text: "laser\nablation", Type: text.Process, Score: 1},
			{Span: text.Span{Start: 51, End: 53}, Text: "LA", Type: text.Process, Score: 1},
		},
		Relations: []text.Relation{{Type: text.HyponymOf, From: 0, To: 1, Score: 1},
			{Type: text.SynonymOf, From: 1, To: 2, Score: 1}},
	}, {ID: "b", Text: "No labels"}}
	if diff := cmp.Diff(want, docs); diff != "" {
		t.Fatal(diff)
	}
	written, _ := files(format.Record{Document: docs[0]}, format.WriteOptions{})
	const wantAnn = "T1\tMaterial 0 20\tThin and thick films\nT2\tProcess 35 40;41 49\tlaser ablation\nT3\tProcess 51 53\tLA\n" +
		"R1\tHyponym-of Arg1:T1 Arg2:T2\n*\tSynonym-of T2 T3\n"
	if string(written[0].Data) != sampleText || string(written[1].Data) != wantAnn {
		t.Errorf("wrote %q", written)
	}
}

func TestRead(t *testing.T) {
	dir := folder(t, map[string]string{"a.ann": sampleAnn + "T4\tTask 90 99\tx\nR2\tHyponym-of Arg1:T4 Arg2:T1\n"})
	for _, c := range []struct {
		name string
		opts format.ReadOptions
		want string
	}{
		{"a.txt", format.ReadOptions{}, "0 phrases, 0 warnings, <nil>"},
		{"a.txt", format.ReadOptions{Labels: true}, "a.ann:9: T4 ends at 99"},
		{"a.txt", format.ReadOptions{Labels: true, Lenient: true}, "3 phrases, 2 warnings, <nil>"},
		{"a.ann", format.ReadOptions{}, "put a.txt beside them"},
	} {
		warnings, got := 0, ""
		c.opts.Warn = func(string) { warnings++ }
		for rec := range read(format.Input{Reader: strings.NewReader(sampleText), Name: c.name, Path: filepath.Join(dir, c.name)}, c.opts) {
			got += fmt.Sprintf("%d phrases, %d warnings, %v", len(rec.Phrases), warnings, rec.Err)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAnEquivalenceLinksEveryPair(t *testing.T) {
	doc, err := parsed("a b c", "T1\tM 0 1\ta\nT2\tM 2 3\tb\nT3\tM 4 5\tc\n*\tSame T1 T2 T3")
	want := []text.Relation{
		{
			Type:  "Same",
			From:  0,
			To:    1,
			Score: 1,
		},
		{Type: "Same", From: 0, To: 2, Score: 1},
		{Type: "Same", From: 1, To: 2, Score: 1},
	}
	if diff := cmp.Diff(want, doc.Relations); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestWaysOfCounting(t *testing.T) {
	const s = "🎉é\r\n\r\nzinc oxide"
	for name, place := range map[string]string{"code points": "6 10", "BOM counted": "7 11", "CRLF as one": "4 8"} {
		doc, err := parsed(s, "T1\tMaterial "+place+"\tzinc")
		if err != nil || doc.Phrases[0].Text != "zinc" {
			t.Fatalf("%s: %+v, %v", name, doc.Phrases, err)
		}
		if got := string(marshal(doc)); got != "T1\tMaterial 6 10\tzinc\n" {
			t.Errorf("%s: wrote %q", name, got)
		}
	}
	if doc, err := parsed("🎉🎉 zinc", "T1\tMaterial 5 9\tzinc"); err != nil || doc.Phrases[0].Text != "zinc" {
		t.Errorf("UTF-16: %+v, %v", doc.Phrases, err)
	}
}

func TestLabelsAsOtherEditorsSaveThem(t *testing.T) {
	if doc, err := parsed(
		"étain l’or",
		"T1\tMaterial 0 5\te\u0301tain\rT2\tMaterial 6 10\tl'or\r",
	); err != nil ||
		len(doc.Phrases) != 2 {
		t.Errorf("%+v, %v", doc.Phrases, err)
	}
}

func TestFaultsNameFileAndLine(t *testing.T) {
	for line, want := range map[string]string{
		"T2\tMaterial 5 8\tthick":          `quotes "thick", but the text at its offsets is "and"`,
		"T2\tMaterial 50 99\tx":            "past the end",
		"T2\tMaterial 4 4":                 "greater end",
		"T2\tMaterial":                     "greater end",
		"T1\tMaterial 5 8\tand":            "also the id on line 1",
		"R1\tHyponym-of Arg1:T1 Arg2:T9":   `"T9"`,
		"*\tSynonym-of T1":                 "two phrases",
		"T2 Material 5 8 and (has no tab)": "no line of brat",
	} {
		_, err := parsed(sampleText, "T1\tMaterial 0 4\tThin\n"+line)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "a.ann:2: ") || !strings.Contains(got, want) {
			t.Errorf("%q: %s", line, got)
		}
	}
}

func TestLoadLabels(t *testing.T) {
	dir := folder(t, map[string]string{"a.ann": sampleAnn + "*\tSynonym-of T1 T2 T3\n"})
	var warning string
	docs, err := LoadLabels(dir, []text.Document{{ID: "a", Text: sampleText}, {ID: "b"}},
		format.ReadOptions{Warn: func(s string) { warning = s }})
	if err != nil || len(docs) != 1 || len(docs[0].Relations) != 3 ||
		!strings.Contains(warning, "a.ann:9: only the first two of 3") {
		t.Errorf("%+v, %v, %q", docs, err, warning)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sampleText, sampleAnn)
	f.Add("🎉\r\né", "T1\tX 0 4\nT2\tY 3 4")
	f.Fuzz(func(t *testing.T, s, ann string) {
		doc, err := parsed(s, ann)
		if err != nil {
			return
		}
		again, err := parsed(s, string(marshal(doc)))
		if err != nil || len(again.Phrases) != len(doc.Phrases) || len(again.Relations) != len(doc.Relations) {
			t.Fatalf("%+v came back as %+v, %v", doc, again, err)
		}
	})
}
