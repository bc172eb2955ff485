package emphasis

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/salient/salient/text"
)

// Benchmark is the way in which one kind of corpus is scored.
type Benchmark struct {
	// Overall sums up the Measures, of which there may be none.
	Measures []Measure
	Overall  Measure
}

// Measure is one figure of a benchmark.
type Measure struct {
	Name  string
	Score func(Evaluation) float64
	Texts func(Evaluation) int // how many count
}

// The benchmarks.
var (
	// Posters is that of SemEval-2020 Task 10.
	Posters = matchAt(1, 2, 3, MaxM)
	// Slides is that of CAD21.
	Slides = matchAt(1, 5, maxSlideM)
	// Marks is for an author's bold or italics, of which a text has too few for Match_m.
	Marks = Benchmark{Overall: counted("top word", Evaluation.TopWord)}
	// Prominence is that of the Helsinki Prosody Corpus.
	Prominence = Benchmark{Overall: Measure{Name: "accuracy", Score: Evaluation.Accuracy, Texts: allTexts}}
)

func matchAt(ms ...int) Benchmark {
	mean := func(e Evaluation) float64 { return e.MeanAt(ms...) }
	b := Benchmark{Overall: Measure{Name: "mean", Score: mean, Texts: allTexts}}
	for _, m := range ms {
		match := func(e Evaluation) (float64, int) { return e.Match(m) }
		b.Measures = append(b.Measures, counted(fmt.Sprint("Match_", m), match))
	}
	return b
}

func counted(name string, measure func(Evaluation) (score float64, texts int)) Measure {
	return Measure{
		Name: name,
		Score: func(e Evaluation) float64 {
			score, _ := measure(e)
			return score
		},
		Texts: func(e Evaluation) int {
			_, texts := measure(e)
			return texts
		},
	}
}

func allTexts(e Evaluation) int { return len(e) }

// leastProminentShare tells labels of prominence, which about half of all words have, from an author's marks.
const leastProminentShare = 0.35

// BenchmarkFor returns the benchmark that suits labelled texts of a style.
func BenchmarkFor(style text.Style, gold []text.Document) *Benchmark {
	var words int
	var marked float64
	graded := slices.ContainsFunc(gold, isGraded)
	for _, doc := range gold {
		words += len(doc.Words)
		for _, w := range doc.Words {
			marked += indicator(hasScore(w))
		}
	}
	switch {
	case style == text.Slide && graded:
		return &Slides
	case style == text.Poster || style == "" || graded:
		return &Posters
	case style == text.Speech && marked >= leastProminentShare*float64(words):
		return &Prominence
	}
	return &Marks
}

// isGraded reports whether a document's labels are shares of raters, and not one person's marks.
func isGraded(doc text.Document) bool {
	return slices.ContainsFunc(doc.Words, func(w text.Word) bool { return 0 < w.Score && w.Score < 1 })
}

// longWord is the length in characters from which the trivial rule calls a word prominent.
const longWord = 4

// ByLength returns the predictions of the trivial rule, by which a longer word scores higher.
func ByLength(gold []text.Document) []text.Document {
	docs := cloneWords(gold)
	for _, doc := range docs {
		for i, w := range doc.Words {
			length := float64(utf8.RuneCountInString(w.In(doc.Text)))
			doc.Words[i].Score = length / (length + longWord)
		}
	}
	return docs
}
