package salient

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/internal/format/label/brat"
	"github.com/salient/salient/internal/format/label/semeval"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// These tests hold the built-in models to docs/reference/accuracy.md. With -v they print its figures, and with -short
// they check only the main ones.

// exam is a model and the corpora.
type exam struct {
	*testing.T
	model *Model
	data  string
}

func eachBuiltIn(t *testing.T, test func(exam)) {
	data := os.Getenv("SALIENT_DATA")
	if data == "" {
		t.Skip("SALIENT_DATA does not name the corpora")
	}
	for _, name := range []string{Small, Best} {
		t.Run(name, func(t *testing.T) {
			if name == Best && os.Getenv("SALIENT_TEST_HUB") == "" {
				t.Skip("SALIENT_TEST_HUB is not set, and this model needs a download")
			}
			test(exam{t, sure(Load(t.Context(), name)), data})
		})
	}
}

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// published compares a figure with the first number in the model's column of the named row. Processors sum in
// different orders, and a changed last bit can turn a rounding, and so a close call.
func (e exam) published(row string, got, tolerance float64, note string) {
	e.Logf("| %s | %.3f %s |", row, got, note)
	before := map[string]string{Best: `[^|]*\| `}[e.model.name]
	cells := regexp.MustCompile(`(?m)^\| ` + regexp.QuoteMeta(row) + ` \| ` + before + `([\d.]+)`).
		FindStringSubmatch(string(sure(os.ReadFile("docs/reference/accuracy.md"))))
	if cells == nil {
		e.Errorf("docs/reference/accuracy.md has no row %q", row)
	} else if want := sure(strconv.ParseFloat(cells[1], 64)); math.Abs(got-want) > tolerance {
		e.Errorf("%s is %.3f, and docs/reference/accuracy.md says %.3f", row, got, want)
	}
}

func interval(bounds [2]float64) string { return fmt.Sprintf("(%.3f to %.3f)", bounds[0], bounds[1]) }

// emphasize scores the development texts. With retype, the model gets only what that makes of each text.
func (e exam) emphasize(retype func(string) string) (gold, predicted []text.Document) {
	gold = formattest.Labelled(e, semeval.Format, format.Words, filepath.Join(e.data, "emphasis", "dev.txt"))
	docs := gold
	if retype != nil {
		docs = make([]text.Document, len(gold))
		for i := range gold {
			gold[i].Text = retype(gold[i].Text)
			docs[i].Text = gold[i].Text
		}
	}
	return gold, sure(e.model.EmphasizeAll(e.Context(), docs, EmphasisOptions{}))
}

// extract marks a split. A threshold of zero is the model's own.
func (e exam) extract(split string, given Given, threshold float64) (gold, predicted []text.Document) {
	gold = formattest.Labelled(e, brat.Format, format.Spans, filepath.Join(e.data, "scienceie", split, "*.txt"))
	return gold, sure(e.model.ExtractAll(e.Context(), gold, KeyphraseOptions{Given: given, Threshold: threshold}))
}

// recase changes only the letters whose two cases are equally long, so that the gold offsets hold.
func recase(to func(string) string) func(string) string {
	return func(s string) string {
		return strings.Map(func(r rune) rune {
			if changed := to(string(r)); len(changed) == len(string(r)) {
				return []rune(changed)[0]
			}
			return r
		}, s)
	}
}

func TestEmphasisScoresAreAsPublished(t *testing.T) {
	eachBuiltIn(t, func(e exam) {
		for _, form := range []struct {
			row    string
			retype func(string) string
		}{
			{"the corpus's tokens", nil},
			{"as people type it", strings.Clone},
			{"in capitals", recase(strings.ToUpper)},
			{"in lower case", recase(strings.ToLower)},
		} {
			if testing.Short() && form.retype != nil {
				continue
			}
			gold, predicted := e.emphasize(form.retype)
			match := sure(emphasis.Evaluate(gold, predicted))
			e.published(form.row, match.Mean(), 0.004, interval(match.Interval(1)))
			if form.retype != nil {
				continue
			}
			var r reliability
			for i, doc := range predicted {
				for j, w := range doc.Words {
					r.add(w.Score, gold[i].Words[j].Score)
				}
			}
			r.check(e, "words")
		}
	})
}

