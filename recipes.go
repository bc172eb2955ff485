package salient

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/keyphrase"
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
	builtIn string // the model to start from, unless the caller names something else
	// start reads a pretrained encoder, and returns it with a checksum.
	start func(ctx context.Context, client *hub.Client, name string) (model.Base, string, error)
	train func(context.Context, model.Training) (model.Part, error)
}

const defaultRecipe = "finetune"

// The recipes, under the names that model files and TrainOptions know them by.
var (
	emphasisRecipes = map[string]recipe[emphasis.Scorer]{
		defaultRecipe: {trainer{Small, model.WholeEncoder, emphasis.TrainNetwork}, emphasis.LoadNetwork},
		"adapters":    {trainer{Best, model.NewAdapters, emphasis.TrainNetwork}, emphasis.LoadNetwork},
	}
	keyphraseRecipes = map[string]recipe[keyphrase.Extractor]{
		defaultRecipe: {trainer{Small, model.WholeEncoder, keyphrase.TrainNetwork}, keyphrase.LoadNetwork},
		"adapters":    {trainer{Best, model.NewAdapters, keyphrase.TrainNetwork}, keyphrase.LoadNetwork},
	}
)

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
		return loaded, fmt.Errorf("the model %s is damaged: %w", m.name, err)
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
