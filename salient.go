// Package salient marks what matters in a text. It picks the words to stress, says what a document is about, and finds,
// types and links the terms of scientific text.
//
// [Load] a model once and share it: [Model.Emphasize], [Model.Keywords] and [Model.Extract] take one text, and their
// All forms take many and use every core. [Train] makes a model from your own labels. Results are the types of package
// text, with offsets in bytes of the text that you gave.
//
// A document's result depends on nothing but the document, the options and the model: not on its batch, nor on the
// number of cores. Texts of any length are read whole.
package salient

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Model does one job or several. It comes from [Load] or [Train], and is safe for concurrent use.
type Model struct {
	name  string
	file  model.File
	parts []lazyPart
}

// lazyPart lays out its weights on first use, so that a program pays only for the jobs that it does.
type lazyPart struct {
	model.Part
	load func() (*loadedPart, error)
}

var errZeroModel = errors.New("the model is empty; get one from salient.Load or salient.Train")

// newModel takes a use other than nn.Int8 only from the tests that measure what integers cost.
func newModel(name string, file model.File, use nn.Use) *Model {
	m := &Model{name: name, file: file}
	for _, part := range file.Parts {
		m.parts = append(m.parts, lazyPart{part, sync.OnceValues(func() (*loadedPart, error) {
			loaded, err := loadPart(part, use)
			if err != nil {
				return nil, fmt.Errorf("cannot use the model %s: %w", name, err)
			}
			return loaded, nil
		})})
	}
	return m
}

// find returns the first part that passes the test.
func (m *Model) find(test func(model.Part) bool) (lazyPart, bool) {
	i := slices.IndexFunc(m.parts, func(p lazyPart) bool { return test(p.Part) })
	if i < 0 {
		return lazyPart{}, false
	}
	return m.parts[i], true
}

// partFor returns the part that does a job, ready for use.
func (m *Model) partFor(job text.Job) (*loadedPart, error) {
	if m == nil || len(m.parts) == 0 {
		return nil, errZeroModel
	}
	part, ok := m.find(func(p model.Part) bool { return p.Serves(job) })
	if !ok {
		return nil, fmt.Errorf("the model %s is for %s, not for %s; use %q, or train one for this job",
			m.name, m.file.Jobs()[0], job, Small)
	}
	return part.load()
}

// Save writes the model to a file that Load opens, or an ensemble to a new folder. Either appears whole or not at all.
func (m *Model) Save(path string) error {
	if m == nil || len(m.parts) == 0 {
		return errZeroModel
	}
	return m.file.Save(path)
}

// Info describes a model.
type Info struct {
	Name          string     // as given to Load
	Jobs          []text.Job // the jobs that it serves
	Heads         []string   // by name; a model with "names" takes KeyphraseOptions.Labels
	Recipe        string
	Checksum      string   // identifies the weights and settings
	Encoders      []string // the pretrained encoders that it needs and does not hold: org/model@commit, or a folder
	PhraseTypes   []string
	RelationTypes []string
	Threshold     float64 // the least score of a phrase, unless KeyphraseOptions names another
}

// Info describes the model. That of a zero Model is zero.
func (m *Model) Info() Info {
	if m == nil || len(m.parts) == 0 {
		return Info{}
	}
	return describe(m.name, m.file)
}

// Inspect describes the model that [Load] would open, and downloads nothing.
func Inspect(name string) (Info, error) {
	file, err := readFile(name)
	if err != nil {
		return Info{}, err
	}
	return describe(name, file), nil
}

func describe(name string, file model.File) Info {
	info := Info{Name: name, Jobs: file.Jobs(), Recipe: file.Parts[0].Recipe, Checksum: file.Checksum}
	for _, part := range file.Parts {
		for _, head := range part.Heads {
			info.Heads = appendNew(info.Heads, head.Name)
		}
		for _, p := range part.Encoders() {
			info.Encoders = appendNew(info.Encoders, p.Name)
		}
	}
	if part, ok := file.Part(model.PhrasesPart); ok {
		types := defaultTypes(part)
		relations, _ := part.Head(keyphrase.RelationsKind.Name)
		info.PhraseTypes = slices.Clone(types.Labels)
		info.RelationTypes = slices.Clone(relations.Labels)
		info.Threshold = meanThreshold(file, types.Labels)
	}
	return info
}

// meanThreshold is that of the ensemble of the parts that give these types.
func meanThreshold(file model.File, types []string) float64 {
	var sum, members float64
	for _, part := range file.Parts {
		if head := defaultTypes(part); part.Serves(text.Keyphrases) && slices.Equal(head.Labels, types) {
			sum += head.Threshold
			members++
		}
	}
	return sum / max(members, 1)
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
