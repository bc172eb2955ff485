package keyphrase

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

func TestTermsOfSeveralTypesAreNamed(t *testing.T) {
	var warnings []string
	c := &model.Corpus{Warn: func(message string) { warnings = append(warnings, message) }}
	c.Docs = []text.Document{
		{Phrases: []text.Phrase{{Text: "thin film", Type: "Material"}, {Text: "gold", Type: "Material"}}},
		{Phrases: []text.Phrase{{Text: "Thin films", Type: "Material"}, {Text: "gold", Type: "Material"}}},
	}
	warnOfConflicts(c)
	c.Docs[1].Phrases = append(c.Docs[1].Phrases, text.Phrase{Text: "thin film", Type: "Task"})
	warnOfConflicts(c)
	if len(warnings) != 1 || !strings.HasSuffix(warnings[0], `: "thin film" (2 as Material, 1 as Task)`) {
		t.Errorf("got %q", warnings)
	}
}
