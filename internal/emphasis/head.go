package emphasis

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Head scores words for stress, with an output for each style that it has learnt. It gives each piece a logit, and a
// word's logit is the mean of its pieces'.
type Head struct {
	network *model.Network
	stored  model.StoredHead
	styles  []text.Style
	outputs map[text.Style]*nn.Linear
}

const headName = "emphasis"

// Kind makes [Head].
var Kind = model.HeadKind{Name: headName, Job: text.Emphasis, Prepare: prepare, Build: build}

func prepare(part *model.Part, corpora []*model.Corpus) error {
	addStyles(part, corpora)
	if len(part.Body.Styles) > 0 {
		for _, c := range corpora {
			softenMarks(c)
		}
	}
	return CheckLabels(model.Documents(corpora))
}

// CheckLabels makes sure that there is something to learn from the documents.
func CheckLabels(docs []text.Document) error {
	if !slices.ContainsFunc(docs, func(d text.Document) bool { return slices.ContainsFunc(d.Words, hasScore) }) {
		return errors.New("no word in the training data is stressed; mark some **like this**, or give the words scores")
	}
	return nil
}

func hasScore(w text.Word) bool { return w.Score > 0 }

func build(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
	h := &Head{network: n, stored: stored, styles: stylesOf(stored), outputs: map[text.Style]*nn.Linear{}}
	for _, style := range h.styles {
		h.outputs[style] = w.Linear(outputName(style), 1, n.Width())
	}
	return h, nil
}

// Stored is part of [model.Head].
func (h *Head) Stored() model.StoredHead { return h.stored }

// nearest returns the style itself if the head has learnt it, and else the first that it learnt.
func (h *Head) nearest(style text.Style) text.Style {
	if h.outputs[style] == nil {
		return h.styles[0]
	}
	return style
}

// unmarkedShare is the share of the windows without a mark that speech learns from in an epoch. Authors set few words
// in italics, and the windows between those cost most of the time.
const unmarkedShare = 0.4

// Examples is part of [model.Head].
func (h *Head) Examples(c *model.Corpus, index int, random *rand.Rand) []model.Example {
	doc := augment(c.Docs[index], styleOf(c), random)
	windows := h.network.Windows(h.network.Read(doc, c.Style), index, c.Style)
	if c.Style == text.Speech {
		windows = slices.DeleteFunc(windows, func(w encoder.Window) bool {
			return !slices.ContainsFunc(wordsOf(w, doc), hasScore) && random.Float64() >= unmarkedShare
		})
	}
	return model.EachAlone(windows)
}

// AddLoss learns the Scores of the documents' Words. Cross-entropy makes a score estimate the share of raters, and a
// loss on pairs teaches the order within a text, which is all that Match_m sees.
func (h *Head) AddLoss(s *model.States, c *model.Corpus) {
	b := labelsOf(s, c)
	logits := b.logits(s, h.outputs[styleOf(c)], h.network.Dropout())
	s.Graph.SigmoidLoss(logits, b.scores, 1.0/model.BatchRows)
	s.Graph.RankLoss(logits, b.scores, b.windows, 2.0/model.BatchRows)
}

// Judge returns the mean of the benchmark that suits the corpus.
func (h *Head) Judge(ctx context.Context, c *model.Corpus) (float64, error) {
	docs := cloneWords(c.Docs)
	if _, err := NewTagger(h.network).Tag(ctx, docs, styleOf(c)); err != nil {
		return 0, err
	}
	e, err := Evaluate(c.Docs, docs)
	return BenchmarkFor(styleOf(c), c.Docs).Overall.Score(e), err
}

// Tune has nothing to choose.
func (h *Head) Tune(context.Context, []*model.Corpus) error { return nil }

// batchLabels are the words of a batch.
type batchLabels struct {
	rows    []nn.Range // [word], in the batch
	scores  []float32  // [word]
	windows []nn.Range // [window], among the words
}

func labelsOf(s *model.States, c *model.Corpus) (b batchLabels) {
	for i, w := range s.Windows {
		first := len(b.rows)
		for _, word := range wordsOf(w, c.Docs[w.Doc]) {
			b.rows = append(b.rows, s.Rows(i, w.PiecesIn(word.Span).Within(w.Pieces())))
			b.scores = append(b.scores, float32(word.Score))
		}
		b.windows = append(b.windows, nn.Range{Lo: first, Hi: len(b.rows)})
	}
	return b
}

// logits returns one for each word.
func (b batchLabels) logits(s *model.States, output *nn.Linear, dropout float32) *nn.Tensor {
	return s.Graph.Pick(s.Graph.Linear(output, s.Graph.Dropout(s.Pieces, dropout)), b.rows)
}

// wordsOf returns the document's words that start in the window's core.
func wordsOf(w encoder.Window, doc text.Document) (words []text.Word) {
	for _, word := range wordsIn(doc.Words, w.SpanOf(w.Core)) {
		if pieces := w.PiecesIn(word.Span); pieces.Len() > 0 && w.CorePieces().Has(pieces.Lo) {
			words = append(words, word)
		}
	}
	return words
}

// wordsIn returns the words that share a byte with the span.
func wordsIn(words []text.Word, span text.Span) []text.Word {
	startsBefore := func(w text.Word, at int) int { return w.Start - at }
	lo, _ := slices.BinarySearchFunc(words, span.Start, startsBefore)
	hi, _ := slices.BinarySearchFunc(words, span.End, startsBefore)
	for lo > 0 && words[lo-1].End > span.Start {
		lo--
	}
	return words[lo:hi]
}

// cloneWords returns copies of the documents whose words can be changed.
func cloneWords(docs []text.Document) []text.Document {
	docs = slices.Clone(docs)
	for i := range docs {
		docs[i].Words = slices.Clone(docs[i].Words)
	}
	return docs
}
