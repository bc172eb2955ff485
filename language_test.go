package salient_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

const french = "Nous avons mangé du riz avec une sauce piquante."

func TestOtherLanguagesAreRefusedAndTheRestIsDone(t *testing.T) {
	small, ctx := must(salient.Load(t.Context(), salient.Small)), t.Context()
	docs := []text.Document{
		{Text: french},
		{Text: "We deposited zinc oxide by atomic layer deposition."},
		{Title: "今天的天气非常好"},
		{Text: "Live la dolce vita"},
	}
	for job, all := range map[text.Job]func([]text.Document) ([]text.Document, error){
		text.Emphasis: func(docs []text.Document) ([]text.Document, error) {
			return small.EmphasizeAll(ctx, docs, salient.EmphasisOptions{})
		},
		text.Keywords: func(docs []text.Document) ([]text.Document, error) {
			return small.KeywordsAll(ctx, docs, salient.KeywordOptions{})
		},
		text.Keyphrases: func(docs []text.Document) ([]text.Document, error) {
			return small.ExtractAll(ctx, docs, salient.KeyphraseOptions{})
		},
	} {
		got, err := all(docs)
		if refusal, ok := errors.AsType[*salient.LanguageError](
			err,
		); !ok ||
			!cmp.Equal(refusal.Documents, []int{0, 2}) {
			t.Fatalf("%s: got the error %#v", job, err)
		}
		english := must(all([]text.Document{docs[1], docs[3]}))
		if diff := cmp.Diff([]text.Document{docs[0], english[0], docs[2], english[1]}, got); diff != "" {
			t.Errorf("%s: %s", job, diff)
		}
		if _, err := all(docs[:1]); !errors.Is(err, salient.ErrLanguage) {
			t.Errorf("%s: a lone French text gives %v", job, err)
		}
	}
}

func TestAModelIsHeldToEnglishOnlyIfItHasMetNothingElse(t *testing.T) {
	save := func(m *salient.Model) string {
		path := filepath.Join(t.TempDir(), "model")
		return must(path, m.Save(path))
	}
	train := func(base string, docs []text.Document) string {
		return save(
			must(salient.Train(t.Context(), text.Emphasis, docs, salient.TrainOptions{Encoder: base, Epochs: 1})),
		)
	}
	inEnglish := recipes(4, 1)
	inFrench := []text.Document{{Text: french, Words: []text.Word{{Span: text.Span{End: 4}, Score: 1}}}}
	const version1 = "testdata/models/emphasis-finetune"
	copyOfSmall := save(must(salient.Load(t.Context(), salient.Small)))
	salient.StandInForSmall(t, must(os.ReadFile(version1)))
	frenchFromSmall := train(salient.Small, inFrench)

	for name, c := range map[string]struct {
		path string
		held bool
	}{
		"a saved copy of small":          {copyOfSmall, true},
		"small, then English":            {train(salient.Small, inEnglish), true},
		"an encoder, then English":       {train(tinyOptions.Encoder, inEnglish), true},
		"small, then French":             {frenchFromSmall, false},
		"small, then French and English": {train(frenchFromSmall, inEnglish), false},
		"a file of version 1":            {version1, false},
	} {
		_, err := must(salient.Load(t.Context(), c.path)).Emphasize(t.Context(), french, salient.EmphasisOptions{})
		if held := errors.Is(err, salient.ErrLanguage); held != c.held || !held && err != nil {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}
