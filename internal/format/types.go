package format

import "github.com/salient/salient/text"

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
