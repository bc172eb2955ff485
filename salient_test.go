package salient_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	"github.com/salient/salient"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func small() *salient.Model { return must(salient.Load(context.Background(), salient.Small)) }

// markAll does both jobs. The low threshold makes phrases of nearly anything.
func markAll(m *salient.Model, texts ...string) []text.Document {
	var docs []text.Document
	for i, s := range texts {
		docs = append(docs, text.Document{ID: fmt.Sprint(i), Text: s})
	}
	docs = must(m.EmphasizeAll(context.Background(), docs, salient.EmphasisOptions{}))
	return must(m.ExtractAll(context.Background(), docs, salient.KeyphraseOptions{Threshold: 0.005}))
}

var awkwardText = rapid.Custom(func(t *rapid.T) string {
	bits := rapid.OneOf(rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{
		" ",
		" ",
		" ",
		". ",
		"\r\n",
		"\n\n",
		"zinc oxide ",
		"X-ray ",
		"(ALD) ",
		"such as ",
		"Don’t ",
		"$4.99",
		"Ca(OH)2",
		"depo-\nsition",
		"🎉",
		"👩🏽\u200d🔬",
		"Cafe\u0301",
		"İZMİR",
		"实验室",
		"Teﬂon™",
		"\u00ad",
		"\u200b",
		"\xff",
		"\x00",
		"[SEP]",
		"(",
		")",
		`"`,
	}))
	return strings.Join(rapid.SliceOfN(bits, 0, 14).Draw(t, "bits"), "")
})

func TestInvariants(t *testing.T) {
	m := tinyModel(t)
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(awkwardText, 0, 6).Draw(t, "texts")
		docs := markAll(m, texts...)
		if len(docs) != len(texts) {
			t.Fatalf("%d documents in, %d out", len(texts), len(docs))
		}
		for i, doc := range docs {
			if doc.ID != fmt.Sprint(i) || doc.Text != texts[i] {
				t.Fatalf("document %d came back as %q: %q", i, doc.ID, doc.Text)
			}
			checkMarks(t, doc)
			alone := markAll(m, texts[i])[0]
			alone.ID = doc.ID
			if diff := cmp.Diff(alone, doc); diff != "" {
				t.Fatalf("alone and in a batch: %s", diff)
			}
		}
	})
}

func checkMarks(t rapid.TB, doc text.Document) {
	boundaries := map[int]bool{0: true}
	for g := uniseg.NewGraphemes(doc.Text); g.Next(); {
		_, end := g.Positions()
		boundaries[end] = true
	}
	check := func(span text.Span, s string, score float64) {
		if s == "" || span.In(doc.Text) != s || !boundaries[span.Start] || !boundaries[span.End] ||
			!(score >= 0 && score <= 1) {
			t.Fatalf("%q at %v with the score %v, in %q", s, span, score, doc.Text)
		}
	}
	for _, w := range doc.Words {
		check(w.Span, w.Text, w.Score)
	}
	for _, p := range doc.Phrases {
		check(p.Span, p.Text, p.Score)
	}
	for _, r := range doc.Relations {
		if r.From == r.To || max(r.From, r.To) >= len(doc.Phrases) || !(r.Score >= 0 && r.Score <= 1) {
			t.Fatalf("the relation %+v among %d phrases", r, len(doc.Phrases))
		}
	}
}

const abstract = "We deposited zinc oxide films by atomic layer deposition (ALD) on silicon wafers. " +
	"The films were annealed in nitrogen and then examined by X-ray diffraction. "

func TestResultsDependOnNeitherThreadsNorNeighbours(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := markAll(small(), "go go go go", abstract)
	runtime.GOMAXPROCS(16)
	var callers sync.WaitGroup
	for _, texts := range [][]string{{"go go go go"}, {"go go go go", abstract, strings.Repeat(abstract, 4)}, {"go go go go", abstract}} {
		callers.Go(func() {
			got := markAll(small(), texts...)
			n := min(len(got), len(want))
			if diff := cmp.Diff(want[:n], got[:n]); diff != "" {
				t.Error(diff)
			}
		})
	}
	callers.Wait()
}

func TestEmptyTextGivesAnEmptyResult(t *testing.T) {
	for _, doc := range markAll(small(), "", " \t", "?!", "\u200b", "\r\n") {
		if len(doc.Words)+len(doc.Phrases)+len(doc.Relations)+len(doc.Summary) > 0 {
			t.Errorf("%q gave %+v", doc.Text, doc)
		}
	}
}

