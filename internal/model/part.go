package model

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/text"
)

// The names of a file's parts. Emphasis reads far shorter windows than the other jobs, so it has a backbone of its own.
const (
	EmphasisPart = "emphasis"
	PhrasesPart  = "keyphrases"
)

// Part is one backbone with its heads, or one of the papers' systems, as it is stored.
type Part struct {
	Name   string `json:"name"`
	Recipe string `json:"recipe"`
	// Body is the backbone of a network. The papers' recipes have Settings instead.
	Body     *Body           `json:"backbone,omitempty"`
	Settings json.RawMessage `json:"settings,omitempty"`
	Heads    []StoredHead    `json:"heads"`
	// Pretrained, if set, is an encoder that the part needs and does not hold. Second is another: for LAST, the one
	// in ELMo's place, and for a network, the one that says what names and phrases mean.
	Pretrained *Pretrained `json:"pretrained,omitempty"`
	Second     *Pretrained `json:"second,omitempty"`
	// EnglishOnly says that the part has met no other language, and so refuses text that is plainly in one.
	EnglishOnly bool `json:"english_only,omitempty"`
	// Members are the models of an ensemble that is too large for one file.
	Members []Member `json:"members,omitempty"`

	Tensors tensors.Set `json:"-"`
}

// StoredHead is all that a head keeps besides its tensors.
type StoredHead struct {
	Name   string   `json:"name"`
	Job    text.Job `json:"job"`
	Labels []string `json:"labels,omitempty"`
	// Threshold is the least score of a result, unless the caller names another.
	Threshold float64 `json:"threshold,omitempty"`
	// Settings is a JSON object that belongs to the head.
	Settings json.RawMessage `json:"settings,omitempty"`
}

// ReadSettings fills settings from the head's, if it has any.
func (h StoredHead) ReadSettings(settings any) error {
	if h.Settings != nil && json.Unmarshal(h.Settings, settings) != nil {
		return errors.New("the settings of its head " + h.Name + " are unreadable")
	}
	return nil
}

// WithSettings returns the head with these settings, which must encode as JSON.
func (h StoredHead) WithSettings(settings any) StoredHead {
	var err error
	if h.Settings, err = json.Marshal(settings); err != nil {
		panic(err)
	}
	return h
}

// Head returns the head of that name.
func (p Part) Head(name string) (StoredHead, bool) {
	i := slices.IndexFunc(p.Heads, func(h StoredHead) bool { return h.Name == name })
	if i < 0 {
		return StoredHead{}, false
	}
	return p.Heads[i], true
}

// SetHead replaces the head of that name, or adds it.
func (p *Part) SetHead(head StoredHead) {
	if i := slices.IndexFunc(p.Heads, func(h StoredHead) bool { return h.Name == head.Name }); i >= 0 {
		p.Heads[i] = head
	} else {
		p.Heads = append(p.Heads, head)
	}
}

// Forget drops the tensors whose names start with the prefix, so that training makes them anew.
func (p *Part) Forget(prefix string) {
	maps.DeleteFunc(p.Tensors, func(name string, _ tensors.Array) bool { return strings.HasPrefix(name, prefix) })
}

// Copy gives each tensor whose name starts with one prefix a second name, which starts with the other.
func (p *Part) Copy(from, to string) {
	for name, array := range maps.Clone(p.Tensors) {
		if rest, ok := strings.CutPrefix(name, from); ok {
			p.Tensors[to+rest] = array
		}
	}
}

// Clone returns a copy that can be changed. It shares the tensors' values, which never change.
func (p Part) Clone() Part {
	p.Heads = slices.Clone(p.Heads)
	p.Tensors = maps.Clone(p.Tensors)
	if p.Body != nil {
		body := *p.Body
		p.Body = &body
	}
	return p
}

// Serves reports whether the part has a head for the job.
func (p Part) Serves(job text.Job) bool {
	return slices.ContainsFunc(p.Heads, func(h StoredHead) bool { return h.Job == job })
}

// Encoders lists the pretrained encoders that the part needs.
func (p Part) Encoders() []*Pretrained {
	return slices.DeleteFunc([]*Pretrained{p.Pretrained, p.Second}, func(e *Pretrained) bool { return e == nil })
}
