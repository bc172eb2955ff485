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
	term := func(s, class string) text.Document {
		return text.Document{Text: s, Phrases: []text.Phrase{{Span: text.Span{End: len(s)}, Type: class}}}
	}
	c.Docs = []text.Document{
		term("thin film", "Material"),
		term("gold", "Material"),
		term("Thin films", "Material"),
		term("gold", "Material"),
	}
	warnOfConflicts(c)
	c.Docs = append(c.Docs, term("thin film", "Task"))
	warnOfConflicts(c)
	if len(warnings) != 1 || !strings.HasSuffix(warnings[0], `: "thin film" (2 as Material, 1 as Task)`) {
		t.Errorf("got %q", warnings)
	}
}

func TestGuessedRelationsDoNotOverruleTaughtTypes(t *testing.T) {
	var part model.Part
	head := model.StoredHead{Name: relationsName, Labels: []string{text.HyponymOf}}
	part.SetHead(head.WithSettings(relationSettings{SameType: true, Found: &foundSettings{}}))
	if err := prepareRelations(&part, []*model.Corpus{{Types: []string{"Day", "Material"}}}); err != nil {
		t.Fatal(err)
	}
	var got relationSettings
	head, _ = part.Head(relationsName)
	if err := head.ReadSettings(&got); err != nil || got.SameType || got.Found == nil || len(head.Labels) != 1 {
		t.Errorf("got %+v of %q, %v", got, head.Labels, err)
	}
}
