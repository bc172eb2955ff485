package last

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/trees"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/model/folds"
	"github.com/salient/salient/text"
)

// TrainBase trains the base system on the Scores of the documents' Words.
func TrainBase(ctx context.Context, t model.Training) (model.Part, error) {
	r, err := newRun(ctx, t)
	if err != nil {
		return model.Part{}, err
	}
	if _, err := r.trainBase(ctx, 0.5, 1); err != nil {
		return model.Part{}, err
	}
	return r.part()
}

// TrainExtended trains the extended system, and the base system and the annotator that it stands on.
func TrainExtended(ctx context.Context, t model.Training) (model.Part, error) {
	foldOf, err := folds.Deal(t.Docs(), InnerFolds, t.Plan.Seed)
	if err != nil {
		return model.Part{}, err
	}
	annotator, kept, err := OpenAnnotator(ctx, t.Inputs)
	if err != nil {
		return model.Part{}, err
	}
	items, err := Annotate(ctx, annotator, Read(t.Docs()))
	if err != nil {
		return model.Part{}, err
	}
	r, err := newRun(ctx, t)
	if err != nil {
		return model.Part{}, err
	}
	data, err := r.trainBase(ctx, 0.2, 0.35)
	if err != nil {
		return model.Part{}, err
	}
	predicted, err := r.outOfFold(ctx, data, foldOf, 0.35, 0.9)
	if err != nil {
		return model.Part{}, err
	}

	r.LR = Features(LR).Columns(items)
	r.REP = Features(REP).Columns(items)
	r.Extended = new(r.params(ExtendedParams()))
	if data, err = trees.Bin(ctx, r.Extended.MaxBin, r.contextual(predicted, items)...); err != nil {
		return model.Part{}, err
	}
	m, err := trees.Boost(ctx, data, r.labels, *r.Extended, r.stage(extendedTrees, 0.9, 1))
	if err != nil {
		return model.Part{}, err
	}
	m.Store(r.tensors, extendedTrees)
	kept.Store(r.tensors)
	return r.part()
}

// run is the training of either system.
type run struct {
	model.Training
	settings
	models    *Models
	workspace string
	texts     []Text
	labels    []float32
	tensors   tensors.Set
}

func newRun(ctx context.Context, t model.Training) (r *run, err error) {
	if err := emphasis.CheckLabels(t.Docs()); err != nil {
		return nil, err
	}
	r = &run{Training: t, texts: Read(t.Docs()), tensors: tensors.Set{}}
	r.labels = Labels(r.texts)
	r.Trees = r.params(BaseParams())
	// A split needs two full leaves among the rows that a tree draws.
	least := int(2 * float64(r.Trees.MinDataInLeaf) / r.Trees.BaggingFraction)
	if len(r.labels) <= least {
		return nil, fmt.Errorf("the texts have %d tokens, and the paper's trees cannot split %d or fewer; "+
			"give more, or use the recipe finetune", len(r.labels), least)
	}
	if r.models, err = OpenModels(ctx, t.Inputs, t.Warn); err != nil {
		return nil, err
	}
	if r.models.ELMo != nil {
		r.ELMo = &pinnedELMo{r.models.elmoPath, r.models.ELMo.Checksum}
	}
	r.workspace, err = t.Workspace(r.models.Checksum())
	return r, err
}

// params returns the paper's settings with the caller's. An epoch is a tree.
func (r *run) params(p trees.Params) trees.Params {
	p = Shortened(p, cmp.Or(r.Plan.Epochs, p.NumIterations))
	p.LearningRate = cmp.Or(r.Plan.Rate, p.LearningRate)
	p.Seed = r.Plan.Seed
	return p
}

// path returns a path in the workspace, or "" if there is none.
func (r *run) path(name string) string {
	if r.workspace == "" {
		return ""
	}
	return filepath.Join(r.workspace, name)
}

// stage is the boosting that takes the run from one share to another.
func (r *run) stage(name string, from, to float64) trees.Run {
	show := r.Stage(from, to)
	progress := func(done, total int) { show(float64(done) / float64(total)) }
	return trees.Run{Checkpoint: r.path(name), Progress: progress}
}

// trainBase embeds the texts, up to one share of the run, and trains the base system, up to another. It returns
// the features.
func (r *run) trainBase(ctx context.Context, embedded, trained float64) (*trees.Data, error) {
	e, err := r.models.Embed(ctx, r.texts, cmp.Or(r.Inputs.Cache, r.path("embeddings")), r.Stage(0, embedded))
	if err != nil {
		return nil, err
	}
	data, err := trees.Bin(ctx, r.Trees.MaxBin, e.Blocks()...)
	if err != nil {
		return nil, err
	}
	m, err := trees.Boost(ctx, data, r.labels, r.Trees, r.stage(baseTrees, embedded, trained))
	if err != nil {
		return nil, err
	}
	m.Store(r.tensors, baseTrees)
	return data, nil
}

// outOfFold returns for each token the prediction of a base system that has not learnt its text.
func (r *run) outOfFold(ctx context.Context, data *trees.Data, foldOf []int, from, to float64) ([]float32, error) {
	predicted := make([]float32, len(r.labels))
	each := (to - from) / InnerFolds
	for fold := range InnerFolds {
		rows := NewFold(r.texts, foldOf, fold)
		stage := r.stage(fmt.Sprint("fold-", fold), from+each*float64(fold), from+each*float64(fold+1))
		some, err := rows.Predict(ctx, data, r.labels, r.Trees, stage)
		if err != nil {
			return nil, err
		}
		for i, row := range rows.HeldOut {
			predicted[row] = some[i]
		}
	}
	return predicted, nil
}

func (r *run) part() (model.Part, error) {
	encoded, err := json.Marshal(r.settings)
	heads := []model.StoredHead{{Name: emphasis.Kind.Name, Job: text.Emphasis}}
	return model.Part{
		Heads:      heads,
		Settings:   encoded,
		Tensors:    r.tensors,
		Pretrained: r.models.BERT,
		Second:     r.models.StandIn,
	}, err
}
