package jsonl

import (
	"bytes"
	"slices"

	"github.com/salient/salient/internal/format"
)

// dropStale leaves of a record from doccano only the labels that its user left there. doccano keeps the fields of an
// import that its project has no use for, and exports them unchanged, before the project's own labels and "Comments".
// Those are "entities" and "relations" in a project with relations, and else "label".
func dropStale(fields *format.Meta) {
	place := func(name string) int {
		return slices.IndexFunc(*fields, func(f format.Field) bool { return f.Name == name && isSpanList(f.Value) })
	}
	entities, label := place("entities"), place("label")
	_, exported := fields.At("Comments")
	var stale []string
	switch relations, _ := fields.At("relations"); {
	case entities > label && label >= 0:
		stale = []string{"label"}
	case label > entities && exported:
		stale = []string{"entities", "relations"}
	case label > entities && entities < 0 && bytes.Contains(relations.Value, []byte(`"from_id"`)):
		if !bytes.Contains((*fields)[label].Value, []byte(`"id"`)) { // so the relations cannot be about these spans
			stale = []string{"relations"}
		}
	}
	if exported && max(entities, label) >= 0 && place("phrases") >= 0 { // what was imported were results
		stale = append(stale, "phrases", "summary")
	}
	for _, name := range stale {
		fields.Take(name)
	}
}
