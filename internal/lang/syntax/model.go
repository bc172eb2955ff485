package syntax

import (
	"bytes"
	"compress/zlib"
	"encoding/json"
	"fmt"
	"io"

	"github.com/salient/salient/internal/ml/tensors"
)

// Model is the annotator that needs no other program. [Train] makes one, and [Load] reads one back.
type Model struct {
	tables
	tagger, parser, labeller, recogniser classifier
}

// tables are the parts of a model that are not weights.
type tables struct {
	Version   int               `json:"version"`
	Tags      []string          `json:"tags"`
	Relations []string          `json:"relations"`
	Entities  []string          `json:"entities"`
	Lexicon   map[string]string `json:"lexicon"`
	Endings   endings           `json:"endings"`
}

// version changes whenever a feature does, since weights mean nothing under other hashes.
const version = 1

// Annotate never fails.
func (m *Model) Annotate(words []string) ([]Token, error) {
	forms, owners, firsts := treebankTokens(words)
	parts := make([]Token, 0, len(forms))
	for len(forms) > 0 {
		n, start := sentenceLength(forms), len(parts)
		for _, token := range m.sentence(forms[:n]) {
			if token.Head != Root {
				token.Head += start
			}
			parts = append(parts, token)
		}
		forms = forms[n:]
	}
	return project(parts, owners, firsts, words), nil
}

func (m *Model) sentence(forms []string) []Token {
	s := m.describe(forms)
	tags := m.tag(s)
	s.setTags(m.Tags, tags)
	heads := m.parse(s)
	relations, entities := m.label(s, heads), m.recognise(s)
	tokens := make([]Token, len(forms))
	for i, form := range forms {
		tag := m.Tags[tags[i]]
		tokens[i] = Token{Form: form, Lemma: m.Endings.lemma(form, tag), Tag: tag, Head: heads[i], Relation: "root"}
		if heads[i] != Root {
			tokens[i].Relation = m.Relations[relations[i]]
		}
		if entities[i] != outside {
			tokens[i].Entity = m.Entities[entities[i].kind()]
		}
	}
	return tokens
}

// The names of a model's tensors all start with prefix.
const (
	prefix       = "syntax."
	tablesTensor = prefix + "tables"
)

// part is one of a model's classifiers.
type part struct {
	*classifier
	name          string
	bits, classes int
}

func (m *Model) parts() []part {
	return []part{
		{&m.tagger, "tagger", 20, len(m.Tags)},
		{&m.parser, "parser", 21, moves},
		{&m.labeller, "labeller", 19, len(m.Relations)},
		{&m.recogniser, "recogniser", 19, marks(len(m.Entities))},
	}
}

// Store adds the model to a set of tensors, under names that start with "syntax.".
func (m *Model) Store(set tensors.Set) {
	encoded, _ := json.Marshal(m.tables) // strings and integers always encode
	set[tablesTensor] = tensors.Of(encoded, len(encoded))
	for _, p := range m.parts() {
		var packed bytes.Buffer // most weights are zero
		w := zlib.NewWriter(&packed)
		_, _ = w.Write(tensors.Of(convert[int8](p.weights)).Bytes) // a buffer takes everything
		_ = w.Close()
		set[prefix+p.name] = tensors.Of(packed.Bytes(), packed.Len())
	}
}

// Load reads what [Model.Store] wrote, and keeps no view of it.
func Load(set tensors.Set) (*Model, error) {
	m := &Model{}
	if json.Unmarshal(set[tablesTensor].Bytes, &m.tables) != nil || len(m.Tags) == 0 || len(m.Relations) == 0 {
		return nil, fmt.Errorf("the tensor %s is missing or damaged", tablesTensor)
	}
	if m.Version != version {
		return nil, fmt.Errorf("its annotator is of version %d, and this Salient reads version %d; "+
			"train the model again", m.Version, version)
	}
	for _, p := range m.parts() {
		weights := make([]int8, 1<<p.bits+p.classes)
		r, err := zlib.NewReader(bytes.NewReader(set[prefix+p.name].Bytes))
		if err == nil {
			_, err = io.ReadFull(r, tensors.Of(weights).Bytes)
		}
		if err != nil {
			return nil, fmt.Errorf("the tensor %s is missing or damaged", prefix+p.name)
		}
		*p.classifier = classifier{weights: convert[int16](weights), bits: p.bits, classes: p.classes}
	}
	return m, nil
}

func convert[To, From int8 | int16](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}
