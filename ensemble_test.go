package salient_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// withSmallBehind returns a model with the parts of m and then those of Small, as Best has.
func withSmallBehind(t *testing.T, m *salient.Model) *salient.Model {
	var parts []model.Part
	for _, source := range []*salient.Model{m, small()} {
		path := written(t, nil)
		must(0, source.Save(path))
		for _, part := range must(model.Open(path)).Parts {
			part.Name += "-" + source.Info().Checksum[len("sha256:"):][:8]
			parts = append(parts, part)
		}
	}
	path := written(t, nil)
	must(0, model.NewFile(parts...).Save(path))
	return must(salient.Load(t.Context(), path))
}

func TestThePartsThatHaveLearntAStyleAreAveraged(t *testing.T) {
	tiny := tinyModel(t) // it has learnt only posters
	both := withSmallBehind(t, tiny)
	doc := text.Document{Text: "we ate rice with oil today"}

	ofTiny := scoresIn(t, tiny, text.Poster, doc)
	ofSmall := scoresIn(t, small(), text.Poster, doc)
	for i, got := range scoresIn(t, both, text.Poster, doc) {
		if want := (ofTiny[i] + ofSmall[i]) / 2; math.Abs(got-want) > 1e-9 || ofTiny[i] == ofSmall[i] {
			t.Errorf("word %d scores %v, where the members give %v and %v", i, got, ofTiny[i], ofSmall[i])
		}
	}
	if diff := cmp.Diff(scoresIn(t, small(), text.Speech, doc), scoresIn(t, both, text.Speech, doc)); diff != "" {
		t.Errorf("speech, which only Small has learnt: %s", diff)
	}
}

func TestPhrasesComeWithTheKeywordsOfAnotherPart(t *testing.T) {
	got := must(withSmallBehind(t, tinyModel(t)).Extract(t.Context(), abstract, salient.KeyphraseOptions{}))
	want := must(small().Keywords(t.Context(), abstract, salient.KeywordOptions{}))
	if diff := cmp.Diff(want.Keywords, got.Keywords); diff != "" || len(got.Keywords) == 0 {
		t.Errorf("got %v: %s", got.Keywords, diff)
	}
}

func TestThePartsThatGiveTheSameTypesAreAveraged(t *testing.T) {
	doc := text.Document{
		Text:    clinicNote,
		Phrases: []text.Phrase{{Span: text.Span{Start: 14, End: 20}, Type: "disease"}},
	}
	slight := salient.TrainOptions{Epochs: 2, LearningRate: 2e-5}
	other := must(salient.Train(t.Context(), text.Keyphrases, []text.Document{doc}, slight))
	scoreOfAsthma := func(m *salient.Model) float64 {
		found := must(m.Extract(t.Context(), clinicNote, salient.KeyphraseOptions{Labels: []string{"disease"}})).Phrases
		if len(found) == 0 || found[0].Text != "asthma" {
			t.Fatalf("found %v", found)
		}
		return found[0].Score
	}
	ofOther, ofSmall := scoreOfAsthma(other), scoreOfAsthma(small())
	got := scoreOfAsthma(withSmallBehind(t, other))
	if math.Abs(got-(ofOther+ofSmall)/2) > 1e-6 || math.Abs(ofOther-ofSmall) < 1e-3 {
		t.Errorf("it scores %v, where the members give %v and %v", got, ofOther, ofSmall)
	}
}

func TestAPartWithOtherTypesIsNoMember(t *testing.T) {
	const s = "we ate rice with oil today"
	want := must(tinyModel(t).Extract(t.Context(), s, salient.KeyphraseOptions{})).Phrases
	got := must(withSmallBehind(t, tinyModel(t)).Extract(t.Context(), s, salient.KeyphraseOptions{})).Phrases
	if diff := cmp.Diff(want, got); diff != "" || len(got) == 0 {
		t.Errorf("got %v: %s", got, diff)
	}
}
