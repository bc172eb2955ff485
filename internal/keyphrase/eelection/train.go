package eelection

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Counts says how many members of each family an ensemble has.
type Counts struct{ Stackers, CharCNNs, ABLSTMs int }

// DefaultCounts are about a seventh of the paper's 90, 56 and 20.
var DefaultCounts = Counts{10, 8, 4}

// Draw returns the members, family by family.
func (c Counts) Draw(seed uint64, vectorSets int) (members []Member) {
	for i, family := range []Family{Stacker, CharCNN, ABLSTM} {
		for j := range []int{c.Stackers, c.CharCNNs, c.ABLSTMs}[i] {
			members = append(members, draw(family, j, seed, vectorSets))
		}
	}
	return members
}

// VectorNames returns the sets of vectors that the members will use: the first few of those named, or of the paper's.
func (c Counts) VectorNames(named []string) []string {
	if len(named) == 0 {
		for _, set := range slices.Backward(vectors.Sets()) { // the paper's best comes first
			named = append(named, set.Name)
		}
	}
	return named[:min(len(named), max(c.Stackers, c.ABLSTMs))]
}

// Cost is about how long one core takes to train the member on that many examples, with vectors of 300 dimensions.
func (m Member) Cost(examples int) time.Duration {
	each := map[Family]int{ // nanoseconds
		Stacker: m.Folds * m.Trees * (10 + m.slots()) * 2200,
		CharCNN: m.Epochs * m.Filters * 550,
		ABLSTM:  m.Epochs * (m.Filters + 100) * (8 + m.slots()) * 150,
	}
	return time.Duration(examples * each[m.Family])
}

// carriedWords is how many of a set's most frequent words a model keeps, besides those of its training data.
const carriedWords = 200_000

// leastExamples gives each of a stacker's ten folds two.
const leastExamples = 20

// Trainer returns the training of an ensemble, which has these members unless the caller asks for others.
func Trainer(counts Counts) func(context.Context, model.Training) (model.Part, error) {
	return func(ctx context.Context, t model.Training) (model.Part, error) {
		return trainEnsemble(ctx, t, cmp.Or(Counts{t.Inputs.Stackers, t.Inputs.CharCNNs, t.Inputs.ABLSTMs}, counts))
	}
}

func trainEnsemble(ctx context.Context, t model.Training, counts Counts) (model.Part, error) {
	types := Types(t.Docs())
	r := &ensembleRun{Training: t, task: Task{Classes: len(types)}, examples: Examples(t.Docs(), types)}
	if len(types) < 2 || len(r.examples) < leastExamples {
		return model.Part{}, fmt.Errorf("the data has %d phrases of %d types, and this recipe needs %d of two types "+
			"or more; give more, or use the recipe finetune", len(r.examples), len(types), leastExamples)
	}
	r.part.Heads = []model.StoredHead{{Name: TypesHead, Job: text.Keyphrases, Labels: types}}
	r.part.Tensors = tensors.Set{}
	for _, name := range counts.VectorNames(t.Inputs.Vectors) {
		if err := r.addVectors(ctx, name); err != nil {
			return model.Part{}, err
		}
	}
	for _, m := range counts.Draw(t.Plan.Seed, len(r.task.Vectors)) {
		m.Epochs = cmp.Or(t.Plan.Epochs, m.Epochs)
		m.Rate = cmp.Or(t.Plan.Rate, m.Rate)
		r.settings.Members = append(r.settings.Members, m)
	}
	if err := r.trainMembers(ctx); err != nil {
		return model.Part{}, err
	}
	var err error
	r.part.Settings, err = json.Marshal(r.settings)
	return r.part, err
}

// ensembleRun is the training of an ensemble.
type ensembleRun struct {
	model.Training
	task     Task
	examples []Example
	settings settings
	part     model.Part
}

// addVectors stores what the model will keep of some vectors. The members get just that, so that they learn from the
// same rounded values as they will be given.
func (r *ensembleRun) addVectors(ctx context.Context, name string) error {
	whole, err := vectors.Open(ctx, r.Inputs.Hub, name)
	if err != nil {
		return err
	}
	words, tensor := Words(r.examples), vectorsTensor(len(r.task.Vectors))
	whole.Store(r.part.Tensors, tensor, carriedWords, words)
	s := source{
		Name:     filepath.Base(name),
		Checksum: whole.Checksum(),
		Words:    len(words),
		Missing:  Missing(whole, words),
	}
	if s.Missing > 0 {
		r.Warn(fmt.Sprintf("%s has no vector for %d of the %d words in and around the phrases",
			name, s.Missing, s.Words))
	}
	kept, err := vectors.Load(r.part.Tensors, tensor)
	r.task.Vectors = append(r.task.Vectors, kept)
	r.settings.Vectors = append(r.settings.Vectors, s)
	return err
}

// trainMembers trains those that the checkpoint lacks, and writes each there when it is done.
func (r *ensembleRun) trainMembers(ctx context.Context) error {
	var checksums []string
	for _, s := range r.settings.Vectors {
		checksums = append(checksums, s.Checksum)
	}
	workspace, err := r.Workspace(checksums...)
	if err != nil {
		return err
	}
	var done, total float64
	for _, m := range r.settings.Members {
		total += m.Cost(len(r.examples)).Seconds()
	}
	// A member's draws go by its number in its family, so a run with other counts may reuse its file.
	numbers := map[Family]int{}
	for _, m := range r.settings.Members {
		numbers[m.Family]++
		file := fmt.Sprintf("%s-%03d.safetensors", m.Family, numbers[m.Family])
		cost := m.Cost(len(r.examples)).Seconds()
		progress := r.Stage(done/total, (done+cost)/total)
		done += cost
		if member, finished := model.FindMember(workspace, file); finished {
			r.part.Members = append(r.part.Members, member)
			continue
		}
		set, err := m.Train(ctx, r.task, r.examples, progress)
		if err != nil {
			return err
		}
		if len(r.settings.Members) == 1 { // a lone member needs no folder
			maps.Copy(r.part.Tensors, set)
			return nil
		}
		member, err := model.NewMember(workspace, file, set)
		if err != nil {
			return err
		}
		r.part.Members = append(r.part.Members, member)
	}
	return nil
}
