package format

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient/salient/text"
)

// UsualTypes returns the phrase types of the built-in models. Every report shows them first and in this order, so that
// each keeps its colour.
func UsualTypes() []string { return []string{text.Task, text.Process, text.Material} }

// Verb words a relation so that it reads as a sentence. It is empty for a type of the user's own.
func Verb(relationType string) string {
	switch relationType {
	case text.SynonymOf:
		return "is the same as"
	case text.HyponymOf:
		return "is a kind of"
	}
	return ""
}

// TypeNames makes one type of those whose names differ only in case and white space. It remembers its choices, so that
// all the files of a run agree. The zero value is ready to use.
type TypeNames struct{ chosen map[string]string }

// Unify respells the types of the records' phrases and relations, and returns a warning for each spelling that it
// replaces. A type that is new to it takes its commonest spelling.
func (t *TypeNames) Unify(records []Record) (warnings []string) {
	var types []*string
	for _, rec := range records {
		for i := range rec.Phrases {
			types = append(types, &rec.Phrases[i].Type)
		}
		for i := range rec.Relations {
			types = append(types, &rec.Relations[i].Type)
		}
	}
	counts := map[string]int{}
	for _, name := range types {
		counts[*name]++
	}
	spellings := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(spellings, func(a, b string) int { return counts[b] - counts[a] })

	if t.chosen == nil {
		t.chosen = map[string]string{}
	}
	respelt := map[string]string{}
	for _, spelling := range spellings {
		tidy := strings.Join(strings.Fields(spelling), " ")
		key := strings.ToLower(tidy)
		if _, known := t.chosen[key]; !known {
			t.chosen[key] = tidy
		}
		respelt[spelling] = t.chosen[key]
		if respelt[spelling] != spelling {
			warnings = append(warnings, fmt.Sprintf("the type %q is read as %q", spelling, t.chosen[key]))
		}
	}
	for _, name := range types {
		*name = respelt[*name]
	}
	return warnings
}
