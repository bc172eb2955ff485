package salient

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/internal/ml/bootstrap"
	"github.com/salient/salient/text"
)

func loadMultilingual(t *testing.T) *Model {
	if os.Getenv("SALIENT_TEST_HUB") == "" {
		t.Skip("SALIENT_TEST_HUB is not set, and this model needs a download")
	}
	return sure(Load(t.Context(), Multilingual))
}

func multilingualExam(t *testing.T) exam {
	e := smallExam(t)
	e.model = loadMultilingual(t)
	return e
}

func (e exam) keywordTests(name string) []text.Document {
	return documentsOf(e.records("keywords/test/"+name+".jsonl.gz", format.Keywords))
}

func TestMultilingualKeywordsAreAsPublished(t *testing.T) {
	for _, c := range []struct {
		row, file string
		tops      []int
		slow      bool
	}{
		{"French abstracts", "fr", []int{5, 10}, false},
		{"Chinese abstracts", "zh", []int{5, 10}, false},
		{"Spanish papers", "es", []int{5, 10}, true},
		{"English: authors' keywords", "authors", []int{5}, false},
		{"English: Inspec", "inspec", []int{10}, true},
		{"English: DUC-2001", "duc2001", []int{10}, true},
		{"English: SemEval-2010", "semeval2010", []int{10}, true},
		{"English: NUS", "nus", []int{10}, true},
	} {
		t.Run(c.file, func(t *testing.T) {
			if c.slow {
				skipUnlessSlow(t)
			}
			e := multilingualExam(t)
			gold := e.keywordTests(c.file)
			scores := sure(keyword.Evaluate(gold, sure(e.model.KeywordsAll(t.Context(), gold, KeywordOptions{}))))
			for _, top := range c.tops {
				row := fmt.Sprintf("%s, F1@%d", c.row, top)
				e.published(row, scores.At(top).F1(), 0.008, interval(scores.Interval(top, 1)))
			}
		})
	}
}

func TestMultilingualPhrasesAreAsPublished(t *testing.T) {
	e := multilingualExam(t)
	scores := sure(keyphrase.Evaluate(e.extract("test", GivenNothing, 0)))
	for row, of := range map[string]func(keyphrase.Evaluation) keyphrase.Counts{
		"English: ScienceIE, identify": keyphrase.Evaluation.Identify,
		"English: ScienceIE, classify": keyphrase.Evaluation.Classify,
	} {
		e.published(row, of(scores).F1(), 0.008, interval(scores.Interval(of, 1)))
	}

	gold, types := e.entities("train/ncbi_disease/test")
	e.publishedTypes("English: NCBI disease", e.findByName(e.model, gold, types))
	mean := 0.0
	for _, field := range []string{"ai", "literature", "music", "politics", "science"} {
		gold, types := e.entities("unseen/crossner_" + field + "/test")
		mean += e.findByName(e.model, gold, types).Classify().F1() / 5
	}
	e.published("English: CrossNER, the mean of five", mean, 0.005, "")
}

func TestMultilingualEmphasisIsAsPublished(t *testing.T) {
	e := multilingualExam(t)
	posters := sure(emphasis.Evaluate(e.emphasize(nil)))
	e.published("English: posters", posters.Mean(), 0.004, interval(posters.Interval(1)))
	for _, c := range []struct{ row, file string }{
		{"English: slides", "slides/dev.txt.gz"},
		{"English: prose, top word", "prose-bold/test.jsonl.gz"},
		{"English: italics, top word", "fiction-italics/test.jsonl.gz"},
		{"English: prominence", "prosody/test.txt.gz"},
	} {
		records := e.records(c.file, format.Words)
		gold, opts := documentsOf(records), EmphasisOptions{Style: records[0].EmphasisStyle()}
		measure := emphasis.BenchmarkFor(opts.Style, gold).Overall.Score
		results := sure(emphasis.Evaluate(gold, sure(e.model.EmphasizeAll(t.Context(), gold, opts))))
		e.published(c.row, measure(results), 0.008, interval(bootstrap.Interval(results, 1, measure)))
	}
}

// There are no labels of emphasis outside English. But the word that is stressed in a title should often be part of one
// of the paper's keywords.
func TestMultilingualTitlesAreAsPublished(t *testing.T) {
	e := multilingualExam(t)
	for _, c := range []struct{ row, file string }{
		{"English titles", "authors"}, {"French titles", "fr"}, {"Spanish titles", "es"}, {"Chinese titles", "zh"},
	} {
		var titles, stressed, longest, anyWord float64
		for _, paper := range e.keywordTests(c.file) {
			doc := sure(e.model.Emphasize(t.Context(), paper.Title, EmphasisOptions{Top: 1, Style: text.Poster}))
			inKeyword := wordsInKeywords(doc, paper.Keywords)
			if !slices.Contains(inKeyword, 1) {
				continue
			}
			titles++
			longestWord := 0
			for i, w := range doc.Words {
				anyWord += inKeyword[i] / float64(len(doc.Words))
				if w.Emphasized {
					stressed += inKeyword[i]
				}
				if utf8.RuneCountInString(w.Text) > utf8.RuneCountInString(doc.Words[longestWord].Text) {
					longestWord = i
				}
			}
			longest += inKeyword[longestWord]
		}
		e.published(
			c.row,
			stressed/titles,
			0.02,
			fmt.Sprintf("| %.3f | %.3f | %.0f", longest/titles, anyWord/titles, titles),
		)
	}
}

// wordsInKeywords returns 1 for each word that overlaps a place where a keyword stands, and 0 for the others.
func wordsInKeywords(doc text.Document, keywords []text.Keyword) []float64 {
	lower, marks := recase(strings.ToLower), make([]float64, len(doc.Words))
	for _, k := range keywords {
		start := strings.Index(lower(doc.Text), lower(k.Text))
		for i, w := range doc.Words {
			if start >= 0 && w.Overlaps(text.Span{Start: start, End: start + len(k.Text)}) {
				marks[i] = 1
			}
		}
	}
	return marks
}
