package salient

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/emphasis/last"
	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// recipe is one way to make a model for a job, whose interface is M.
type recipe[M any] struct {
	trainer
	load func(model.Part, nn.Use) (M, error)
}

type trainer struct {
	train func(context.Context, model.Training) (model.Part, error)
	takes []input // any other is a mistake
	// A recipe that trains an encoder can start from a model, by default this built-in one, or else from a pretrained
	// encoder, which start reads and returns with a checksum.
	builtIn string
	start   func(ctx context.Context, client *hub.Client, name string) (model.Base, string, error)
}

const defaultRecipe = "finetune"

// The recipes, under the names that model files and TrainOptions know them by.
var (
	emphasisRecipes = map[string]recipe[emphasis.Scorer]{
		defaultRecipe:   {trainer{emphasis.TrainNetwork, []input{anEncoder}, Small, model.WholeEncoder}, emphasis.LoadNetwork},
		"adapters":      {trainer{emphasis.TrainNetwork, []input{anEncoder}, Best, model.NewAdapters}, emphasis.LoadNetwork},
		"last-base":     {trainer{train: last.TrainBase, takes: []input{anEncoder, anELMo}}, last.Load},
		"last-extended": {trainer{train: last.TrainExtended, takes: []input{anEncoder, anELMo, aCoNLLU}}, last.Load},
	}
	keyphraseRecipes = map[string]recipe[keyphrase.Extractor]{
		defaultRecipe: {trainer{keyphrase.TrainNetwork, []input{anEncoder}, Small, model.WholeEncoder}, keyphrase.LoadNetwork},
		"adapters":    {trainer{keyphrase.TrainNetwork, []input{anEncoder}, Best, model.NewAdapters}, keyphrase.LoadNetwork},
		"char-cnn":    typing(eelection.Counts{CharCNNs: 1}),
		"stacker":     typing(eelection.Counts{Stackers: 1}, someVectors),
		"ab-lstm":     typing(eelection.Counts{ABLSTMs: 1}, someVectors),
		"eelection":   typing(eelection.DefaultCounts, someVectors, someMembers),
	}
)

// typing is the recipe of an ensemble that types the spans which Small finds.
func typing(counts eelection.Counts, takes ...input) recipe[keyphrase.Extractor] {
	train := func(ctx context.Context, t model.Training) (model.Part, error) {
		small, err := readFile(Small)
		if err != nil {
			return model.Part{}, err
		}
		part, err := eelection.Trainer(counts)(ctx, t)
		part.Labels.Threshold = small.Parts[text.Keyphrases].Labels.Threshold
		return part, err
	}
	return recipe[keyphrase.Extractor]{trainer{train: train, takes: takes}, func(part model.Part, _ nn.Use) (keyphrase.Extractor, error) {
		typer, err := eelection.Load(part)
		return keyphrase.Retyping{Typer: typer, Finder: smallExtractor}, err
	}}
}

var smallExtractor = sync.OnceValues(func() (keyphrase.Extractor, error) {
	small, err := readFile(Small)
	if err != nil {
		return nil, err
	}
	return keyphrase.LoadNetwork(small.Parts[text.Keyphrases], nn.Int8)
})

// open loads the model's part for a job.
func open[M any](m *Model, job text.Job, recipes map[string]recipe[M]) (loaded M, err error) {
	part, ok := m.file.Parts[job]
	if !ok {
		return loaded, fmt.Errorf("the model %s is for %s, not for %s; use %q, or train one for this job", m.name, m.file.Jobs()[0], job, Small)
	}
	r, ok := recipes[part.Recipe]
	if !ok {
		return loaded, fmt.Errorf("the model %s is of the recipe %q, which this Salient lacks; install a newer one", m.name, part.Recipe)
	}
	if loaded, err = r.load(part, m.use); err != nil {
		return loaded, fmt.Errorf("cannot use the model %s: %w", m.name, err)
	}
	return loaded, nil
}

func trainerOf(job text.Job, name string) (trainer, error) {
	switch job {
	case text.Emphasis:
		return findTrainer(emphasisRecipes, name)
	case text.Keyphrases:
		return findTrainer(keyphraseRecipes, name)
	}
	return trainer{}, fmt.Errorf("%w: the job is %q; use %q or %q", ErrOption, job, text.Emphasis, text.Keyphrases)
}

func findTrainer[M any](recipes map[string]recipe[M], name string) (trainer, error) {
	r, ok := recipes[name]
	if !ok {
		return trainer{}, fmt.Errorf("%w: there is no recipe %q; use %s", ErrOption, name, strings.Join(slices.Sorted(maps.Keys(recipes)), ", "))
	}
	return r.trainer, nil
}
