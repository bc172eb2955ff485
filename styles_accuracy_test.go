package salient

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/ml/bootstrap"
	"github.com/salient/salient/text"
)

// smallExam is for what only Small has learnt, since Best borrows it.
func smallExam(t *testing.T) exam {
	data := os.Getenv("SALIENT_DATA")
	if data == "" {
		t.Skip("SALIENT_DATA does not name the corpora")
	}
	return exam{t, sure(Load(t.Context(), Small)), data}
}

// records reads a corpus as eval does.
func (e exam) records(file string, marks format.Marks) (records []format.Record) {
	opts := format.ReadOptions{Context: e.Context(), Marks: marks, Labels: true, Warn: func(s string) { e.Error(s) }}
	sources, err := registry.List(filepath.Join(e.data, file), nil, opts)
	if err != nil {
		e.Skipf("%v; 'salient data' does not fetch this corpus", err)
	}
	for rec, err := range registry.Records(sources, nil, opts) {
		if err != nil || rec.Err != nil {
			e.Fatal(err, rec.Err)
		}
		records = append(records, rec)
	}
	return records
}

func documentsOf(records []format.Record) (docs []text.Document) {
	for _, rec := range records {
		docs = append(docs, rec.Document)
	}
	return docs
}

// publishedStyle scores a corpus in its own style, which must reach the least score.
func (e exam) publishedStyle(row, file string, least float64) {
	records := e.records(file, format.Words)
	gold, opts := documentsOf(records), EmphasisOptions{Style: records[0].EmphasisStyle()}
	measure := emphasis.BenchmarkFor(opts.Style, gold).Overall.Score
	results := sure(emphasis.Evaluate(gold, sure(e.model.EmphasizeAll(e.Context(), gold, opts))))
	e.published(row, measure(results), 0.008, interval(bootstrap.Interval(results, 1, measure)))
	if measure(results) < least {
		e.Errorf("%s is %.3f, and must be at least %.3f", row, measure(results), least)
	}
}

func TestSlideScoresAreAsPublished(t *testing.T) {
	eachBuiltIn(t, func(e exam) {
		e.publishedStyle("`slide`: CAD21 dev, Match at 1, 5 and 10", "slides/dev.txt.gz", 0.50)
	})
}

func TestProseAndSpeechScoresAreAsPublished(t *testing.T) {
	e := smallExam(t)
	e.publishedStyle("`prose`: authors' bold, test, top word", "prose-bold/test.jsonl.gz", 0.50)
	e.publishedStyle("`speech`: authors' italics, test, top word", "fiction-italics/test.jsonl.gz", 0.30)
	e.publishedStyle("`speech`: Helsinki test, two-way accuracy", "prosody/test.txt.gz", 0.815)
}

// These go against the model's taste, and some against the rules of the default picks.
const corrections = `**Never stop** learning
Do not **feed** the animals
Dream **big**, start small
**Your** future starts here
Make **it** happen
Welcome to South **Korea**
Work **hard**, play **hard**
**Join** the biggest summer festival **in town**
Everything **must** go
Open **late on weekends**`

func TestCorrectionsTakeAndSpareThePosters(t *testing.T) {
	if testing.Short() {
		t.Skip("this trains for a minute")
	}
	e := smallExam(t)
	var docs []text.Document
	for line := range strings.SplitSeq(corrections, "\n") {
		s, words, _ := plain.Unmark(line)
		docs = append(docs, text.Document{Text: s, Words: words})
	}
	before := sure(emphasis.Evaluate(e.emphasize(nil))).Mean()
	e.model = sure(Train(t.Context(), text.Emphasis, docs, TrainOptions{}))
	after := sure(emphasis.Evaluate(e.emphasize(nil))).Mean()
	if t.Logf("the posters go from %.3f to %.3f", before, after); before-after > 0.01 {
		t.Error("that is too far")
	}
	for _, want := range docs {
		got := sure(e.model.Emphasize(t.Context(), want.Text, EmphasisOptions{}))
		if !slices.EqualFunc(got.Words, want.Words, func(a, b text.Word) bool { return a.Emphasized == b.Emphasized }) {
			t.Errorf("%s came back as %s", plain.Mark(want), plain.Mark(got))
		}
	}
}
