package keyword

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

func indexOf(t *testing.T, title, s string) *index {
	t.Helper()
	r := tinyEncoder(t).ReadTitled(title, s)
	return newIndex(r, s, languageOf(r))
}

func tinyEncoder(t *testing.T) *encoder.Encoder {
	t.Helper()
	file, err := model.Open("../../testdata/models/keyphrases-finetune")
	if err != nil {
		t.Fatal(err)
	}
	part := file.Parts[0]
	e, err := encoder.New(&nn.Weights{From: part.Tensors}, part.Body.Encoder)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// favouring selects as if the network had put the mentions with these spellings first, in this order.
func favouring(x *index, s Selection, spellings ...string) []text.Keyword {
	e := &evidence{index: x, keyword: make([]float32, len(x.mentions)), phrase: make([]float32, len(x.mentions))}
	for i, m := range x.mentions {
		if rank := slices.Index(spellings, x.Form(m.tokens)); rank >= 0 {
			e.keyword[i] = float32(len(spellings) - rank)
		}
	}
	return ranking{}.keywords(e, s)
}

func textsOf(keywords []text.Keyword) (texts []string) {
	for _, k := range keywords {
		texts = append(texts, k.Text)
	}
	return texts
}

func candidatesOf(x *index) (forms []string) {
	for _, m := range x.mentions {
		if !m.partOfName {
			forms = append(forms, x.Form(m.tokens))
		}
	}
	return forms
}

func TestVariantsAreOneKeywordInItsCommonestSpelling(t *testing.T) {
	const s = "Carbon nanotubes (CNTs) bend. A carbon-nanotube broke, as carbon nanotubes do. We like carbon nanotubes; the CNT is thin."
	got := favouring(indexOf(t, "", s), Selection{Top: 3}, "CNT", "carbon-nanotube", "Carbon nanotubes", "nanotubes", "thin")
	var places []string
	for _, span := range got[0].Spans {
		places = append(places, span.In(s))
	}
	want := []string{"Carbon nanotubes", "CNTs", "carbon-nanotube", "carbon nanotubes", "carbon nanotubes", "CNT"}
	if got[0].Text != "carbon nanotubes" || got[1].Text != "thin" || !slices.Equal(places, want) {
		t.Errorf("the keywords are %q, and the first stands as %q", textsOf(got), places)
	}
}

func TestAKeywordOfTheTitleAloneHasNoSpans(t *testing.T) {
	const s = "Pines grew back after the fire."
	got := favouring(indexOf(t, "Prescribed fire in pine savannas", s), Selection{Top: 2}, "savannas", "Pines")
	if got[0].Text != "savannas" || got[0].Spans == nil || len(got[0].Spans) != 0 {
		t.Errorf("the first is %+v", got[0])
	}
	if want := []text.Span{{Start: 0, End: 5}}; !slices.Equal(got[1].Spans, want) {
		t.Errorf("the second is %+v", got[1])
	}
}

func TestCandidatesAreWholePhrases(t *testing.T) {
	got := candidatesOf(indexOf(t, "", "As Lind et al. showed in 2019, the quality of life in South Korea rose by 12 (type 2 diabetes fell)."))
	for _, whole := range []string{"quality of life", "South Korea", "type 2 diabetes"} {
		if !slices.Contains(got, whole) {
			t.Errorf("%q is not among %q", whole, got)
		}
	}
	for _, part := range []string{"et al.", "et al", "Lind et", "2019", "12", "2", "Korea", "South", "quality of", "the quality", "12 (type"} {
		if slices.Contains(got, part) {
			t.Errorf("%q is a candidate", part)
		}
	}
}

func TestNeverMakesRoomForTheNext(t *testing.T) {
	x := indexOf(t, "", "Wolves hunt elk, and elk eat willows.")
	got := favouring(x, Selection{Top: 2, Never: keyphrase.Exclude([]string{"willow"})}, "willows", "elk", "Wolves")
	if diff := cmp.Diff([]string{"elk", "Wolves"}, textsOf(got)); diff != "" {
		t.Error(diff)
	}
}

func TestSideMatterGivesNoCandidates(t *testing.T) {
	var paper strings.Builder
	for page := range 4 {
		fmt.Fprintf(&paper, "%s\nJournal of Moss Studies %d\n", strings.Repeat("Peat stores carbon in bogs. ", 40), page+1)
	}
	paper.WriteString("Acknowledgements\nWe thank the Lichen Trust.\n\nLiterature\u00a0cited\u00a0\n1. Sphagnum atlas.\n\nAppendix A\nWater tables.\n")
	got := strings.Join(candidatesOf(indexOf(t, "", paper.String())), "|")
	for word, want := range map[string]bool{"Peat": true, "Water tables": true, "Moss": false, "Lichen": false, "Sphagnum": false} {
		if strings.Contains(got, word) != want {
			t.Errorf("%q among the candidates: %t", word, !want)
		}
	}
}

func TestATitleThatOpensTheTextIsReadOnce(t *testing.T) {
	for _, s := range []string{"Peat bogs. They burn.", "Peat\u00a0bogs. They burn.", " Peat\nbogs. They burn."} {
		if r := tinyEncoder(t).ReadTitled("Peat bogs", s); r.TitleTokens != 0 {
			t.Errorf("%q is read after %d tokens of its title", s, r.TitleTokens)
		}
	}
	if r := tinyEncoder(t).ReadTitled("Peat bogs", "Peat burns."); r.TitleTokens != 2 {
		t.Errorf("a text that lacks its title is read after %d tokens of it", r.TitleTokens)
	}
}

func TestRankingWeighsTheEvidence(t *testing.T) {
	x := indexOf(t, "", "peat bogs; peat")
	if got := candidatesOf(x); !slices.Equal(got, []string{"peat", "peat bogs", "bogs", "peat"}) {
		t.Fatalf("the mentions are %q", got)
	}
	e := &evidence{index: x, keyword: []float32{1, -1, 0, -3}, phrase: []float32{-9, 0, 30, 30}}
	got := ranking{Mean: 0.5, Phrase: 2, Compound: 3}.logits(e)
	for i, want := range []float64{0, -1 + 2*math.Log(0.5) + 3, 0} {
		if math.Abs(float64(got[i])-want) > 1e-5 {
			t.Errorf("term %d has %v, want %v", i, got[i], want)
		}
	}
}

func TestF1CountsStemsAgainstAllGoldKeywords(t *testing.T) {
	doc := func(keywords ...string) (d text.Document) {
		for _, k := range keywords {
			d.Keywords = append(d.Keywords, text.Keyword{Text: k})
		}
		return d
	}
	gold := []text.Document{doc("Neural networks", "self-training", "absent"), doc("fire", "fires")}
	predicted := []text.Document{doc("neural network", "neural networks", "data", "self training"), doc("ash")}
	e, err := Evaluate(gold, predicted)
	if err != nil {
		t.Fatal(err)
	}
	for k, want := range map[int]keyphrase.Counts{2: {Gold: 4, Predicted: 3, Correct: 1}, 5: {Gold: 4, Predicted: 4, Correct: 2}} {
		if got := e.At(k); got != want {
			t.Errorf("at %d: %+v, want %+v", k, got, want)
		}
	}
}
