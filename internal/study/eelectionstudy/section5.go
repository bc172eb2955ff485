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

func (s *Study) allDocuments() []text.Document { return slices.Concat(s.Train, s.Dev, s.Test) }

// fields is the result of the stacker that classifies documents.
type fields struct {
	Accuracy float64           // on a tenth of its own documents, which it did not learn
	Opinion  eelection.Opinion // on allDocuments
}

// fieldDocuments is the most that are taken of a field.
const fieldDocuments = 1500

func (s *Study) classifyFields(m eelection.Member) *fields {
	return steps.Add(s.plan, "fields of documents", time.Minute, func(ctx context.Context, step steps.Step) (f fields, err error) {
		task, err := s.task(ctx)
		if err != nil {
			return f, err
		}
		table := task.Vectors[m.Vectors]
		var learnt, asked []eelection.Example
		for field, docs := range s.Fields {
			for i, doc := range docs[:min(len(docs), fieldDocuments)] {
				if e := (eelection.Example{Class: field, Extra: meanVector(doc, table)}); i%10 == 0 {
					asked = append(asked, e)
				} else {
					learnt = append(learnt, e)
				}
			}
		}
		held := len(asked)
		for _, doc := range s.allDocuments() {
			asked = append(asked, eelection.Example{Extra: meanVector(doc, table)})
		}
		m.Vectors = -1
		all, err := opinion(ctx, m, eelection.Task{Classes: len(s.Fields)}, learnt, asked, step)
		if err != nil {
			return f, err
		}
		for i, e := range asked[:held] {
			if all[i][e.Class] == slices.Max(all[i]) {
				f.Accuracy += 1 / float64(held)
			}
		}
		f.Opinion = all[held:]
		return f, nil
	})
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
	columns, features := slices.Sorted(maps.Keys(known)), make([][]float32, len(facts))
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
	for i, t := range tokens {
		switch inside := func(i int) bool { return i != syntax.Root && spans[i].Overlaps(phrase) }; {
		case inside(i):
			if facts = append(facts, "tag "+t.Tag, "entity "+t.Entity); !inside(t.Head) {
				facts = append(facts, "head "+t.Tag, "relation "+t.Relation)
			}
			if !inside(t.Head) && t.Head != syntax.Root {
				facts = append(facts, "governor "+tokens[t.Head].Tag)
			}
		case inside(t.Head):
			facts = append(facts, "dependent "+t.Relation)
		}
	}
	return facts
}
