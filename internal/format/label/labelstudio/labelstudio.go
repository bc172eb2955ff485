// Package labelstudio writes keyphrases as a JSON array of Label Studio tasks with predictions. It uses the names
// of Label Studio's own templates: a Text tag named "text" and a Labels tag named "label".
package labelstudio

import (
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/text"
)

// Format is Label Studio's JSON.
var Format = format.Format{
	Name:       "labelstudio",
	Summary:    "pre-annotations for Label Studio",
	Extensions: []string{".json"},
	MediaType:  "application/json",
	Writes:     format.Spans,
	NewWriter:  newWriter,
}

type task struct {
	Data        data         `json:"data"`
	Predictions []prediction `json:"predictions"`
}

type data struct {
	ID    json.RawMessage `json:"id"`
	Text  string          `json:"text"`
	Meta  json.RawMessage `json:"meta,omitzero"`
	Error string          `json:"error,omitzero"`
}

type prediction struct {
	Model  string  `json:"model_version"`
	Score  float64 `json:"score"` // the phrases' mean, by which Label Studio can put the least sure tasks first
	Result []any   `json:"result"`
}

type region struct {
	ID       string  `json:"id"`
	Type     string  `json:"type"`
	FromName string  `json:"from_name"`
	ToName   string  `json:"to_name"`
	Value    span    `json:"value"`
	Score    float64 `json:"score"`
}

type span struct {
	Start  int       `json:"start"`
	End    int       `json:"end"`
	Text   string    `json:"text"`
	Labels [1]string `json:"labels"`
}

type relation struct {
	Type      string    `json:"type"`
	From      string    `json:"from_id"`
	To        string    `json:"to_id"`
	Direction string    `json:"direction"`
	Labels    [1]string `json:"labels"`
}

type writer struct {
	w      io.Writer
	unit   text.Unit
	before string // the next task
}

const opening = "[\n"

// newWriter starts an array of tasks. Label Studio counts code points, which is the options' default.
func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	unit, err := text.ParseUnit(opts.Offsets)
	return &writer{w: w, unit: unit, before: opening}, err
}

func (w *writer) Write(rec format.Record) error {
	r := jsonl.NewResult(rec, format.Spans, w.unit)
	t := task{Data: data{ID: r.ID, Meta: r.Meta, Error: r.Error}, Predictions: []prediction{}}
	if r.Text != nil {
		t.Data.Text, t.Predictions = *r.Text, []prediction{predict(r)}
	}
	_, err := w.w.Write(append([]byte(w.before), format.Marshal(t)...))
	w.before = ",\n"
	return err
}

func (w *writer) Close() error {
	end := "\n]\n"
	if w.before == opening {
		end = "[]\n"
	}
	_, err := io.WriteString(w.w, end)
	return err
}

func predict(r jsonl.Result) prediction {
	id := func(phrase int) string { return "p" + strconv.Itoa(phrase) }
	p := prediction{Model: "salient", Result: []any{}}
	for i, phrase := range r.Phrases {
		p.Score += phrase.Score
		p.Result = append(p.Result, region{
			ID: id(i), Type: "labels", FromName: "label", ToName: "text", Score: phrase.Score,
			Value: span{phrase.Start, phrase.End, phrase.Text, [1]string{phrase.Type}},
		})
	}
	p.Score = math.Round(1e4*p.Score/float64(max(1, len(r.Phrases)))) / 1e4
	for _, link := range r.Relations {
		direction := "right"
		if link.Type == text.SynonymOf {
			direction = "bi"
		}
		p.Result = append(p.Result, relation{"relation", id(link.From), id(link.To), direction, [1]string{link.Type}})
	}
	return p
}
