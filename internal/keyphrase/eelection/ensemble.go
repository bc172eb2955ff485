package eelection

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// TypesHead names the one head of a stored ensemble, which holds its types.
const TypesHead = "types"

type settings struct {
	Members []Member `json:"members"`
	Vectors []source `json:"vectors,omitempty"`
}

// source records where some vectors came from.
type source struct {
	Name     string `json:"name"`
	Checksum string `json:"checksum"`
	Words    int    `json:"words"`   // of the training data
	Missing  int    `json:"missing"` // of those
}

func vectorsTensor(i int) string { return fmt.Sprint("vectors.", i) }

// residentBytes is how much of its members' files an ensemble keeps loaded, which takes about three times as much
// memory, and twice that between collections. The default ensemble fits. Other members are read again for each call.
var residentBytes = 448 << 20

type ensemble struct {
	types   []string
	members []Classifier
}

// Load opens what a Trainer made.
func Load(part model.Part) (keyphrase.Typer, error) {
	var s settings
	if err := json.Unmarshal(part.Settings, &s); err != nil {
		return nil, err
	}
	head, _ := part.Head(TypesHead)
	task, files := Task{Classes: len(head.Labels)}, part.Members
	if len(files) == 0 {
		files = []model.Member{model.MemberOf(part.Tensors)}
	}
	if len(files) != len(s.Members) || task.Classes < 2 {
		return nil, errors.New("its members do not match its settings")
	}
	for i := range s.Vectors {
		table, err := vectors.Load(part.Tensors, vectorsTensor(i))
		if err != nil {
			return nil, err
		}
		task.Vectors = append(task.Vectors, table)
	}

	e, resident := &ensemble{types: head.Labels}, 0
	for i, m := range s.Members {
		member := streamed(m, task, files[i])
		if resident < residentBytes {
			loaded, size, err := load(m, task, files[i])
			if err != nil {
				return nil, err
			}
			member, resident = loaded, resident+size
		}
		e.members = append(e.members, member)
	}
	return e, nil
}

// load also returns the size of the member's tensors.
func load(m Member, task Task, file model.Member) (c Classifier, size int, err error) {
	err = file.Use(func(set tensors.Set) error {
		for _, array := range set {
			size += len(array.Bytes)
		}
		c, err = m.Load(task, set)
		return err
	})
	return c, size, err
}

// streamed returns a member that is in memory only while it works.
func streamed(m Member, task Task, file model.Member) Classifier {
	return func(ctx context.Context, examples []Example) (Opinion, error) {
		classify, _, err := load(m, task, file)
		if err != nil {
			return nil, err
		}
		return classify(ctx, examples)
	}
}

func (e *ensemble) Type(ctx context.Context, docs []text.Document) error {
	examples := Examples(docs, nil)
	if len(examples) == 0 {
		return nil
	}
	var vote Vote
	for _, classify := range e.members {
		opinion, err := classify(ctx, examples)
		if err != nil {
			return err
		}
		vote.Add(opinion)
	}
	vote.Apply(docs, e.types)
	return nil
}
