// Package doccano writes keyphrases as JSON lines that doccano imports as pre-annotations.
package doccano

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/text"
)

// Format is doccano's JSONL.
var Format = format.Format{
	Name:       "doccano",
	Summary:    "pre-annotations for doccano",
	Extensions: []string{".jsonl"},
	MediaType:  "application/jsonl",
	Writes:     format.Spans,
	NewWriter:  newWriter,
}

// example has its phrases twice, so that one file suits both kinds of project: those with relations read Entities,
// and those without read Label. Every example has every key, or else the importer fails the whole batch.
type example struct {
	ID        json.RawMessage `json:"id"`
	Text      string          `json:"text"`
	Label     [][3]any        `json:"label"`
	Entities  []entity        `json:"entities"`
	Relations []relation      `json:"relations"`
	Meta      json.RawMessage `json:"meta"`
	Error     string          `json:"error"`
}

type entity struct {
	ID    int    `json:"id"`
	Label string `json:"label"`
	Start int    `json:"start_offset"`
	End   int    `json:"end_offset"`
}

type relation struct {
	ID   int    `json:"id"`
	From int    `json:"from_id"`
	To   int    `json:"to_id"`
	Type string `json:"type"`
}

type writer struct {
	w    io.Writer
	unit text.Unit
	// Ids run through the file, because some versions of doccano look them up across examples.
	entities, relations int
}

// newWriter returns a writer of one example a line, with offsets in the unit that the options name.
// If they name none it is UTF-16, since doccano's editor counts as JavaScript does.
func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	unit, err := text.ParseUnit(cmp.Or(opts.Offsets, text.UTF16.String()))
	return &writer{w: w, unit: unit}, err
}

func (w *writer) Write(rec format.Record) error {
	r := jsonl.NewResult(rec, format.Spans, w.unit)
	e := example{
		ID: r.ID, Meta: r.Meta, Error: r.Error,
		Label: [][3]any{}, Entities: []entity{}, Relations: []relation{},
	}
	if r.Text != nil {
		e.Text = *r.Text
	}
	if e.Meta == nil {
		e.Meta = json.RawMessage("{}")
	}
	firstID := w.entities + 1
	for _, p := range r.Phrases {
		w.entities++
		e.Label = append(e.Label, [3]any{p.Start, p.End, p.Type})
		e.Entities = append(e.Entities, entity{w.entities, p.Type, p.Start, p.End})
	}
	for _, link := range r.Relations {
		w.relations++
		e.Relations = append(e.Relations, relation{w.relations, firstID + link.From, firstID + link.To, link.Type})
	}
	_, err := w.w.Write(append(format.Marshal(e), '\n'))
	return err
}

func (*writer) Close() error { return nil }
