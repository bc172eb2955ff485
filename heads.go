package salient

import (
	"context"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// headKinds lists the heads that a network may have. Checkpoints depend on their order, so a new one comes last.
var headKinds = []model.HeadKind{
	emphasis.Kind,
	keyphrase.SpansKind,
	keyphrase.RelationsKind,
	keyphrase.NamesKind,
	keyword.Kind,
	emphasis.ProminenceKind,
	emphasis.UnitsKind,
	emphasis.PhrasalKind,
	emphasis.NegationKind,
}

// course says how a network learns a job.
type course struct {
	part   string     // the part whose backbone it trains
	view   model.View // of a backbone that is new to that part
	epochs int
	// heads returns those that corpora teach unless they name others.
	heads func(base model.Part, corpora []*model.Corpus) []string
	// adjust, if there is one, suits the run to its base and its corpora.
	adjust func(context.Context, *model.Training) error
}

var courses = map[text.Job]course{
	text.Emphasis: {
		part:   model.EmphasisPart,
		view:   emphasis.View,
		epochs: 6,
		heads:  justHead(emphasis.Kind),
		adjust: emphasis.Adjust,
	},
	text.Keyphrases: {
		part:   model.PhrasesPart,
		view:   keyphrase.View,
		epochs: 8,
		heads:  keyphrase.DefaultHeads,
		adjust: keyphrase.Adjust,
	},
	text.Keywords: {
		part:   model.PhrasesPart,
		view:   keyphrase.View,
		epochs: 2,
		heads:  justHead(keyword.Kind),
	},
}

func justHead(kind model.HeadKind) func(model.Part, []*model.Corpus) []string {
	return func(model.Part, []*model.Corpus) []string { return []string{kind.Name} }
}