func TestKeyphraseScoresAreAsPublished(t *testing.T) {
	type measure = func(keyphrase.Evaluation) keyphrase.Counts
	identify, classify := keyphrase.Evaluation.Identify, keyphrase.Evaluation.Classify
	relations, overall := keyphrase.Evaluation.Relations, keyphrase.Evaluation.Overall
	eachBuiltIn(t, func(e exam) {
		for _, run := range []struct {
			split string
			given Given
			rows  map[string]measure
		}{
			{"dev", GivenNothing, map[string]measure{"dev: identify": identify, "dev: classify": classify}},
			{"test", GivenNothing, map[string]measure{"identify": identify, "classify": classify, "relations": relations, "overall": overall}},
			{"test", GivenSpans, map[string]measure{"classify, spans given": classify}},
			{"test", GivenPhrases, map[string]measure{"relations, phrases given": relations}},
		} {
			if testing.Short() && (run.split != "test" || run.given != GivenNothing) {
				continue
			}
			gold, predicted := e.extract(run.split, run.given, 0)
			scores := sure(keyphrase.Evaluate(gold, predicted))
			for row, of := range run.rows {
				tolerance := max(0.008, 5/float64(of(scores).Gold))
				e.published(row, of(scores).F1(), tolerance, interval(scores.Interval(of, 1)))
			}
			if run.split == "test" && run.given == GivenNothing {
				phraseReliability(gold, predicted).check(e, "phrases")
			}
		}
	})
}

// reliability sorts outcomes into five bins by their scores.
type reliability [5]struct{ count, scores, outcomes float64 }

func (r *reliability) add(score, outcome float64) {
	bin := &r[min(int(5*score), 4)]
	bin.count = bin.count + 1
	bin.scores = bin.scores + score
	bin.outcomes = bin.outcomes + outcome
}

func (r *reliability) check(e exam, what string) {
	for i, bin := range r {
		if bin.count > 0 {
			row := fmt.Sprintf("%s at %.1f to %.1f", what, float64(i)/5, float64(i+1)/5)
			e.published(
				row,
				bin.outcomes/bin.count,
				0.03,
				fmt.Sprintf("for %.3f (%.0f)", bin.scores/bin.count, bin.count),
			)
		}
	}
}

func phraseReliability(gold, predicted []text.Document) *reliability {
	var r reliability
	for i, doc := range predicted {
		right := map[text.Span]float64{}
		for _, p := range gold[i].Phrases {
			right[p.Span] = 1
		}
		for _, p := range doc.Phrases {
			r.add(p.Score, right[p.Span])
		}
	}
	return &r
}

// A few close calls fall the other way in any arithmetic, so on splits this small the bounds are wider than the
// differences that docs/reference/performance.md gives.
func TestIntegersCostLittle(t *testing.T) {
	eachBuiltIn(t, func(e exam) {
		var match, f1 [2]float64
		for i, model := range []*Model{e.model, sure(load(e.Context(), e.model.name, nn.Float32))} {
			e.model = model
			match[i] = sure(emphasis.Evaluate(e.emphasize(nil))).Mean()
			f1[i] = sure(keyphrase.Evaluate(e.extract("dev", GivenNothing, 0))).Overall().F1()
		}
		e.Logf(
			"Match_m is %.4f in integers and %.4f in floats; the overall F1 is %.4f and %.4f",
			match[0],
			match[1],
			f1[0],
			f1[1],
		)
		if match[1]-match[0] > 0.004 || f1[1]-f1[0] > 0.01 {
			e.Fail()
		}
	})
}
