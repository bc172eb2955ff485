package salient

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Corpus is labelled documents from one source, and what their labels speak for. [TrainCorpora] learns from several.
type Corpus struct {
	Name      string // for messages
	Documents []text.Document
	// Weight is how often each document is learnt in an epoch, and zero means once. A fraction draws that share of
	// them.
	Weight float64
	// Heads names the heads that the corpus teaches: "spans", "relations", "names" and "keywords", which share an
	// encoder, or "emphasis". The default is those of the job. The first decides how the documents are cut into
	// examples.
	Heads []string
	// Types and Relations are the labels that the corpus annotates, by default those that its documents have. Other
	// labels in them are passed over, and what they leave unmarked may still be of another corpus's type.
	Types, Relations []string
	// Synonyms gives other names for some of the types, under which the head "names" learns them too.
	Synonyms map[string][]string
	// Style is the style of emphasis that the corpus teaches.
	Style text.Style
	// Validation makes the corpus one that is not learnt from, as TrainOptions.Validation is.
	Validation bool
}

// maxWeight is far above any use, and keeps a slip from filling the memory.
const maxWeight = 1000

// prepare checks a corpus, and fills in all of its defaults but the heads.
func (c Corpus) prepare(job text.Job, warn func(string)) (*model.Corpus, error) {
	if !(c.Weight >= 0 && c.Weight <= maxWeight) {
		return nil, optionError("the weight is %v; give a number from 0 to %d, such as 0.5 or 3", c.Weight, maxWeight)
	}
	if err := cmp.Or(checkStyle(c.Style), checkHeads(job, c.Heads)); err != nil {
		return nil, err
	}
	var relations []string
	for _, doc := range c.Documents {
		if err := cmp.Or(checkWords(doc), checkPhrases(doc, job == text.Keyphrases), checkRelations(doc)); err != nil {
			return nil, err
		}
		for _, r := range doc.Relations {
			relations = append(relations, r.Type)
		}
	}
	types := keyphrase.TypesIn(c.Documents)
	if c.Types != nil {
		types = slices.Clone(c.Types)
	}
	if c.Relations != nil {
		relations = slices.Clone(c.Relations)
	}
	slices.Sort(types)
	slices.Sort(relations)
	return &model.Corpus{
		Docs:      withScores(c.Documents),
		Heads:     c.Heads,
		Weight:    cmp.Or(c.Weight, 1),
		Style:     c.Style,
		Types:     slices.Compact(types),
		Relations: slices.Compact(relations),
		Synonyms:  c.Synonyms,
		Warn:      func(message string) { warn(c.about(errors.New(message)).Error()) },
	}, nil
}

// about puts the corpus's name before a message.
func (c Corpus) about(err error) error {
	if c.Name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", c.Name, err)
}

// checkHeads makes sure that the heads are on the backbone that the job trains.
func checkHeads(job text.Job, heads []string) error {
	var known []string
	for _, kind := range headKinds {
		if courses[kind.Job].part == courses[job].part {
			known = append(known, kind.Name)
		}
	}
	for _, head := range heads {
		if !slices.Contains(known, head) {
			return optionError("a model for %s has no head %q; use %s", job, head, strings.Join(known, ", "))
		}
	}
	return nil
}

// withScores returns the documents, with a score of 1 for each Emphasized word of those that have no scores.
func withScores(docs []text.Document) []text.Document {
	docs = slices.Clone(docs)
	for i, doc := range docs {
		if slices.ContainsFunc(doc.Words, func(w text.Word) bool { return w.Score > 0 }) {
			continue
		}
		docs[i].Words = slices.Clone(doc.Words)
		for j, w := range doc.Words {
			if w.Emphasized {
				docs[i].Words[j].Score = 1
			}
		}
	}
	return docs
}
