// Package salient marks what matters in a text. It picks the words to stress in short texts, and finds, types
// and links the keyphrases of scientific text.
//
// [Load] a model once and share it: [Model.Emphasize] and [Model.Extract] take one text, and their All forms take
// many and use every core. [Train] makes a model from your own labels. Results are the types of package text, with
// offsets in bytes of the text that you gave.
//
// A document's result depends on nothing but the document, the options and the model: not on its batch, nor on the
// number of cores. Texts of any length are read whole.
package salient

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/salient/salient/internal/atomicfile"
	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Small names the model that is built into every program that imports this package. It does both jobs.
const Small = "small"

//go:embed models/small.safetensors
var smallFile []byte

var small = sync.OnceValues(func() (*Model, error) {
	file, err := model.Trusted(smallFile)
	return newModel(Small, file), err
})

// Model does one or both jobs. It is safe for concurrent use.
type Model struct {
	name string
	file model.File

	// Each job's weights are laid out on first use, so that a program pays only for the job that it does.
	scorer    func() (emphasis.Scorer, error)
	extractor func() (keyphrase.Extractor, error)
}

func newModel(name string, file model.File) *Model {
	m := &Model{name: name, file: file}
	m.scorer = sync.OnceValues(func() (emphasis.Scorer, error) { return open(m, text.Emphasis, emphasisRecipes) })
	m.extractor = sync.OnceValues(func() (keyphrase.Extractor, error) { return open(m, text.Keyphrases, keyphraseRecipes) })
	return m
}

// Load opens the built-in model of that name, or else the model file at that path.
func Load(ctx context.Context, name string) (*Model, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if name == Small {
		return small()
	}
	if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil, fmt.Errorf("there is no model %q: give %q, or the path of a file that 'salient train' wrote", name, Small)
	}
	file, err := model.Open(name)
	if err != nil {
		return nil, err
	}
	m := newModel(name, file)
	if _, ok := file.Parts[text.Emphasis]; ok {
		_, err = m.scorer()
	}
	if _, ok := file.Parts[text.Keyphrases]; ok && err == nil {
		_, err = m.extractor()
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Save writes the model to a file that Load opens. The file appears whole or not at all.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.file.Write) }

// Info describes a model.
type Info struct {
	Name          string     // as given to Load
	Jobs          []text.Job // the jobs that it serves
	Recipe        string
	Checksum      string // identifies the weights and settings
	PhraseTypes   []string
	RelationTypes []string
	Threshold     float64 // the least score of a phrase, unless KeyphraseOptions names another
}

// Info describes the model.
func (m *Model) Info() Info {
	jobs, labels := m.file.Jobs(), m.file.Parts[text.Keyphrases].Labels
	return Info{
		Name: m.name, Jobs: jobs, Recipe: m.file.Parts[jobs[0]].Recipe, Checksum: m.file.Checksum,
		PhraseTypes: slices.Clone(labels.Phrases), RelationTypes: slices.Clone(labels.Relations), Threshold: labels.Threshold,
	}
}
