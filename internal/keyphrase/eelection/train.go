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

	"github.com/salient/salient/internal/hub"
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
			members = append(members, Draw(family, j, seed, vectorSets))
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

func trainEnsemble(ctx context.Context, t model.Training, counts Counts) (part model.Part, err error) {
	docs := t.Docs()
	head := model.StoredHead{Name: TypesHead, Job: text.Keyphrases, Labels: Types(docs)}
	part = model.Part{Heads: []model.StoredHead{head}, Tensors: tensors.Set{}}
	task, examples := Task{Classes: len(head.Labels)}, Examples(docs, head.Labels)
	if task.Classes < 2 || len(examples) < leastExamples {
		return part, fmt.Errorf("the data has %d phrases of %d types, and this recipe needs %d of two types or more; give more, or use the recipe finetune",
			len(examples), task.Classes, leastExamples)
	}
	var s settings
	var checksums []string
	for i, name := range counts.VectorNames(t.Inputs.Vectors) {
		table, source, err := carry(ctx, t.Inputs.Hub, name, Words(examples), part.Tensors, vectorsTensor(i))
		if err != nil {
			return part, err
		}
		if source.Missing > 0 {
			t.Warn(fmt.Sprintf("%s has no vector for %d of the %d words in and around the phrases", name, source.Missing, source.Words))
		}
		task.Vectors, s.Vectors = append(task.Vectors, table), append(s.Vectors, source)
		checksums = append(checksums, source.Checksum)
	}
	s.Members = counts.Draw(t.Plan.Seed, len(s.Vectors))
	var done, total time.Duration
	for i := range s.Members {
		m := &s.Members[i]
		m.Epochs, m.Rate = cmp.Or(t.Plan.Epochs, m.Epochs), cmp.Or(t.Plan.Rate, m.Rate)
		total += m.Cost(len(examples))
	}
	workspace, err := t.Workspace(checksums...)
	if err != nil {
		return part, err
	}
	numbers := map[Family]int{} // a member's draws go by its number in its family, so a run with other counts may reuse it
	for _, m := range s.Members {
		numbers[m.Family]++
		file, cost := fmt.Sprintf("%s-%03d.safetensors", m.Family, numbers[m.Family]), m.Cost(len(examples))
		member, finished := model.FindMember(workspace, file)
		if !finished {
			set, err := m.Train(ctx, task, examples, t.Stage(float64(done)/float64(total), float64(done+cost)/float64(total)))
			if err != nil {
				return part, err
			}
			if len(s.Members) == 1 { // a lone member needs no folder
				maps.Copy(part.Tensors, set)
				break
			}
			if member, err = model.NewMember(workspace, file, set); err != nil {
				return part, err
			}
		}
		part.Members, done = append(part.Members, member), done+cost
	}
	part.Settings, err = json.Marshal(s)
	return part, err
}

// carry stores what the model will have of some vectors, and returns just that, so that the members learn from the
// same rounded values as they will be given.
func carry(ctx context.Context, client *hub.Client, name string, words []string, set tensors.Set, tensor string) (*vectors.Table, source, error) {
	whole, err := vectors.Open(ctx, client, name)
	if err != nil {
		return nil, source{}, err
	}
	whole.Store(set, tensor, carriedWords, words)
	s := source{Name: filepath.Base(name), Checksum: whole.Checksum(), Words: len(words), Missing: Missing(whole, words)}
	table, err := vectors.Load(set, tensor)
	return table, s, err
}
