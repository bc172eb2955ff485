package server

import (
	"net/http"
	"strings"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption/shortform"
	"github.com/salient/salient/internal/format/card"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// serverInfo is what a server offers.
type serverInfo struct {
	Version  string                  `json:"version"`
	Models   []modelInfo             `json:"models"`
	Formats  map[text.Job]jobFormats `json:"formats"`
	Themes   []string                `json:"themes"`
	Presets  []string                `json:"presets"`
	Sizes    []string                `json:"sizes"`
	MaxBody  format.Limit            `json:"max_body"`
	MaxTexts int                     `json:"max_texts"`
}

// modelInfo has a model's name, never its path.
type modelInfo struct {
	Name          string     `json:"name"`
	Jobs          []text.Job `json:"jobs"`
	Heads         []string   `json:"heads"`
	Checksum      string     `json:"checksum"`
	Threshold     float64    `json:"threshold"`
	PhraseTypes   []string   `json:"phrase_types"`
	RelationTypes []string   `json:"relation_types"`
	DownloadBytes int64      `json:"download_bytes,omitzero"`
}

type jobFormats struct {
	From []string `json:"from"`
	To   []string `json:"to"`
}

func (s *Server) info(w http.ResponseWriter, _ *http.Request) error {
	info := serverInfo{
		Version:  s.config.Version,
		Formats:  map[text.Job]jobFormats{},
		Themes:   card.Themes(),
		Presets:  shortform.Presets(),
		Sizes:    card.Sizes(),
		MaxBody:  s.config.Limits.Body,
		MaxTexts: s.config.Limits.Texts,
	}
	for _, m := range s.models {
		info.Models = append(info.Models, m.describe())
	}
	for _, job := range jobs.All {
		info.Formats[job.Name] = jobFormats{
			From: formatNames(registry.Readers(job.Marks)),
			To:   formatNames(registry.Writers(job.Marks)),
		}
	}
	s.sendJSON(w, http.StatusOK, info)
	return nil
}

func describeModel(name string, about salient.Info) modelInfo {
	return modelInfo{
		Name:          name,
		Jobs:          about.Jobs,
		Heads:         neverNull(about.Heads),
		Checksum:      about.Checksum,
		Threshold:     about.Threshold,
		PhraseTypes:   neverNull(about.PhraseTypes),
		RelationTypes: neverNull(about.RelationTypes),
	}
}

// neverNull makes an empty list [] in JSON.
func neverNull(list []string) []string { return append([]string{}, list...) }

func formatNames(formats []*format.Format) []string {
	return strings.Split(registry.Names(formats), ", ")
}
