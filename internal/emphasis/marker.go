package emphasis

import (
	"cmp"
	"context"
	"slices"

	"github.com/salient/salient/text"
)

// Marker scores documents and picks their words.
type Marker struct {
	// Scorer returns the model's scorer for a style.
	Scorer func(text.Style) (Scorer, error)
	// Units returns a Tagger that knows which words belong together, for a scorer that does not.
	Units func() (*Tagger, error)
}

// Mark sets the Score and Emphasized of each of the documents' Words.
func (m Marker) Mark(ctx context.Context, docs []text.Document, s Selection) error {
	byStyle := map[text.Style][]*text.Document{}
	for i := range docs {
		style := cmp.Or(s.Style, DefaultStyle(docs[i], s.Running))
		byStyle[style] = append(byStyle[style], &docs[i])
	}
	for style, group := range byStyle {
		s.Style = style
		if err := m.markInStyle(ctx, group, s); err != nil {
			return err
		}
	}
	return nil
}

func (m Marker) markInStyle(ctx context.Context, docs []*text.Document, s Selection) error {
	wholes, places := make([]text.Document, len(docs)), make([][]int, len(docs))
	for i, doc := range docs {
		wholes[i], places[i] = withAllWords(*doc)
	}
	tags, err := m.tag(ctx, wholes, s)
	if err != nil {
		return err
	}
	for i, doc := range docs {
		for j, place := range places[i] {
			doc.Words[j].Score = wholes[i].Words[place].Score
		}
		if s.isDefault() {
			pickDefault(doc, wholes[i], places[i], tags[i], s)
		} else {
			Select(doc, s)
		}
	}
	return nil
}

// wordTagger is a [Tagger], or an ensemble of them.
type wordTagger interface {
	Tag(context.Context, []text.Document, text.Style) ([][]Tags, error)
	knowsUnits() bool
}

// tag scores the documents. It returns their tags too, at least if the selection needs them.
func (m Marker) tag(ctx context.Context, docs []text.Document, s Selection) (tags [][]Tags, err error) {
	scorer, err := m.Scorer(s.Style)
	if err != nil {
		return nil, err
	}
	tagger, isTagger := scorer.(wordTagger)
	if isTagger {
		tags, err = tagger.Tag(ctx, docs, s.Style)
	} else {
		err = scorer.Score(ctx, docs)
	}
	if err != nil || !s.isDefault() || isTagger && tagger.knowsUnits() {
		return tags, err
	}
	if tagger, err = m.Units(); err != nil {
		return nil, err
	}
	borrowed, err := tagger.Tag(ctx, cloneWords(docs), s.Style)
	for i := range borrowed {
		for j, w := range docs[i].Words {
			borrowed[i][j].Stress, borrowed[i][j].Standing = w.Score, w.Score
		}
	}
	return borrowed, err
}

// withAllWords adds the words of a text that its Words leave out, such as those of a heading or a link. They are never
// stressed, but one of them may be a negation, or half of a name. It also returns where the document's own words are.
func withAllWords(doc text.Document) (whole text.Document, places []int) {
	whole, own := doc, doc.Words
	whole.Words = make([]text.Word, 0, len(own))
	end := 0 // of the words so far
	takeOwn := func(before int) {
		for len(own) > 0 && own[0].Start < before {
			places = append(places, len(whole.Words))
			whole.Words = append(whole.Words, own[0])
			end = max(end, own[0].End)
			own = own[1:]
		}
	}
	for _, span := range text.Words(doc.Text) {
		takeOwn(span.End)
		if span.Start >= end {
			whole.Words = append(whole.Words, text.Word{Span: span, Text: span.In(doc.Text)})
		}
	}
	takeOwn(len(doc.Text))
	return whole, places
}

// pickDefault sets Emphasized on each of doc's Words, which stand at those places among the whole document's.
func pickDefault(doc *text.Document, whole text.Document, places []int, tags []Tags, s Selection) {
	never := neverList(s.Never).find(*doc)
	open := make([]bool, len(whole.Words))
	for i, place := range places {
		open[place] = !never[i]
		doc.Words[i].Emphasized = false
	}
	for _, place := range pick(whole, tags, open, rulesFor(s.Style, s.Running)) {
		i, _ := slices.BinarySearch(places, place)
		w := &doc.Words[i]
		w.Span = withSigns(whole, place)
		w.Text, w.Emphasized = w.In(doc.Text), true
	}
	stressAlways(doc, s.Always, never)
}
