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
	"slices"
	"sync"

	"github.com/salient/salient/internal/emphasis"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Model does one or both jobs. It is safe for concurrent use.
type Model struct {
	name string
	file model.File
	use  nn.Use // always integers, but for the tests that measure what they cost

	// Each job's weights are laid out on first use, so that a program pays only for the job that it does.
	scorer    func() (emphasis.Scorer, error)
	extractor func() (keyphrase.Extractor, error)
}

func newModel(name string, file model.File, use nn.Use) *Model {
	m := &Model{name: name, file: file, use: use}
	m.scorer = sync.OnceValues(func() (emphasis.Scorer, error) { return open(m, text.Emphasis, emphasisRecipes) })
	m.extractor = sync.OnceValues(func() (keyphrase.Extractor, error) { return open(m, text.Keyphrases, keyphraseRecipes) })
	return m
}

// Save writes the model to a file that Load opens, or an ensemble to a new folder. Either appears whole or not at all.
func (m *Model) Save(path string) error { return m.file.Save(path) }

// Info describes a model.
type Info struct {
	Name          string     // as given to Load
	Jobs          []text.Job // the jobs that it serves
	Recipe        string
	Checksum      string   // identifies the weights and settings
	Encoders      []string // the pretrained encoders that it needs and does not hold: org/model@commit, or a folder
	PhraseTypes   []string
	RelationTypes []string
	Threshold     float64 // the least score of a phrase, unless KeyphraseOptions names another
}

// Info describes the model.
func (m *Model) Info() Info { return describe(m.name, m.file) }

// Inspect describes the model that [Load] would open, and downloads nothing.
func Inspect(name string) (Info, error) {
	file, err := readFile(name)
	if err != nil {
		return Info{}, err
	}
	return describe(name, file), nil
}

func describe(name string, file model.File) Info {
	jobs, labels := file.Jobs(), file.Parts[text.Keyphrases].Labels
	var encoders []string
	for _, job := range jobs {
		for _, p := range file.Parts[job].Encoders() {
			if !slices.Contains(encoders, p.Name) {
				encoders = append(encoders, p.Name)
			}
		}
	}
	return Info{
		Name: name, Jobs: jobs, Recipe: file.Parts[jobs[0]].Recipe, Checksum: file.Checksum, Encoders: encoders,
		PhraseTypes: slices.Clone(labels.Phrases), RelationTypes: slices.Clone(labels.Relations), Threshold: labels.Threshold,
	}
}
