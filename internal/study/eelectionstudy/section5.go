package eelectionstudy

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/lang/syntax"
	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

// planSection5 trains the first stacker again, with each kind of further features.
func (s *Study) planSection5() {
	first := s.full[0]
	withSyntax := s.add("with tags, relations and entities", first.Member, s.trainAndDev(), s.syntaxFeatures)
	s.ablations = []voter{first, withSyntax}
	if len(s.Fields) > 1 {
		s.fields = steps.Add(s.plan, "fields of documents", time.Minute, s.classifyFields)
		withField := s.add("with the document’s field", first.Member, s.trainAndDev(), s.fieldFeatures)
		s.ablations = append(s.ablations, withField)
	}
}

// fields is the result of the stacker that classifies documents.
type fields struct {
	Accuracy float64           // on a tenth of its own documents, which it did not learn
	Opinion  eelection.Opinion // on allDocuments
}

// fieldDocuments is the most that are taken of a field.
const fieldDocuments = 1500

func (s *Study) classifyFields(ctx context.Context, step steps.Step) (fields, error) {
	task, err := s.task(ctx)
	if err != nil {
		return fields{}, err
	}
	m := s.full[0].Member
	table := task.Vectors[m.Vectors]
	var learnt, heldOut []eelection.Example
	for field, docs := range s.Fields {
		for i, doc := range docs[:min(len(docs), fieldDocuments)] {
			e := eelection.Example{Class: field, Extra: meanVector(doc, table)}
			if i%10 == 0 {
				heldOut = append(heldOut, e)
			} else {
				learnt = append(learnt, e)
			}
		}
	}
	asked := slices.Clone(heldOut)
	for _, doc := range s.allDocuments() {
		asked = append(asked, eelection.Example{Extra: meanVector(doc, table)})
	}
	m.Vectors = eelection.NoVectors
	opinion, err := trainAndClassify(ctx, m, eelection.Task{Classes: len(s.Fields)}, learnt, asked, step)
	if err != nil {
		return fields{}, err
	}
	return fields{Accuracy: opinion.Accuracy(heldOut), Opinion: opinion[len(heldOut):]}, nil
}

// meanVector is a document's embedding.
func meanVector(doc text.Document, table *vectors.Table) []float32 {
	mean, words := make([]float32, table.Width()), text.Words(doc.Text)
	for _, word := range words {
		if vector := table.Find(word.In(doc.Text)); vector != nil {
			kernel.AddScaled(mean, vector, 1/float32(len(words)))
		}
	}
	return mean
}

func (s *Study) fieldFeatures(context.Context) (features [][]float32, err error) {
	for i, doc := range s.allDocuments() {
		features = append(features, slices.Repeat([][]float32{s.fields.Opinion[i]}, len(doc.Phrases))...)
	}
	return features, nil
}

// syntaxFeatures has a column of ones and zeros for each fact that syntaxOf gives of a phrase in train or dev.
func (s *Study) syntaxFeatures(ctx context.Context) ([][]float32, error) {
	ud, uner, err := s.Inputs.Treebank()
	if err != nil {
		return nil, err
	}
	annotator, err := syntax.Train(ctx, ud, uner)
	if err != nil {
		return nil, err
	}
	var facts [][]string
	known := map[string]bool{}
	for i, doc := range s.allDocuments() {
		spans := text.Tokens(doc.Text)
		words := make([]string, len(spans))
		for j, span := range spans {
			words[j] = span.In(doc.Text)
		}
		tokens, err := annotator.Annotate(words)
		if err != nil {
			return nil, err
		}
		for _, p := range doc.Phrases {
			facts = append(facts, syntaxOf(p.Span, spans, tokens))
			for _, fact := range facts[len(facts)-1] {
				if i < len(s.Train)+len(s.Dev) {
					known[fact] = true
				}
			}
		}
	}
	columns := slices.Sorted(maps.Keys(known))
	features := make([][]float32, len(facts))
	for i := range facts {
		features[i] = make([]float32, len(columns))
		for _, fact := range facts[i] {
			if column, ok := slices.BinarySearch(columns, fact); ok {
				features[i][column] = 1
			}
		}
	}
	return features, nil
}

// syntaxOf describes a phrase by the tags and entities in it, and by how its heads hang in the sentence.
func syntaxOf(phrase text.Span, spans []text.Span, tokens []syntax.Token) (facts []string) {
	inside := func(i int) bool { return i != syntax.Root && spans[i].Overlaps(phrase) }
	for i, t := range tokens {
		if !inside(i) {
			if inside(t.Head) {
				facts = append(facts, "dependent "+t.Relation)
			}
			continue
		}
		facts = append(facts, "tag "+t.Tag, "entity "+t.Entity)
		if inside(t.Head) {
			continue
		}
		facts = append(facts, "head "+t.Tag, "relation "+t.Relation)
		if t.Head != syntax.Root {
			facts = append(facts, "governor "+tokens[t.Head].Tag)
		}
	}
	return facts
}
