package last

import (
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/trees"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(texts ...string) []Text {
	docs := make([]text.Document, len(texts))
	for i, s := range texts {
		docs[i].Text = s
		for _, span := range text.Words(s) {
			docs[i].Words = append(docs[i].Words, text.Word{Span: span})
		}
	}
	return Read(docs)
}

func TestTypedTextGetsTheCorpusTokens(t *testing.T) {
	texts := read("“Don't stop,” she’s said.")
	if diff := cmp.Diff(
		[]string{"“", "Do", "n't", "stop", ",", "”", "she", "’s", "said", "."},
		texts[0].forms(),
	); diff != "" {
		t.Fatal(diff)
	}
	words := Scored(texts, []float32{9, 0.25, 0.5, 1.5, 9, 9, -0.2, -0.3, 1.2, 9})[0].Words
	if words[0].Score != 0.5 || !(words[2].Score > 0 && words[3].Score < words[1].Score && words[1].Score < 1) {
		t.Errorf("got %+v, want each word's best token, in order and within 0..1", words)
	}
}

func TestLongTextIsCutIntoItems(t *testing.T) {
	got := read("Go on. " + strings.Repeat("And on ", 40) + "now. Stop.")[0].items()
	if want := []nn.Range{
		{Lo: 0, Hi: 3},
		{Lo: 3, Hi: 67},
		{Lo: 67, Hi: 85},
		{Lo: 85, Hi: 87},
	}; !slices.Equal(
		got,
		want,
	) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestContextualFeatures(t *testing.T) {
	item := Item{
		{"oslo", "NNP", "win", "LOC"},
		{"win", "VBZ", "ROOT", ""},
		{"and", "CC", "win", ""},
		{"win", "VBZ", "win", ""},
	}
	if diff := cmp.Diff(map[string]float32{
		"L lemma oslo":    0.5,
		"L tag NNP":       0.5,
		"L governor win":  0.5,
		"L entity LOC":    0.5,
		"L lemma win":     1,
		"L tag VBZ":       1,
		"L governor ROOT": 1,
		"R lemma win":     1,
		"R tag VBZ":       1,
		"R governor win":  1,
	}, LR(item, 2)); diff != "" {
		t.Error(diff)
	}
	item = nil
	for _, lemma := range strings.Fields("be positive mind positive life positive now") {
		item = append(item, annotated{lemma: lemma})
	}
	for target, want := range []string{"before", "before first", "before between", "between first second", "after between", "after second", "after"} {
		if got := strings.ReplaceAll(
			strings.Join(slices.Sorted(maps.Keys(REP(item, target))), " "),
			" positive",
			"",
		); got != want {
			t.Errorf("token %d is %q, want %q", target, got, want)
		}
	}
}

func TestAFoldHoldsOutWholeTexts(t *testing.T) {
	got := NewFold(read("a b", "c", "d e f"), []int{1, 0, 1}, 1)
	if diff := cmp.Diff(Fold{Learnt: []int{2}, HeldOut: []int{0, 1, 3, 4, 5}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryTokenOfAWordLearnsItsScore(t *testing.T) {
	texts := read("Don't stop!")
	texts[0].Words[0].Score, texts[0].Words[1].Score = 0.25, 1
	if got := Labels(texts); !slices.Equal(got, []float32{0.25, 0.25, 1, 0}) {
		t.Errorf("%q have the labels %v", texts[0].forms(), got)
	}
}

func TestFewerTreesTakeLongerSteps(t *testing.T) {
	for iterations, want := range map[int]float64{12_000: 0.0095, 600: 0.095, 6: 0.2} {
		got := Shortened(BaseParams(), iterations)
		if got.NumIterations != iterations || math.Abs(got.LearningRate-want) > 1e-9 {
			t.Errorf("%d trees have the rate %v, want %v", got.NumIterations, got.LearningRate, want)
		}
	}
}

func TestBM25FavoursShortContexts(t *testing.T) {
	block := trees.Sparse{
		Columns: 2,
		Rows:    [][]trees.Entry{{{Column: 0, Value: 1}}, {{Column: 0, Value: 1}, {Column: 1, Value: 2}}},
	}
	want := math.Log(1.2) * 2.2 / (1 + 1.2*(0.25+0.75/2))
	if got := BM25(
		block,
		block,
	).Rows; math.Abs(float64(got[0][0].Value)-want) > 1e-6 ||
		got[1][0].Value >= got[0][0].Value {
		t.Errorf("got %v, want %.4f first", got, want)
	}
}

func TestEmbeddingsAreSumsOfPiecesAndAreCached(t *testing.T) {
	for _, second := range []string{"../../lang/elmo/testdata", "../../lang/encoder/testdata/roberta"} {
		m := must(
			OpenModels(
				t.Context(),
				model.Inputs{Encoder: "../../lang/encoder/testdata/bert", ELMo: second, Hub: hub.FromEnv()},
				nil,
			),
		)
		texts, cache, quiet := read("the of", "", "in"), t.TempDir(), func(float64) {}
		e := must(m.Embed(t.Context(), texts, cache, quiet))

		bert, width := m.BERT.Encoder, e.B22.Columns
		reading := bert.Read("the of")
		batch := bert.Stack(bert.Windows(reading, 0, encoder.Cut{Limit: 96, Aim: 96, RunOn: 96}))
		states, rows := bert.Encode(
			nn.NewGraph(1),
			batch.IDs,
			batch.Texts,
			nil,
		), batch.Rows(
			0,
			reading.Tokens[1].Pieces,
		)
		var sum float32 // of two layers, the second stands for the 22nd
		for row := rows.Lo; row < rows.Hi; row++ {
			sum += states.Row(row)[0]
		}
		b22 := e.B22.Values
		if b22[width] != sum || e.Previous.Values[width] != b22[0]+sum || e.Previous.Values[2*width] != b22[2*width] ||
			e.B12.Values[width] == sum {
			t.Errorf("B22 is %v and Previous %v, for pieces that sum to %v", b22[width], e.Previous.Values[width], sum)
		}
		if e.Pieces.Values[1] != 1 || slices.Contains(e.ELMo.Values, 0) ||
			(m.ELMo != nil) != strings.Contains(second, "elmo") {
			t.Errorf("with %s, the flags are %v and ELMo is %v", second, e.Pieces.Values, e.ELMo.Values)
		}

		files := must(os.ReadDir(cache))
		must(0, os.WriteFile(cache+"/"+files[0].Name(), []byte("damaged"), 0o600))
		kept := must(files[1].Info())
		again := must(m.Embed(t.Context(), texts, cache, quiet))
		if diff := cmp.Diff(
			e,
			again,
		); diff != "" || len(files) != 2 ||
			!os.SameFile(kept, must(os.Stat(cache+"/"+kept.Name()))) {
			t.Errorf("from a cache of %d files: %s", len(files), diff)
		}
	}
}
