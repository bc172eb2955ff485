package server

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// Model is a loaded model, and the name by which requests ask for it.
type Model struct {
	Name string
	Engine
}

// Engine is the part of a *salient.Model that the server needs.
type Engine interface {
	jobs.Model
	Info() salient.Info
}

// offer is a model that requests may name. It is a Model, or the loader of a LazyModel.
type offer interface {
	describe() modelInfo
	open(context.Context) (Model, error)
}

func (m Model) describe() modelInfo                 { return describeModel(m.Name, m.Info()) }
func (m Model) open(context.Context) (Model, error) { return m, nil }

func newOffers(c Config) ([]offer, error) {
	var offers []offer
	for _, m := range c.Models {
		offers = append(offers, m)
	}
	for _, m := range c.LazyModels {
		offers = append(offers, &loader{LazyModel: m, log: c.Log})
	}
	return offers, checkNames(offers)
}

var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)

func checkNames(offers []offer) error {
	if len(offers) == 0 {
		return errors.New("there is no model to serve")
	}
	taken := map[string]bool{}
	for _, o := range offers {
		name := o.describe().Name
		if !plainName.MatchString(name) {
			return fmt.Errorf(
				"%q cannot name a model; give NAME=PATH with a name of letters, digits, dots and dashes", name)
		}
		if taken[name] {
			return fmt.Errorf("two models are named %q; give NAME=PATH to tell them apart", name)
		}
		taken[name] = true
	}
	return nil
}

// findModel returns the job's model of that name, or with no name its default.
func (s *Server) findModel(name string, job text.Job) (offer, error) {
	var names []string
	for _, o := range s.models {
		about := o.describe()
		if !slices.Contains(about.Jobs, job) {
			continue
		}
		if name == "" || name == about.Name {
			return o, nil
		}
		names = append(names, about.Name)
	}
	return nil, badRequestf("this server has no model %.80q for %s; models are named when it starts, and it has: %s",
		name, job, strings.Join(names, ", "))
}
