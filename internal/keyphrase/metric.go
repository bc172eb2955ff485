package keyphrase

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/salient/salient/internal/ml/bootstrap"
	"github.com/salient/salient/text"
)

// Counts are what precision, recall and F1 are made from. Each of those is 0 where it would divide by 0.
type Counts struct {
	Correct, Predicted, Gold int
}

// Precision is the share of predictions that are correct.
func (c Counts) Precision() float64 { return float64(c.Correct) / float64(max(1, c.Predicted)) }

// Recall is the share of gold labels that were predicted.
func (c Counts) Recall() float64 { return float64(c.Correct) / float64(max(1, c.Gold)) }

// F1 is the harmonic mean of precision and recall.
func (c Counts) F1() float64 { return 2 * float64(c.Correct) / float64(max(1, c.Predicted+c.Gold)) }

func (c Counts) plus(d Counts) Counts {
	return Counts{c.Correct + d.Correct, c.Predicted + d.Predicted, c.Gold + d.Gold}
}

// Evaluation holds a result for each document, so any selection of its elements is an Evaluation too.
type Evaluation []Agreement

// Agreement says how one document was predicted.
type Agreement struct {
	identify, classify, relations Counts
	byClass                       map[string]Counts
}

// Evaluate compares each prediction with the gold document at the same index, which must have the same text.
func Evaluate(gold, predicted []text.Document) (Evaluation, error) {
	if len(gold) != len(predicted) {
		return nil, fmt.Errorf("there are %d gold documents but %d predictions", len(gold), len(predicted))
	}
	e := make(Evaluation, len(gold))
	for i, g := range gold {
		p, a := predicted[i], &e[i]
		for _, phrase := range p.Phrases {
			if phrase.End > len(g.Text) || phrase.In(g.Text) != phrase.In(p.Text) {
				return nil, fmt.Errorf("document %s: the gold text does not have the predicted phrase %.60q at its "+
					"offsets; predict on the gold documents' own texts",
					g.ID, phrase.In(p.Text))
			}
		}
		goldTypes, predictedTypes := TypesBySpan(g), TypesBySpan(p)
		a.identify = Counts{Predicted: len(predictedTypes), Gold: len(goldTypes)}
		for span := range predictedTypes {
			if _, ok := goldTypes[span]; ok {
				a.identify.Correct++
			}
		}
		offsets := text.NewOffsets(g.Text, text.CodePoints)
		a.byClass = map[string]Counts{}
		a.classify = countAgreement(goldTypes, predictedTypes, a.byClass)
		a.relations = countAgreement(typesByEnds(g, offsets), typesByEnds(p, offsets), a.byClass)
	}
	return e, nil
}

// Identify counts spans, whatever their types.
func (e Evaluation) Identify() Counts { return e.sum(func(a *Agreement) Counts { return a.identify }) }

// Classify counts spans with their types.
func (e Evaluation) Classify() Counts { return e.sum(func(a *Agreement) Counts { return a.classify }) }

// Relations counts relations, whose two ends must match in span and type.
func (e Evaluation) Relations() Counts {
	return e.sum(func(a *Agreement) Counts { return a.relations })
}

// Overall pools Classify and Relations.
func (e Evaluation) Overall() Counts { return e.Classify().plus(e.Relations()) }

// ByClass splits Overall by the type of phrase or relation.
func (e Evaluation) ByClass() map[string]Counts {
	total := map[string]Counts{}
	for _, a := range e {
		for class, c := range a.byClass {
			total[class] = total[class].plus(c)
		}
	}
	return total
}

// Interval returns the 95% bootstrap interval, over documents, of the F1 of a measure such as Evaluation.Identify.
func (e Evaluation) Interval(measure func(Evaluation) Counts, seed uint64) [2]float64 {
	return bootstrap.Interval(e, seed, func(sample Evaluation) float64 { return measure(sample).F1() })
}

func (e Evaluation) sum(part func(*Agreement) Counts) (total Counts) {
	for i := range e {
		total = total.plus(part(&e[i]))
	}
	return total
}

// countAgreement compares two sets of typed things. It returns the total, and adds each type's share to byClass.
func countAgreement[K comparable](gold, predicted map[K]string, byClass map[string]Counts) Counts {
	total := Counts{Predicted: len(predicted), Gold: len(gold)}
	for _, class := range gold {
		byClass[class] = byClass[class].plus(Counts{Gold: 1})
	}
	for key, class := range predicted {
		c := Counts{Predicted: 1}
		if want, ok := gold[key]; ok && want == class {
			c.Correct = 1
			total.Correct++
		}
		byClass[class] = byClass[class].plus(c)
	}
	return total
}

// TypesBySpan gives a span that is labelled twice its first type.
func TypesBySpan(doc text.Document) map[text.Span]string {
	types := make(map[text.Span]string, len(doc.Phrases))
	for _, p := range slices.Backward(doc.Phrases) {
		types[p.Span] = p.Type
	}
	return types
}

// relationEnd is what must match at each end of a relation.
type relationEnd struct {
	text.Span
	class string
}

// typesByEnds puts relations in the official scorer's normal form. It orders a pair of synonyms by their starts in code
// points, compared as strings. Then pair after pair moves the hyponym links of its first member to its second.
func typesByEnds(doc text.Document, offsets *text.Offsets) map[[2]relationEnd]string {
	ends := make([][2]relationEnd, len(doc.Relations))
	movedTo := map[relationEnd]relationEnd{}
	moved := func(end relationEnd) relationEnd {
		if to, ok := movedTo[end]; ok {
			return to
		}
		return end
	}
	startAsString := func(p text.Phrase) string { return strconv.Itoa(offsets.FromBytes(p.Start)) }
	// Going backwards, movedTo already holds where the later pairs would take a link.
	for i, r := range slices.Backward(doc.Relations) {
		from, to := doc.Phrases[r.From], doc.Phrases[r.To]
		if r.Type == text.SynonymOf && startAsString(from) > startAsString(to) {
			from, to = to, from
		}
		ends[i] = [2]relationEnd{{from.Span, from.Type}, {to.Span, to.Type}}
		if r.Type == text.SynonymOf {
			movedTo[ends[i][0]] = moved(ends[i][1])
		}
	}
	types := make(map[[2]relationEnd]string, len(ends))
	for i, r := range slices.Backward(doc.Relations) {
		if r.Type == text.HyponymOf {
			ends[i] = [2]relationEnd{moved(ends[i][0]), moved(ends[i][1])}
		}
		types[ends[i]] = r.Type
	}
	return types
}
