package server

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salient/salient"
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
			return fmt.Errorf(
				"%q cannot name a model; give NAME=PATH with a name of letters, digits, dots and dashes", m.Name)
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
	return Model{}, badRequestf(
		"this server has no model %.80q for %s; models are named when it starts, and it has: %s",
		name, job, strings.Join(names, ", "))
}
