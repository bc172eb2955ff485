package salient_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

const clinicNote = "Patients with asthma or type 2 diabetes were given metformin and ibuprofen at a hospital in Toronto."

// named returns "phrase:type" for each phrase that the model finds with those labels.
func named(t *testing.T, m *salient.Model, s string, labels ...string) (found []string) {
	for _, p := range must(m.Extract(t.Context(), s, salient.KeyphraseOptions{Labels: labels})).Phrases {
		found = append(found, p.Text+":"+p.Type)
	}
	return found
}

func TestTypesAreFoundByName(t *testing.T) {
	want := []string{"asthma:disease", "type 2 diabetes:disease", "metformin:drug", "ibuprofen:drug", "Toronto:city"}
	if got := named(t, small(), clinicNote, "disease", "drug", "city"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheFormAndOrderOfNamesChangeOnlyHowTheyAreSpelt(t *testing.T) {
	const s = clinicNote + " The Labour Party paid for the study."
	want := strings.Join(named(t, small(), s, "disease", "drug", "political party"), "|")
	for _, labels := range [][]string{{"political party", "drug", "disease"}, {"Diseases", "DRUGS", "Political_Parties"}} {
		got := strings.Join(named(t, small(), s, labels...), "|")
		got = strings.NewReplacer(
			"Diseases",
			"disease",
			"DRUGS",
			"drug",
			"Political_Parties",
			"political party",
		).Replace(
			got,
		)
		if got != want || !strings.Contains(got, ":political party") {
			t.Errorf("%q gave %s, want %s", labels, got, want)
		}
	}
}

func TestOneNameDoesNotSwallowEveryTerm(t *testing.T) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/not-diseases.txt")))) {
		if got := named(t, small(), line, "disease"); len(got) > 0 {
			t.Errorf("%q has %q", line, got)
		}
	}
}

func TestAScoreDoesNotDependOnTheOtherNames(t *testing.T) {
	labels := []string{"disease"}
	for i := range 99 {
		labels = append(labels, fmt.Sprint("airport number ", i))
	}
	first := func(labels []string) text.Phrase {
		return must(small().Extract(t.Context(), clinicNote, salient.KeyphraseOptions{Labels: labels})).Phrases[0]
	}
	if alone, among := first(labels[:1]), first(labels); alone != among {
		t.Errorf("%+v became %+v", alone, among)
	}
}

func TestBadNamesAreExplained(t *testing.T) {
	tooMany := make([]string, 1001)
	for i := range tooMany {
		tooMany[i] = fmt.Sprint("type ", i)
	}
	for want, labels := range map[string][]string{"empty": {"drug", " "}, "1000": tooMany} {
		_, err := small().Extract(t.Context(), clinicNote, salient.KeyphraseOptions{Labels: labels})
		if !errors.Is(err, salient.ErrOption) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
	_, err := tinyModel(t).Extract(t.Context(), clinicNote, salient.KeyphraseOptions{Labels: []string{"drug"}})
	if !errors.Is(err, salient.ErrOption) || !strings.Contains(err.Error(), "takes no labels") {
		t.Errorf("a model without the head gave %v", err)
	}
}

func TestAModelOfNewTypesGivesOnlyThoseAndKeepsItsOtherHeads(t *testing.T) {
	m := must(salient.Train(t.Context(), text.Keyphrases, recipes(20, 1), salient.TrainOptions{Epochs: 20}))
	if got := named(t, m, "we ate pasta with gravy"); !slices.Equal(got, []string{"pasta:Dish", "gravy:Sauce"}) {
		t.Errorf("got %q", got)
	}
	if got := named(t, m, clinicNote, "disease"); !slices.Contains(got, "asthma:disease") {
		t.Errorf("by name it gives %q", got)
	}
	if got := must(m.Keywords(t.Context(), clinicNote, salient.KeywordOptions{})).Keywords; len(got) == 0 {
		t.Error("it gives no keywords")
	}
}
