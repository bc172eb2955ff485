package emphasis

import (
	"context"
	"math/rand/v2"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// The heads that each answer one question about a word, alike in every style. A corpus that teaches one gives the
// answer as the word's Score, and leaves out the words for which it has none.
var (
	// ProminenceKind asks whether a voice would stress the word at all, as it does about every other one.
	ProminenceKind = tagKind("prominence")
	// UnitsKind asks whether the word goes on with the name, term, phrasal verb or quantity of the word before it.
	UnitsKind = tagKind("units")
	// PhrasalKind asks whether the word is the verb or the particle of a phrasal verb, which may stand apart.
	PhrasalKind = tagKind("phrasal")
	// NegationKind asks whether the word lies in the scope of a negation before it.
	NegationKind = tagKind("negation")
)

// tagHead is a head of one of those kinds.
type tagHead struct {
	network *model.Network
	stored  model.StoredHead
	output  *nn.Linear
}

func tagKind(name string) model.HeadKind {
	return model.HeadKind{
		Name: name,
		Job:  text.Emphasis,
		Prepare: func(part *model.Part, _ []*model.Corpus) error {
			part.SetHead(model.StoredHead{Name: name, Job: text.Emphasis})
			return nil
		},
		Build: func(n *model.Network, w *nn.Weights, stored model.StoredHead) (model.Head, error) {
			return &tagHead{network: n, stored: stored, output: w.Linear(name+".logit", 1, n.Width())}, nil
		},
	}
}

func (h *tagHead) Stored() model.StoredHead { return h.stored }

// Examples also gives some texts a heading's capitals, so that those alone do not make a name.
func (h *tagHead) Examples(c *model.Corpus, index int, random *rand.Rand) []model.Example {
	doc := augment(c.Docs[index], styleOf(c), random)
	if random.IntN(12) == 0 {
		doc.Text = titleCase(doc.Text)
	}
	return model.EachAlone(h.network.Windows(h.network.Read(doc, c.Style), index, c.Style))
}

func (h *tagHead) AddLoss(s *model.States, c *model.Corpus) {
	b := labelsOf(s, c)
	if len(b.rows) > 0 {
		s.Graph.SigmoidLoss(b.logits(s, h.output, h.network.Dropout()), b.scores, 2.0/model.BatchRows)
	}
}

// Judge returns the F1 of the answer yes.
func (h *tagHead) Judge(ctx context.Context, c *model.Corpus) (float64, error) {
	answers, err := predictWords(ctx, h.network, c.Docs, c.Style, []*nn.Linear{h.output})
	if err != nil {
		return 0, err
	}
	both, either := 0.0, 0.0
	for i, doc := range c.Docs {
		for j, w := range doc.Words {
			gold, predicted := indicator(w.Score >= 0.5), indicator(answers[i][0][j] >= 0.5)
			both += gold * predicted
			either += gold + predicted
		}
	}
	return 2 * both / max(1, either), nil
}

// indicator returns 1 or 0.
func indicator(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

func (h *tagHead) Tune(context.Context, []*model.Corpus) error { return nil }