func TestGivenMarksAreKeptAndTheCallersAreLeftAlone(t *testing.T) {
	docs := []text.Document{
		{
			Text:  abstract,
			Words: []text.Word{{Span: text.Span{Start: 3, End: 8}}},
			Phrases: []text.Phrase{
				{Span: text.Span{Start: 58, End: 61}, Type: "Ours"},
				{Span: text.Span{Start: 33, End: 56}, Type: "Ours"},
				{Span: text.Span{Start: 2, End: 3}, Type: "Space"},
			},
			Relations: []text.Relation{{Type: "Stale", From: 0, To: 2}},
		},
	}
	before := fmt.Sprint(docs)
	if words := must(small().EmphasizeAll(t.Context(), docs, salient.EmphasisOptions{}))[0].Words; len(words) != 1 ||
		words[0].Text != "depos" ||
		words[0].Score == 0 {
		t.Errorf("the given word came back as %+v", words)
	}
	for given, want := range map[salient.Given]string{salient.GivenSpans: text.Process, salient.GivenPhrases: "Ours"} {
		doc := must(small().ExtractAll(t.Context(), docs, salient.KeyphraseOptions{Given: given}))[0]
		if len(doc.Phrases) != 3 || doc.Phrases[1].Text != "atomic layer deposition" || doc.Phrases[1].Type != want ||
			doc.Phrases[2].Type != want {
			t.Errorf("given %s: %+v", given, doc.Phrases)
		}
		if got := relations(doc); !slices.Equal(got, []string{"atomic layer deposition Synonym-of ALD"}) {
			t.Errorf("given %s: %q", given, got)
		}
	}
	if fmt.Sprint(docs) != before {
		t.Errorf("the caller's documents changed to %v", docs)
	}
}

func TestAMissingModelCanBeTold(t *testing.T) {
	if _, err := salient.Load(t.Context(), "nosuch.model"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestOffsetsInCodePointsAreCaughtWhereTheyCutACharacter(t *testing.T) {
	for s, cuts := range map[string]bool{"café über": true, "caf\xc3 \xa9": false, "cafe\xa9": false} {
		doc := text.Document{Text: s, Words: []text.Word{{Span: text.Span{End: 4}}}}
		_, err := small().EmphasizeAll(t.Context(), []text.Document{doc}, salient.EmphasisOptions{})
		if (err != nil) != cuts || cuts && !strings.Contains(err.Error(), `"café über": the span 0-4 cuts`) {
			t.Errorf("%q: got %v", s, err)
		}
	}
}

func TestBadCallsAreErrors(t *testing.T) {
	ctx, m := t.Context(), small()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	outside := []text.Document{
		{
			Text:    "tin",
			Words:   []text.Word{{Span: text.Span{Start: 1, End: 9}}},
			Phrases: []text.Phrase{{Span: text.Span{Start: 1, End: 9}}},
		},
	}
	second := func(_ any, err error) error { return err }
	for i, c := range []struct {
		err, is error
		says    string
	}{
		{second(m.Emphasize(ctx, "x", salient.EmphasisOptions{Top: -1})), salient.ErrOption, "top is -1"},
		{second(m.Emphasize(ctx, "x", salient.EmphasisOptions{Top: 1, Rate: 0.5})), salient.ErrOption, "only one"},
		{second(m.Extract(ctx, "x", salient.KeyphraseOptions{Threshold: math.NaN()})), salient.ErrOption, "between 0 and 1"},
		{second(m.Extract(ctx, "x", salient.KeyphraseOptions{Types: []string{"Metal"}})), salient.ErrOption, "Material, Process, Task"},
		{second(m.Emphasize(cancelled, "x", salient.EmphasisOptions{})), context.Canceled, ""},
		{second(m.Extract(cancelled, "x", salient.KeyphraseOptions{})), context.Canceled, ""},
		{second(m.EmphasizeAll(ctx, outside, salient.EmphasisOptions{})), nil, "outside its 3 bytes"},
		{second(m.ExtractAll(ctx, outside, salient.KeyphraseOptions{Given: salient.GivenSpans})), nil, "outside its 3 bytes"},
		{second(salient.Load(ctx, "tiny")), nil, `no model "tiny"`},
		{second(salient.Train(ctx, text.Emphasis, nil, salient.TrainOptions{})), nil, "no documents"},
		{second(salient.Train(ctx, text.Emphasis, nil, salient.TrainOptions{Recipe: "magic"})), salient.ErrOption, "use adapters, finetune"},
		{second(salient.Train(ctx, text.Emphasis, []text.Document{{Text: "tin"}}, salient.TrainOptions{})), nil, "no word in the training data is stressed"},
		{second(salient.Train(ctx, text.Keyphrases, []text.Document{{Text: "tin"}}, salient.TrainOptions{})), nil, "has no phrases"},
		{second(salient.Train(ctx, text.Keyphrases, []text.Document{{Relations: []text.Relation{{Type: "Of"}}}}, salient.TrainOptions{})), nil, "index its 0 phrases"},
	} {
		if c.err == nil || c.is != nil && !errors.Is(c.err, c.is) || !strings.Contains(c.err.Error(), c.says) {
			t.Errorf("call %d: got %v, want %v and %q", i, c.err, c.is, c.says)
		}
	}
}
