package emphasis

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Marks teach in two ways. Many texts teach a taste, and the model is to stay in some doubt about each mark, since
// another author would have set it elsewhere. A few are corrections, and the model is to give them back as they are.

// The most texts and words that are taken as corrections.
const maxCorrections, maxCorrectedWords = 500, 5000

const (
	// tasteScore is what a mark counts for in a larger corpus.
	tasteScore = 0.9
	// correctionDoubt keeps a correction's scores from 0 and 1, towards which the weights would never stop moving.
	correctionDoubt = 0.005
	// A text that the model was corrected on has only scores of at least correctedMark and at most correctedRest.
	correctedMark, correctedRest = 0.95, 0.08
)

// AreCorrections reports whether labelled texts are few enough to be taken as corrections.
func AreCorrections(docs []text.Document) bool {
	return len(docs) <= maxCorrections && countWords(docs) <= maxCorrectedWords
}

func countWords(docs []text.Document) (n int) {
	for _, doc := range docs {
		n += len(doc.Words)
	}
	return n
}

// softenMarks lowers the scores of a corpus of marks that is too large to be corrections.
func softenMarks(c *model.Corpus) {
	if !AreCorrections(c.Docs) && !slices.ContainsFunc(c.Docs, isGraded) {
		c.Docs = withScoresBetween(c.Docs, 0, tasteScore)
	}
}

func withScoresBetween(docs []text.Document, least, most float64) []text.Document {
	docs = cloneWords(docs)
	for _, doc := range docs {
		for i, w := range doc.Words {
			doc.Words[i].Score = min(max(w.Score, least), most)
		}
	}
	return docs
}

// Adjust suits a run to a base that has learnt styles. A text without a style teaches the one that it would be stressed
// in, and a few texts are learnt as corrections.
func Adjust(ctx context.Context, t *model.Training) error {
	if len(t.Base.Body.Styles) == 0 {
		return nil
	}
	t.Corpora, t.Validation = withStyles(t.Corpora), withStyles(t.Validation)
	for _, c := range t.Corpora {
		if isProminence(c) {
			c.Heads = []string{ProminenceKind.Name}
		}
	}
	teachesOther := func(c *model.Corpus) bool { return !slices.Equal(c.Heads, []string{headName}) }
	if !AreCorrections(t.Docs()) || slices.ContainsFunc(t.Corpora, teachesOther) {
		return nil
	}
	if err := CheckLabels(t.Docs()); err != nil {
		return err
	}
	return planCorrections(ctx, t)
}

// isProminence reports whether a corpus for speech says which words a voice stressed at all, and not which stood out.
func isProminence(c *model.Corpus) bool {
	return c.Teaches(headName) && !AreCorrections(c.Docs) && BenchmarkFor(c.Style, c.Docs) == &Prominence
}

// withStyles parts each corpus that names no style by the default styles of its texts.
func withStyles(corpora []*model.Corpus) (styled []*model.Corpus) {
	for _, c := range corpora {
		if c.Style != "" {
			styled = append(styled, c)
			continue
		}
		for _, style := range Styles {
			part := *c
			part.Style = style
			part.Docs = slices.DeleteFunc(slices.Clone(c.Docs), func(doc text.Document) bool {
				return DefaultStyle(doc, false) != style
			})
			if len(part.Docs) > 0 {
				styled = append(styled, &part)
			}
		}
	}
	return styled
}

const (
	correctionRate   = 2e-4
	correctionPasses = 50
	// In each pass, a style with corrections rehearses at least so many lines, and one for every so many corrected
	// words. Any other style rehearses a share of that.
	leastRehearsed, wordsPerRehearsal = 100, 10
	idleShare                         = 0.2
)

// planCorrections replaces a run's corpora by one for each style, which has its corrections once for each pass, among
// lines with the base's own scores. Those hold the model to what it knows, and do so best from within the same batch.
func planCorrections(ctx context.Context, t *model.Training) error {
	base, err := model.NewNetwork(&nn.Weights{From: t.Base.Tensors}, t.Base, t.Kinds)
	if err != nil {
		return err
	}
	passes := cmp.Or(t.Plan.Epochs, correctionPasses)
	lines := passes * max(leastRehearsed, countWords(t.Docs())/wordsPerRehearsal)
	r := newRehearsal(t.Docs(), rand.New(rand.NewPCG(t.Plan.Seed, 0)))
	var corpora []*model.Corpus
	for _, style := range Styles {
		docs, n := correctionsIn(t.Corpora, style, passes), lines
		if len(docs) == 0 && !slices.Contains(Learnt(t.Base), style) {
			continue
		}
		if len(docs) == 0 {
			n = int(idleShare * float64(lines))
		}
		rehearsed, err := r.lines(ctx, n, NewTagger(base), style)
		if err != nil {
			return err
		}
		docs = append(docs, rehearsed...)
		corpora = append(corpora, &model.Corpus{Docs: docs, Heads: []string{headName}, Weight: 1, Style: style})
	}
	t.Corpora = corpora
	t.Plan.Epochs, t.Plan.Rate = 1, cmp.Or(t.Plan.Rate, correctionRate)
	return nil
}

// correctionsIn returns the texts of a style, in the parts that they will be read in, once for each pass.
func correctionsIn(corpora []*model.Corpus, style text.Style, passes int) (docs []text.Document) {
	for _, c := range corpora {
		if c.Style != style {
			continue
		}
		var parts []text.Document
		for _, doc := range withScoresBetween(c.Docs, correctionDoubt, 1-correctionDoubt) {
			parts = append(parts, partsOf(doc, style)...)
		}
		docs = append(docs, slices.Repeat(parts, max(1, int(c.Weight*float64(passes))))...)
	}
	return docs
}
