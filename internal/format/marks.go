package format

import (
	"slices"
	"strings"
)

// Marks is a set of the things that can be marked in a text. A format declares those that it is read for and those that
// it can show, and knows nothing of the jobs that make them.
type Marks uint8

// The kinds of marks.
const (
	Words    Marks = 1 << iota // a score for each word, and the stressed ones
	Spans                      // typed phrases, with their relations and summary
	Keywords                   // a ranked list for the whole document

	Text = Words | Spans | Keywords // any prose, which takes marks of every kind
)

var markNames = map[Marks]string{Words: "emphasis", Spans: "keyphrases", Keywords: "keywords"}

// Has reports whether the sets share a kind.
func (m Marks) Has(other Marks) bool { return m&other != 0 }

// Each returns the kinds in the set, one by one.
func (m Marks) Each() []Marks {
	var kinds []Marks
	for kind := Words; kind <= Keywords; kind <<= 1 {
		if m.Has(kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// String returns what users call these marks, for messages.
func (m Marks) String() string {
	var names []string
	for _, kind := range m.Each() {
		names = append(names, markNames[kind])
	}
	return strings.Join(names, " and ")
}

// HoldsPapers reports whether a format's records are papers with fields, which have no words to stress.
func (f *Format) HoldsPapers() bool {
	return f.Reads.Has(Spans) && !f.Reads.Has(Words) && slices.Contains(f.Flags, "text-field")
}
