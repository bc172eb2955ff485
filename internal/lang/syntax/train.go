package syntax

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/salient/salient/internal/sys/parallel"
)

// Train makes a model from the training splits in the folders of the corpora ud-ewt and uner-ewt. The same files give
// the same model on every machine.
func Train(ctx context.Context, treebankDir, entitiesDir string) (*Model, error) {
	trees, names, err := readSplit(treebankDir, entitiesDir, "train")
	if err != nil {
		return nil, err
	}
	return train(ctx, trees, names)
}

func readSplit(treebankDir, entitiesDir, split string) (trees [][]Token, names []named, err error) {
	if trees, err = readFile(filepath.Join(treebankDir, "en_ewt-ud-"+split+".conllu.gz"), readCoNLLU); err != nil {
		return nil, nil, err
	}
	names, err = readFile(filepath.Join(entitiesDir, "en_ewt-ud-"+split+".iob2.gz"), readIOB2)
	return trees, names, err
}

func train(ctx context.Context, trees [][]Token, names []named) (*Model, error) {
	tokens := slices.Concat(trees...)
	m := &Model{tables: tables{
		Version:   version,
		Tags:      distinct(tokens, func(t Token) (string, bool) { return t.Tag, true }),
		Relations: distinct(tokens, func(t Token) (string, bool) { return t.Relation, t.Head != Root }),
		Entities:  entityKinds(),
		Lexicon:   newLexicon(tokens),
		Endings:   newEndings(tokens),
	}}
	if len(m.Relations) == 0 {
		return nil, errors.New("the treebank has no dependencies to learn from")
	}
	for _, p := range m.parts() {
		*p.classifier = classifier{weights: make([]int16, 1<<p.bits+p.classes), bits: p.bits, classes: p.classes}
	}
	sentences := make([]sentence, len(trees))
	for i, tree := range trees {
		sentences[i] = m.describe(formsOf(tree))
	}
	m.trainTagger(ctx, sentences, trees)
	rest := []func(){
		func() { m.trainParser(ctx, sentences, trees) },
		func() { m.trainRecogniser(ctx, names) },
		func() { m.trainLabeller(ctx, sentences, trees) },
	}
	if err := parallel.Each(ctx, len(rest), func(i int) { rest[i]() }); err != nil {
		return nil, fmt.Errorf("training the annotator: %w", err)
	}
	return m, nil
}

// schedule is how a classifier is trained.
type schedule struct {
	epochs  int
	margin  int32  // by which the right class has to win, in updates of one weight
	dropout uint64 // features out of 256 that an example hides, so that no few of them decide alone
}

// run shows a learner n sentences in each epoch, in a shuffled order, and leaves the classifier its averaged weights.
func (s schedule) run(ctx context.Context, c *classifier, n int, learn func(l *learner, epoch, i int)) {
	l := &learner{classifier: c, schedule: s, sums: make([]int64, len(c.weights)), random: rand.NewPCG(1, 1)}
	for epoch := range s.epochs {
		for _, i := range rand.New(l.random).Perm(n) {
			if ctx.Err() != nil {
				return
			}
			learn(l, epoch, i)
		}
	}
	l.average()
}

// distinct returns the values that pick accepts, sorted.
func distinct(tokens []Token, pick func(Token) (string, bool)) []string {
	seen := map[string]bool{}
	for _, token := range tokens {
		if value, ok := pick(token); ok {
			seen[value] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func formsOf(tokens []Token) []string {
	forms := make([]string, len(tokens))
	for i, token := range tokens {
		forms[i] = token.Form
	}
	return forms
}
