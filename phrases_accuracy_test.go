package salient

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/text"
)

func skipUnlessSlow(t *testing.T) {
	if os.Getenv("SALIENT_TEST_SLOW") == "" {
		t.Skip("SALIENT_TEST_SLOW is not set, and this takes a minute or two")
	}
}

func TestKeywordScoresAreAsPublished(t *testing.T) {
	for _, c := range []struct {
		row, file string
		top       int
		slow      bool
	}{
		{"authors' keywords, F1@5", "authors", 5, false},
		{"Inspec, F1@10", "inspec", 10, false},
		{"DUC-2001, F1@10", "duc2001", 10, true},
		{"SemEval-2010, F1@10", "semeval2010", 10, true},
		{"NUS, F1@10", "nus", 10, true},
	} {
		t.Run(c.file, func(t *testing.T) {
			if c.slow {
				skipUnlessSlow(t)
			}
			e := smallExam(t)
			gold := documentsOf(e.records("keywords/test/"+c.file+".jsonl.gz", format.Keywords))
			scores := sure(keyword.Evaluate(gold, sure(e.model.KeywordsAll(t.Context(), gold, KeywordOptions{}))))
			e.published(c.row, scores.At(c.top).F1(), 0.005, interval(scores.Interval(c.top, 1)))
		})
	}
}

// withOnly keeps the phrases of these types.
func withOnly(docs []text.Document, types []string) []text.Document {
	docs = slices.Clone(docs)
	for i := range docs {
		docs[i].Phrases = slices.DeleteFunc(
			slices.Clone(docs[i].Phrases),
			func(p text.Phrase) bool { return !slices.Contains(types, p.Type) },
		)
	}
	return docs
}

// entities reads a corpus without its type "miscellaneous", and returns its other types.
func (e exam) entities(name string) (gold []text.Document, types []string) {
	gold = documentsOf(e.records(filepath.Join("entities", name+".jsonl.gz"), format.Spans))
	types = slices.DeleteFunc(keyphrase.TypesIn(gold), func(name string) bool { return name == "miscellaneous" })
	return withOnly(gold, types), types
}

func (e exam) findByName(m *Model, gold []text.Document, labels []string) keyphrase.Evaluation {
	return sure(
		keyphrase.Evaluate(gold, sure(m.ExtractAll(e.Context(), gold, KeyphraseOptions{Labels: labels, Flat: true}))),
	)
}

func (e exam) publishedTypes(row string, scores keyphrase.Evaluation) float64 {
	e.published(row, scores.Classify().F1(), 0.005, interval(scores.Interval(keyphrase.Evaluation.Classify, 1)))
	return scores.Classify().F1()
}

func TestScoresByNameAreAsPublished(t *testing.T) {
	eachBuiltIn(t, func(e exam) {
		mean := 0.0
		for _, field := range []string{"ai", "literature", "music", "politics", "science"} {
			gold, types := e.entities("unseen/crossner_" + field + "/test")
			mean += e.publishedTypes("CrossNER "+field, e.findByName(e.model, gold, types)) / 5
		}
		e.published("CrossNER, the mean of the five", mean, 0.005, "")
		if testing.Short() {
			return
		}
		for row, name := range map[string]string{
			"MIT movie":      "unseen/mit_movie/test",
			"MIT restaurant": "unseen/mit_restaurant/test",
			"NCBI disease":   "train/ncbi_disease/test",
		} {
			gold, types := e.entities(name)
			e.publishedTypes(row, e.findByName(e.model, gold, types))
		}
	})
}

// The texts of these corpora name next to no disease, so whatever is found was swallowed.
func TestWhatOneNameSwallowsIsAsPublished(t *testing.T) {
	eachBuiltIn(t, func(e exam) {
		for row, name := range map[string]string{
			"CrossNER ai": "unseen/crossner_ai/test",
			"SciERC":      "train/scierc/dev",
			"SOFC-Exp":    "train/sofc/test",
		} {
			gold, _ := e.entities(name)
			counts := e.findByName(e.model, gold, []string{"disease"}).Classify()
			perHundred := 100 * float64(counts.Predicted) / float64(counts.Gold)
			e.published("`disease` in "+row, perHundred, 0.2, fmt.Sprintf("(%d for %d)", counts.Predicted, counts.Gold))
		}
	})
}
