package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
)

// annotation is one person's labels for a task of Label Studio, or a model's.
type annotation struct {
	Result      []region
	Cancelled   bool `json:"was_cancelled"`
	GroundTruth bool `json:"ground_truth"`
}

// region is a span, a relation or something else that a person has marked.
type region struct {
	ID    json.RawMessage
	Type  string
	Value regionValue
	Score *float64

	From      json.RawMessage `json:"from_id"`
	To        json.RawMessage `json:"to_id"`
	Direction string
	Labels    []string
}

type regionValue struct {
	Start, End json.RawMessage
	Text       json.RawMessage
	Labels     []string
}

// untypedRelation names a relation for which nobody chose a label, as Label Studio allows.
const untypedRelation = "Related-to"

// fromLabelStudio makes a task of Label Studio a record like any other, with its labels in doccano's spelling. It
// returns other records as they are.
func (d *Decoder) fromLabelStudio(fields format.Meta) (format.Meta, error) {
	wantsSpans := d.Options.Labels && d.Options.Marks != format.Keywords
	switch {
	case isTask(fields):
	case wantsSpans:
		return fromMinimal(fields), nil
	default:
		return fields, nil
	}
	var record format.Meta
	if !strings.HasPrefix(d.Options.TextField, "data.") {
		record = format.FieldsOf(fields.Take("data"))
	}
	if wantsSpans {
		chosen, err := d.chooseAnnotation(&fields)
		if err != nil {
			return nil, err
		}
		if chosen == nil && (d.Options.Lenient || d.Options.Scored) { // --given must answer every task
			return nil, format.ErrUnlabelled
		}
		record = withoutLabels(record)
		if chosen != nil {
			record = withRegions(record, chosen.Result)
		}
	}
	taken := nameSet(record)
	for _, f := range fields {
		if taken[f.Name] {
			f.Name = "task." + f.Name
		}
		record = append(record, f)
	}
	return record, nil
}

func isTask(fields format.Meta) bool {
	opens := func(name, bracket string) bool {
		field, _ := fields.At(name)
		return bytes.HasPrefix(field.Value, []byte(bracket))
	}
	hasAnnotations := opens("annotations", "[") || opens("completions", "[") || opens("predictions", "[")
	return opens("data", "{") && hasAnnotations && !columns.HasText(fields.Names(), "")
}

// chooseAnnotation removes a task's annotations, and returns the ground truth, or else the last that was not skipped,
// or nil. Predictions count only in a file that was made for import, and so has no annotations at all.
func (d *Decoder) chooseAnnotation(task *format.Meta) (*annotation, error) {
	predictions := task.Take("predictions")
	list := task.Take("annotations")
	if list == nil {
		list = task.Take("completions") // their name before version 1
	}
	if list == nil {
		list = predictions
	}
	var all []annotation
	if json.Unmarshal(list, &all) != nil {
		return nil, errors.New("the task's annotations are not as Label Studio writes them; export it again as JSON")
	}
	all = slices.DeleteFunc(all, func(a annotation) bool { return a.Cancelled })
	if i := slices.IndexFunc(all, func(a annotation) bool { return a.GroundTruth }); i >= 0 {
		return &all[i], nil
	}
	if len(all) > 1 {
		d.contested++
	}
	if len(all) == 0 {
		return nil, nil
	}
	return &all[len(all)-1], nil
}

// fromMinimal converts a record in the format JSON-MIN, which has its spans under the name of their tag.
func fromMinimal(fields format.Meta) format.Meta {
	var regions []region
	fields = slices.DeleteFunc(fields, func(f format.Field) bool {
		var values []regionValue
		isSpans := isSpanList(f.Value) && bytes.Contains(f.Value, []byte(`"labels"`)) &&
			json.Unmarshal(f.Value, &values) == nil && values[0].Start != nil && values[0].Labels != nil
		if isSpans {
			for _, v := range values {
				regions = append(regions, region{Value: v})
			}
		}
		return isSpans
	})
	id, _ := fields.At("annotation_id")
	_, timed := fields.At("lead_time")
	isAnnotated := timed && id.Text() != ""
	if regions == nil && !isAnnotated {
		return fields
	}
	return withRegions(fields, regions)
}

// withoutLabels drops any labels that came into Label Studio as a part of a task's data.
func withoutLabels(record format.Meta) format.Meta {
	return slices.DeleteFunc(record, func(f format.Field) bool {
		isLabels := slices.Contains(spanFields[:], f.Name) ||
			slices.Contains([]string{"words", "relations", "summary"}, f.Name)
		return isLabels && isSpanList(f.Value)
	})
}

func withRegions(record format.Meta, regions []region) format.Meta {
	entities, relations := []map[string]any{}, []map[string]any{}
	for _, r := range regions {
		if r.Type == "relation" {
			if r.Direction == "left" {
				r.From, r.To = r.To, r.From
			}
			if len(r.Labels) == 0 {
				r.Labels = []string{untypedRelation}
			}
			for _, label := range r.Labels {
				relations = append(relations, map[string]any{"from_id": r.From, "to_id": r.To, "type": label})
			}
			continue
		}
		if bytes.Contains(r.Value.Text, []byte(`\\n`)) { // it spells out the line breaks in a span's text
			r.Value.Text = nil
		}
		for _, label := range r.Value.Labels {
			entities = append(entities, map[string]any{
				"id": r.ID, "type": label, "score": r.Score,
				"start": r.Value.Start, "end": r.Value.End, "text": r.Value.Text,
			})
		}
	}
	record = withoutLabels(record)
	record.Add("entities", entities)
	record.Add("relations", relations)
	return record
}
