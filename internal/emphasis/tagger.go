package emphasis

import (
	"context"
	"errors"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Scorer is what every emphasis model is. It is safe for concurrent use.
type Scorer interface {
	// Score sets the Score of each of the documents' Words, whose spans may cut the text in any way.
	Score(ctx context.Context, docs []text.Document) error
}

// Tags are what a network's heads say of a word, each as a probability. That of a head which it lacks is 0.
type Tags struct {
	Stress                              float64 // in the style that was asked for
	Prominent, Joined, Phrasal, Negated float64 // see [ProminenceKind] and the kinds after it
	// Standing is what the default picks rank the word by. Except in speech, it is the word's score.
	Standing float64
	// Contrast is the distance in words to the other side of a contrast that the word is one side of, or 0.
	Contrast int
}

// tagFields has the field of Tags that each head fills.
var tagFields = map[string]func(*Tags) *float64{
	ProminenceKind.Name: func(t *Tags) *float64 { return &t.Prominent },
	UnitsKind.Name:      func(t *Tags) *float64 { return &t.Joined },
	PhrasalKind.Name:    func(t *Tags) *float64 { return &t.Phrasal },
	NegationKind.Name:   func(t *Tags) *float64 { return &t.Negated },
}

// Tagger is the [Scorer] of a network. It serves all the network's heads from one pass of the encoder.
type Tagger struct {
	network *model.Network
	head    *Head
	others  map[string]*tagHead
}

// NewTagger returns the network's Tagger.
func NewTagger(n *model.Network) *Tagger {
	t := &Tagger{network: n, head: model.HeadOf[*Head](n), others: map[string]*tagHead{}}
	for _, head := range n.Heads {
		if h, ok := head.(*tagHead); ok {
			t.others[h.stored.Name] = h
		}
	}
	return t
}

// knowsUnits reports whether the network has the heads that the default picks need.
func (t *Tagger) knowsUnits() bool {
	return t.others[UnitsKind.Name] != nil && t.others[PhrasalKind.Name] != nil && t.others[NegationKind.Name] != nil
}

// Score is Tag for posters.
func (t *Tagger) Score(ctx context.Context, docs []text.Document) error {
	_, err := t.Tag(ctx, docs, text.Poster)
	return err
}

// Tag sets the Score of each of the documents' Words, and returns their tags as [doc][word].
func (t *Tagger) Tag(ctx context.Context, docs []text.Document, style text.Style) ([][]Tags, error) {
	if t.head == nil {
		return nil, errors.New("the model has not learnt which words to stress; " +
			"train it on a corpus for the head emphasis")
	}
	style = t.head.nearest(style)
	tags, err := t.predict(ctx, docs, style)
	if err != nil {
		return nil, err
	}
	for i, doc := range docs {
		if style == text.Speech {
			findContrasts(newWords(doc), tags[i], t.network.Encoder.Similarity)
		}
		for j, tag := range tags[i] {
			doc.Words[j].Score, tags[i][j].Standing = tag.Stress, tag.Stress
			if style == text.Speech && t.others[ProminenceKind.Name] != nil {
				doc.Words[j].Score = spokenScore(tag)
				tags[i][j].Standing = spokenStanding(tag, doc.Words[j].In(doc.Text))
			}
		}
	}
	return tags, nil
}

func (t *Tagger) predict(ctx context.Context, docs []text.Document, style text.Style) ([][]Tags, error) {
	outputs := []*nn.Linear{t.head.outputs[style]}
	fields := []func(*Tags) *float64{func(t *Tags) *float64 { return &t.Stress }}
	for name, head := range t.others {
		outputs = append(outputs, head.output)
		fields = append(fields, tagFields[name])
	}
	var parts []text.Document
	ends := make([]int, len(docs)) // of each document's parts
	for i, doc := range docs {
		parts = append(parts, partsOf(doc, style)...)
		ends[i] = len(parts)
	}
	answers, err := predictWords(ctx, t.network, parts, style, outputs)
	if err != nil {
		return nil, err
	}
	tags, part := make([][]Tags, len(docs)), 0
	for i, doc := range docs {
		tags[i] = make([]Tags, len(doc.Words))
		for first := 0; part < ends[i]; part++ {
			for o, field := range fields {
				for j, p := range answers[part][o] {
					*field(&tags[i][first+j]) = p
				}
			}
			first += len(parts[part].Words)
		}
	}
	return tags, nil
}

const (
	// leastItalic is the chance of italics from which a word is prominent, even if it is one that voices pass over.
	leastItalic = 0.1
	// contrastStress is the least chance of italics that each side of a contrast is taken to have.
	contrastStress = 0.2
)

// spokenScore tells two things in one score. A voice gives about every other word some prominence, and those words
// score at least [Prominent]. Above that they are ranked by the chance that an author would set them in italics.
func spokenScore(t Tags) float64 {
	stress := t.Stress
	if t.Contrast != 0 {
		stress = max(stress, contrastStress)
	}
	if t.Prominent < Prominent && stress < leastItalic {
		return t.Prominent
	}
	return Prominent + (1-Prominent)*stress
}

// clearItalic is the chance of italics from which a word stands above any that is only prominent.
const clearItalic = 0.25

// spokenStanding ranks the words without a clear stress by how surely they are prominent. Most sentences have no word
// that an author would set in italics, and the likeliest of theirs is then a "may" or an "are", which no reader of
// captions wants to see in bold.
func spokenStanding(t Tags, word string) float64 {
	if isNumber(word) { // audiobooks' transcripts spell numbers out, so the head knows no digits
		t.Prominent = 1
	}
	switch {
	case t.Stress >= clearItalic || t.Contrast != 0:
		return spokenScore(t)
	case t.Prominent < Prominent:
		return t.Prominent
	}
	return Prominent + (t.Prominent-Prominent)*clearItalic
}
