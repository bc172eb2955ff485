package emphasis

import (
	"context"
	"slices"

	"github.com/salient/salient/text"
)

// ensemble is the [Scorer] of several networks. A word's score is the mean of theirs.
type ensemble []*Tagger

// Combine returns the ensemble of the networks among the scorers, or the first scorer if there are fewer than two.
func Combine(scorers []Scorer) Scorer {
	var members ensemble
	for _, scorer := range scorers {
		if tagger, ok := scorer.(*Tagger); ok {
			members = append(members, tagger)
		}
	}
	if len(members) < 2 {
		return scorers[0]
	}
	return members
}

// Score is Tag for posters.
func (e ensemble) Score(ctx context.Context, docs []text.Document) error {
	_, err := e.Tag(ctx, docs, text.Poster)
	return err
}

// Tag is [Tagger.Tag]. What the tags say of units comes from the first member that knows them.
func (e ensemble) Tag(ctx context.Context, docs []text.Document, style text.Style) ([][]Tags, error) {
	scored := make([][]text.Document, len(e)) // [member][doc]
	tagged := make([][][]Tags, len(e))        // [member][doc][word]
	for m, member := range e {
		var err error
		scored[m] = cloneWords(docs)
		if tagged[m], err = member.Tag(ctx, scored[m], style); err != nil {
			return nil, err
		}
	}
	mean := func(of func(member int) float64) (sum float64) {
		for m := range e {
			sum += of(m)
		}
		return sum / float64(len(e))
	}
	tags := tagged[max(0, slices.IndexFunc(e, (*Tagger).knowsUnits))]
	for i, doc := range docs {
		for j := range doc.Words {
			doc.Words[j].Score = mean(func(m int) float64 { return scored[m][i].Words[j].Score })
			tags[i][j].Stress = mean(func(m int) float64 { return tagged[m][i][j].Stress })
			tags[i][j].Standing = mean(func(m int) float64 { return tagged[m][i][j].Standing })
		}
	}
	return tags, nil
}

func (e ensemble) knowsUnits() bool { return slices.ContainsFunc(e, (*Tagger).knowsUnits) }
