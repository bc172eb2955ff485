package duplicate

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const title = "Ants return after fire in Sámi pine forests"
	abstract := strings.Repeat("We trapped ants in many plots. ", 5)
	for name, test := range map[string]struct {
		papers []Paper
		want   []string
	}{
		"a DOI in any case": {
			[]Paper{{DOI: "10.1/AB", Title: title}, {DOI: "10.1/ab", Title: title, Text: "longer"}},
			[]string{"1=0 same DOI"}},
		"a translated title": {
			[]Paper{{DOI: "10.1/a", Title: title}, {DOI: "10.1/a", Title: "Ameisen nach Bränden"}},
			[]string{"0=1 same DOI, different titles"}},
		"a title as databases write it": {
			[]Paper{{Title: title, Year: 2020}, {Title: "[ANTS RETURN AFTER FIRE IN <i>SAMI</i> PINE-FORESTS].", Year: 2020}},
			[]string{"0=1 same title and year"}},
		"three records, two by DOI": {
			[]Paper{{Title: title, Year: 2020}, {Title: title, Year: 2020, DOI: "10.1/a"}, {Title: title, Year: 2021, DOI: "10.1/a"}},
			[]string{"0=1 same title and year", "0=2 same title and year"}},
		"two DOIs": {
			[]Paper{{Title: title, Year: 2020, DOI: "10.1/a"}, {Title: title, Year: 2020, DOI: "10.1/b"}},
			[]string{"0?1 same title, different DOIs"}},
		"two years": {
			[]Paper{{Title: title, Year: 2021}, {Title: title, Year: 2020}},
			[]string{"1?0 same title, different years"}},
		"a short title of two papers": {
			[]Paper{{Title: "Fire ecology", Year: 2020, Text: "Ants."}, {Title: "Fire ecology", Year: 2020, Text: "Owls."}},
			[]string{"0?1 same short title"}},
		"a short title of one paper": {
			[]Paper{{Title: "Fire ecology", Year: 2020, Text: abstract}, {Title: "Fire Ecology", Year: 2020, Text: abstract + "©"}},
			[]string{"1=0 same title and year"}},
		"editorials": {
			[]Paper{{Title: "Editorial", Year: 2010}, {Title: "Editorial", Year: 2020}}, nil},
		"an erratum under its paper's DOI": {
			[]Paper{{Title: title, DOI: "10.1/a"}, {Title: "Erratum to: " + title, DOI: "10.1/a"}},
			[]string{"0?1 same DOI, but one is a correction"}},
		"an erratum under its paper's title": {
			[]Paper{{Title: title, Year: 2020}, {Title: title, Year: 2020, Kinds: []string{"Published Erratum"}}},
			[]string{"0?1 same title, but one is a correction"}},
		"a paper about correction": {
			[]Paper{{Title: "Correction of myopia in young children", Year: 2020}, {Title: "Correction of myopia in young children", Year: 2020}},
			[]string{"0=1 same title and year"}},
		"only the abstract": {
			[]Paper{{Text: abstract}, {Text: abstract}}, []string{"0?1 same abstract"}},
		"nothing to go by": {
			[]Paper{{}, {}, {Text: "short"}, {Text: "short"}}, nil},
	} {
		var keys []Key
		for _, p := range test.papers {
			keys = append(keys, KeyOf(p))
		}
		var got []string
		for _, pair := range Find(keys) {
			sign := map[bool]string{true: "=", false: "?"}[pair.Merged]
			got = append(got, fmt.Sprint(pair.First, sign, pair.Second, " ", pair.Reason))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestPairsGrowInLineWithTheRecords(t *testing.T) {
	var keys []Key
	for i := range 1000 {
		keys = append(keys, KeyOf(Paper{Title: "Editorial", Year: 2020, Text: fmt.Sprint(i)}))
	}
	if pairs := Find(keys); len(pairs) != 999 {
		t.Errorf("%d pairs", len(pairs))
	}
}
