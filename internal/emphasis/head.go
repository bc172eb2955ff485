package emphasis

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Scorer is what every emphasis model is. It is safe for concurrent use.
type Scorer interface {
	// Score sets the Score of each of the documents' Words, whose spans may cut the text in any way.
	Score(ctx context.Context, docs []text.Document) error
}

// Head gives each piece a logit. A word's logit is the mean of its pieces'.
type Head struct {
	network *model.Network
	stored  model.StoredHead
	logit   *nn.Linear
}

const headName = "emphasis"

// View keeps windows about as long as the posters and quotations that emphasis is learnt from.
var View = model.View{Cut: encoder.Cut{Limit: 64, Aim: 14, RunOn: 64}}

// Kind makes [Head].
var Kind = model.HeadKind{Name: headName, Job: text.Emphasis, Prepare: prepare, Build: build}

func prepare(part *model.Part, corpora []*model.Corpus) error {
	part.SetHead(model.StoredHead{Name: headName, Job: text.Emphasis})
	return CheckLabels(model.Documents(corpora))
}

// CheckLabels makes sure that there is something to learn from the documents.
func CheckLabels(docs []text.Document) error {
	if !slices.ContainsFunc(docs, func(d text.Document) bool {
		return slices.ContainsFunc(d.Words, func(w text.Word) bool { return w.Score > 0 })
	}) {
		return errors.New("no word in the training data is stressed; mark some **like this**, or give the words scores")
	}
	return nil
}

func build(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
	return &Head{network: n, stored: stored, logit: w.Linear("emphasis.logit", 1, n.Width())}, nil
}

// Stored is part of [model.Head].
func (h *Head) Stored() model.StoredHead { return h.stored }

// logits returns one for each row of the batch.
func (h *Head) logits(s *model.States) *nn.Tensor {
	return s.Graph.Linear(h.logit, s.Graph.Dropout(s.Pieces, h.network.Dropout()))
}

// Score is [Scorer].
func (h *Head) Score(ctx context.Context, docs []text.Document) error {
	p := &prediction{head: h, docs: docs, readings: make([]*encoder.Reading, len(docs)), logits: make([][]float32, len(docs))}
	return h.network.Predict(ctx, docs, "", p)
}

type prediction struct {
	head     *Head
	docs     []text.Document
	readings []*encoder.Reading
	logits   [][]float32 // [doc][piece]
}

func (p *prediction) Start(doc int, r *encoder.Reading, _ int) {
	p.readings[doc] = r
	p.logits[doc] = make([]float32, r.Len())
}

func (p *prediction) Observe(s *model.States) {
	logits := p.head.logits(s).Data
	for i, w := range s.Windows {
		rows := s.Rows(i, w.CorePieces())
		copy(p.logits[w.Doc][w.CorePieces().Lo:], logits[rows.Lo:rows.Hi])
	}
}

func (p *prediction) Finish(doc int) {
	for i := range p.docs[doc].Words {
		word := &p.docs[doc].Words[i]
		word.Score = 0
		if pieces := p.readings[doc].PiecesIn(word.Span); pieces.Len() > 0 {
			word.Score = nn.Sigmoid(kernel.Sum(p.logits[doc][pieces.Lo:pieces.Hi]) / float32(pieces.Len()))
		}
	}
}

// Examples puts a twelfth of the texts in capitals and a twelfth in lower case, as posters and captions often come.
func (h *Head) Examples(c *model.Corpus, index int, random *rand.Rand) []model.Example {
	doc := c.Docs[index]
	switch random.IntN(12) {
	case 0:
		doc.Text = swapCase(doc.Text, 'a')
	case 1:
		doc.Text = swapCase(doc.Text, 'A')
	}
	return model.EachAlone(h.network.Windows(h.network.Read(doc, c.Style), index, c.Style))
}

// swapCase changes the case of the 26 letters that start at from. Only ASCII letters change, so that offsets hold.
func swapCase(s string, from byte) string {
	letters := []byte(s)
	for i, c := range letters {
		if from <= c && c < from+26 {
			letters[i] ^= 'a' ^ 'A'
		}
	}
	return string(letters)
}

// AddLoss learns the Scores of the documents' Words. Cross-entropy makes a score estimate the share of raters, and a
// loss on pairs teaches the order within a text, which is all that Match_m sees.
func (h *Head) AddLoss(s *model.States, c *model.Corpus) {
	var rows, groups []nn.Range
	var shares []float32
	for i, w := range s.Windows {
		first := len(rows)
		for _, word := range c.Docs[w.Doc].Words {
			if pieces := w.PiecesIn(word.Span); pieces.Len() > 0 && w.CorePieces().Has(pieces.Lo) {
				rows = append(rows, s.Rows(i, pieces.Within(w.Pieces())))
				shares = append(shares, float32(word.Score))
			}
		}
		groups = append(groups, nn.Range{Lo: first, Hi: len(rows)})
	}
	logits := s.Graph.Pick(h.logits(s), rows)
	s.Graph.SigmoidLoss(logits, shares, 1.0/model.BatchRows)
	s.Graph.RankLoss(logits, shares, groups, 2.0/model.BatchRows)
}

// Judge returns the mean Match_m.
func (h *Head) Judge(ctx context.Context, c *model.Corpus) (float64, error) {
	docs := slices.Clone(c.Docs)
	for i := range docs {
		docs[i].Words = slices.Clone(docs[i].Words)
	}
	if err := h.Score(ctx, docs); err != nil {
		return 0, err
	}
	e, err := Evaluate(c.Docs, docs)
	return e.Mean(), err
}

// Tune has nothing to choose.
func (h *Head) Tune(context.Context, []*model.Corpus) error { return nil }
