package keyphrase

import (
	"strings"
	"testing"

	"github.com/salient/salient/text"
)

// marked makes a document from a text in which [brackets] hold the phrases, all Materials that score 0.5.
func marked(markup string, relations ...text.Relation) text.Document {
	doc := text.Document{ID: "x", Text: strings.NewReplacer("[", "", "]", "").Replace(markup), Relations: relations}
	var open []int
	at := 0
	for _, b := range []byte(markup) {
		switch b {
		case '[':
			open = append(open, len(doc.Phrases))
			doc.Phrases = append(doc.Phrases, text.Phrase{Span: text.Span{Start: at}, Type: text.Material, Score: 0.5})
		case ']':
			p := &doc.Phrases[open[len(open)-1]]
			p.End, p.Text, open = at, doc.Text[p.Start:at], open[:len(open)-1]
		default:
			at++
		}
	}
	return doc
}

func synonyms(a, b int) text.Relation { return text.Relation{Type: text.SynonymOf, From: a, To: b} }
func hyponym(a, b int) text.Relation  { return text.Relation{Type: text.HyponymOf, From: a, To: b} }

func evaluateOne(t *testing.T, gold, predicted text.Document) Evaluation {
	t.Helper()
	e, err := Evaluate([]text.Document{gold}, []text.Document{predicted})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEvaluate(t *testing.T) {
	gold := marked("[tin] ([Sn]) is a [metal] in [solder]", synonyms(0, 1), hyponym(0, 2))
	predicted := marked("[tin] ([Sn]) [is] a [[metal]] in solder", synonyms(1, 0), hyponym(0, 3))
	predicted.Phrases[3].Type = text.Task // the first type of a span counts
	e := evaluateOne(t, gold, predicted)
	for name, c := range map[string][2]Counts{
		"identify":  {e.Identify(), {3, 4, 4}},
		"classify":  {e.Classify(), {2, 4, 4}},
		"relations": {e.Relations(), {1, 2, 2}},
		"overall":   {e.Overall(), {3, 6, 6}},
		"Material":  {e.ByClass()[text.Material], {2, 3, 4}},
		"Task":      {e.ByClass()[text.Task], {0, 1, 0}},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got %+v, want %+v", name, c[0], c[1])
		}
	}
	if got := e.Interval(Evaluation.Identify, 1); got != [2]float64{0.75, 0.75} {
		t.Errorf("the interval of one document is %v", got)
	}
}

func TestAHyponymMayHangOnEitherSynonym(t *testing.T) {
	const s = "[tin] ([Sn]) is a [metal]"
	e := evaluateOne(t, marked(s, synonyms(0, 1), hyponym(0, 2)), marked(s, synonyms(0, 1), hyponym(1, 2)))
	if got := e.Relations().F1(); got != 1 {
		t.Errorf("F1 is %v, want 1", got)
	}
}

func TestSynonymsAreOrderedByOffsetsAsStrings(t *testing.T) {
	// "10" sorts before "5", so the gold link moves from Sn to tin, where the prediction has it.
	const s = "Soft [tin] ([Sn]) is a [metal]"
	e := evaluateOne(t, marked(s, synonyms(0, 1), hyponym(1, 2)), marked(s, hyponym(0, 2)))
	if got := e.Relations(); got != (Counts{1, 1, 2}) {
		t.Errorf("got %+v", got)
	}
}

func TestPredictionsOnAnotherTextAreRefused(t *testing.T) {
	if _, err := Evaluate([]text.Document{marked("[tin]")}, []text.Document{marked("a [tin]")}); err == nil {
		t.Error("no error")
	}
}
