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
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// recipe is one way to make a part of a model, and to load it again.
type recipe struct {
	job   text.Job // empty if it suits every job
	takes []input  // any other is a mistake
	train func(context.Context, model.Training) (model.Part, error)
	load  func(model.Part, nn.Use) (*loadedPart, error)

	// A recipe that trains an encoder can start from a model, by default this built-in one, or from a pretrained
	// encoder.
	builtIn string
	start   startFunc
}

// startFunc reads the named pretrained encoder, and returns it as the part to train.
type startFunc func(ctx context.Context, client *hub.Client, name string) (base model.Part, checksum string, err error)

// loadedPart is a part that is ready for work. It has what the jobs that it serves need.
type loadedPart struct {
	model.Part
	scorer    emphasis.Scorer
	extractor keyphrase.Extractor
	keywords  *keyword.Head
}

const defaultRecipe = "finetune"

// recipes has them under the names that model files and TrainOptions know them by.
var recipes = map[string]recipe{
	defaultRecipe:   networkRecipe(Small, model.WholeEncoder),
	"adapters":      networkRecipe(Best, model.NewAdapters),
	"last-base":     lastRecipe(last.TrainBase, encoderInput, elmoInput),
	"last-extended": lastRecipe(last.TrainExtended, encoderInput, elmoInput, conlluInput),
	"char-cnn":      eelectionRecipe(eelection.Counts{CharCNNs: 1}),
	"stacker":       eelectionRecipe(eelection.Counts{Stackers: 1}, vectorsInput),
	"ab-lstm":       eelectionRecipe(eelection.Counts{ABLSTMs: 1}, vectorsInput),
	"eelection":     eelectionRecipe(eelection.DefaultCounts, vectorsInput, membersInput),
}

func networkRecipe(builtIn string, start startFunc) recipe {
	return recipe{
		takes:   []input{encoderInput},
		train:   model.TrainNetwork,
		load:    loadNetwork,
		builtIn: builtIn,
		start:   start,
	}
}

func loadNetwork(part model.Part, use nn.Use) (*loadedPart, error) {
	n, err := model.NewNetwork(&nn.Weights{Use: use, From: part.Tensors}, part, headKinds)
	if err != nil {
		return nil, err
	}
	return &loadedPart{
		Part:      part,
		scorer:    emphasis.NewTagger(n),
		extractor: keyphrase.NewExtractor(n),
		keywords:  model.HeadOf[*keyword.Head](n),
	}, nil
}

func lastRecipe(train func(context.Context, model.Training) (model.Part, error), takes ...input) recipe {
	load := func(part model.Part, _ nn.Use) (*loadedPart, error) {
		scorer, err := last.Load(part)
		return &loadedPart{Part: part, scorer: scorer}, err
	}
	return recipe{job: text.Emphasis, takes: takes, train: train, load: load}
}

// eelectionRecipe is that of an ensemble which types the spans that Small finds, at Small's threshold.
func eelectionRecipe(counts eelection.Counts, takes ...input) recipe {
	load := func(part model.Part, _ nn.Use) (*loadedPart, error) {
		typer, err := eelection.Load(part)
		return &loadedPart{Part: part, extractor: keyphrase.Retyping{Typer: typer, Finder: smallExtractor}}, err
	}
	return recipe{job: text.Keyphrases, takes: takes, train: eelection.Trainer(counts), load: load}
}

func smallPhrases() model.Part {
	small, _ := readFile(Small) // it is built in
	part, _ := small.Part(model.PhrasesPart)
	return part
}

var smallExtractor = sync.OnceValues(func() (keyphrase.Extractor, error) {
	small, err := loadNetwork(smallPhrases(), nn.Int8)
	if err != nil {
		return nil, err
	}
	return small.extractor, nil
})

// defaultTypes returns the types that a part gives to phrases, and its threshold for finding them.
func defaultTypes(part model.Part) model.StoredHead {
	head, onlyTypes := part.Head(eelection.TypesHead)
	if !onlyTypes {
		return keyphrase.DefaultTypes(part)
	}
	head.Threshold = smallThreshold()
	return head
}

var smallThreshold = sync.OnceValue(func() float64 { return keyphrase.DefaultTypes(smallPhrases()).Threshold })

func loadPart(part model.Part, use nn.Use) (*loadedPart, error) {
	r, ok := recipes[part.Recipe]
	if !ok {
		return nil, fmt.Errorf("it is of the recipe %q, which this Salient lacks; install a newer one", part.Recipe)
	}
	return r.load(part, use)
}

func findRecipe(job text.Job, name string) (recipe, error) {
	if _, ok := courses[job]; !ok {
		return recipe{}, optionError("the job is %q; use one of %q", job, slices.Sorted(maps.Keys(courses)))
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(recipes)), func(name string) bool {
		return recipes[name].job != "" && recipes[name].job != job
	})
	if !slices.Contains(names, name) {
		return recipe{}, optionError("there is no recipe %q; use %s", name, strings.Join(names, ", "))
	}
	return recipes[name], nil
}
