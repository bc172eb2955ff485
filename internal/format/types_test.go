package format

import (
	"slices"
	"testing"

	"github.com/salient/salient/text"
)

func TestTypeNames(t *testing.T) {
	var names TypeNames
	for _, file := range []struct {
		types, want []string
		warnings    int
	}{
		{[]string{"material", "Material", " Material ", "Material", "cell  line"}, []string{"Material", "cell line"}, 3},
		{[]string{"MATERIAL", "MATERIAL", "Task"}, []string{"Material", "Task"}, 1},
	} {
		var rec Record
		for _, name := range file.types {
			rec.Phrases = append(rec.Phrases, text.Phrase{Type: name})
		}
		warnings := names.Unify([]Record{rec})
		var got []string
		for _, p := range rec.Phrases {
			got = append(got, p.Type)
		}
		if !slices.Equal(slices.Compact(got), file.want) || len(warnings) != file.warnings {
			t.Errorf("%q became %q, with the warnings %q", file.types, got, warnings)
		}
	}
}
