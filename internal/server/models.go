package server

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption/shortform"
	"github.com/salient/salient/internal/format/card"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// Model is a loaded model, and the name by which requests ask for it. The server never opens one itself.
type Model struct {
	Name string
	Engine
}

// Engine is the part of a *salient.Model that the server needs.
type Engine interface {
	jobs.Model
	Info() salient.Info
}

func checkNames(models []Model) error {
	if len(models) == 0 {
		return errors.New("there is no model to serve")
	}
	plain := regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)
	for i, m := range models {
		if !plain.MatchString(m.Name) {
			return fmt.Errorf("%q cannot name a model; give NAME=PATH with a name of letters, digits, dots and dashes", m.Name)
		}
		if slices.ContainsFunc(models[:i], func(other Model) bool { return other.Name == m.Name }) {
			return fmt.Errorf("two models are named %q; give NAME=PATH to tell them apart", m.Name)
		}
	}
	return nil
}

// model returns the job's model of that name, or with no name its default.
func (s *Server) model(name string, job text.Job) (Model, error) {
	var names []string
	for _, m := range s.config.Models {
		if !slices.Contains(m.Info().Jobs, job) {
			continue
		}
		if name == "" || name == m.Name {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return Model{}, badRequestf("this server has no model %.80q for %s; models are named when it starts, and it has: %s", name, job, strings.Join(names, ", "))
}

// info tells what this server offers. It shows a model's name, never its path.
func (s *Server) info(w http.ResponseWriter, _ *http.Request) error {
	type object = map[string]any
	var models []object
	for _, m := range s.config.Models {
		models = append(models, describeModel(m))
	}
	formats := object{}
	for _, job := range jobs.All {
		formats[string(job.Name)] = object{"from": formatNames(registry.Readers(job.Marks)), "to": formatNames(registry.Writers(job.Marks))}
	}
	s.sendJSON(w, http.StatusOK, object{
		"version": s.config.Version, "models": models, "formats": formats,
		"themes": card.Themes(), "presets": shortform.Presets(), "sizes": card.Sizes(),
		"max_body": s.config.Limits.Body, "max_texts": s.config.Limits.Texts,
	})
	return nil
}

func describeModel(m Model) map[string]any {
	about := m.Info()
	return map[string]any{
		"name": m.Name, "jobs": about.Jobs, "heads": append([]string{}, about.Heads...),
		"checksum": about.Checksum, "threshold": about.Threshold,
		"phrase_types": append([]string{}, about.PhraseTypes...), "relation_types": append([]string{}, about.RelationTypes...),
	}
}

func formatNames(formats []*format.Format) []string {
	return strings.Split(registry.Names(formats), ", ")
}
