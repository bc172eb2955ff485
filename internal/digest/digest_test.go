package digest_test

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func documents(d *digest.Digest) map[string]int {
	counts := map[string]int{}
	for _, t := range d.Terms {
		counts[t.Name] = t.Documents
	}
	return counts
}

func repeat(s string, n int) []string { return slices.Repeat([]string{s}, n) }

const (
	microscopy = "[P scanning electron microscopy] ([P SEM])"
	modelling  = "[P structural equation modelling] ([P SEM])"
)

func TestTermsAreMergedAndCountedByDocument(t *testing.T) {
	tests := []struct {
		name      string
		options   digest.Options
		sentences []string
		want      map[string]int
	}{
		{name: "variants", sentences: []string{"[M thin films], [M thin films] and a [M thin film]", "[M Thin-films]", "[M thin films]"},
			want: map[string]int{"thin films": 3}},
		{name: "case that means something", sentences: []string{"[M CO] poisons [M Co]", "[M CO]"},
			want: map[string]int{"CO": 2, "Co": 1}},
		{name: "an abbreviation defined elsewhere", sentences: []string{"[P SEM]", microscopy, "[P scanning electron microscopy] beats [P SEM]"},
			want: map[string]int{"scanning electron microscopy": 3}},
		{name: "an abbreviation with two meanings", sentences: []string{microscopy, modelling, "[P SEM]"},
			want: map[string]int{"scanning electron microscopy": 1, "structural equation modelling": 1, "SEM": 1}},
		{name: "a rare second meaning", sentences: append(repeat(microscopy, 9), modelling, "[P SEM]"),
			want: map[string]int{"scanning electron microscopy": 10, "structural equation modelling": 1}},
		{name: "a long form that the model missed", sentences: []string{microscopy, "We use structural equation modelling ([P SEM])."},
			want: map[string]int{"scanning electron microscopy": 1, "structural equation modelling": 1}},
		{name: "a short form that the model missed", sentences: []string{"[P scanning electron microscopy] (SEM)", "[P SEM]"},
			want: map[string]int{"scanning electron microscopy": 2}},
		{name: "both forms in one phrase", sentences: []string{"[M carbon nanotubes (CNTs)]", "one [M CNT]"},
			want: map[string]int{"carbon nanotubes": 2}},
		{name: "one definition against many uses", sentences: append(repeat("[M CO]", 11), "[P charge order] ([P CO])"),
			want: map[string]int{"CO": 11, "charge order": 1}},
		{name: "two letters defined once", sentences: []string{"[P gravitational waves] ([P GW])", "[P GW]"},
			want: map[string]int{"gravitational waves": 1, "GW": 1}},
		{name: "two letters defined often", sentences: append(repeat("[P machine learning] ([P ML])", 3), "[P ML]"),
			want: map[string]int{"machine learning": 4}},
		{name: "an abbreviation that spells a word", sentences: []string{"[P sparse path coding engine] ([P SPACE])", "[M space]"},
			want: map[string]int{"sparse path coding engine": 1, "space": 1}},
		{name: "generic words", sentences: []string{"Our [P Methods] and [M results] on [P language models]"},
			want: map[string]int{"language models": 1}},
		{name: "generic phrases", sentences: []string{"[P Extensive experiments] on our [M novel unified framework], the [P state-of-the-art], " +
			"the [P Standard Model], [M news data] and [T novel view synthesis]"},
			want: map[string]int{"Standard Model": 1, "news data": 1, "novel view synthesis": 1}},
		{name: "stock phrases", sentences: []string{"To [T bridge this gap] in [T real-world applications], we [T close the band gap]"},
			want: map[string]int{"close the band gap": 1}},
		{name: "generic words kept", options: digest.Options{KeepGeneric: true}, sentences: []string{"[P methods], [P new methods]"},
			want: map[string]int{"methods": 1, "new methods": 1}},
		{name: "never, by the abbreviation", options: digest.Options{Never: []string{"sem", "Alloy"}},
			sentences: []string{microscopy, "[P SEM] of [M alloys] and [M gold]"}, want: map[string]int{"gold": 1}},
		{name: "never, by an abbreviation that is always defined", options: digest.Options{Never: []string{"SEM"}},
			sentences: []string{microscopy, "[M gold]"}, want: map[string]int{"gold": 1}},
		{name: "threshold", options: digest.Options{Threshold: 0.95}, sentences: []string{"[M gold]"}, want: map[string]int{}},
		{name: "a tie at the limit", options: digest.Options{Terms: 2}, sentences: []string{"[M gold] [M zinc]", "[M gold] [M iron]"},
			want: map[string]int{"gold": 2}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			d, _ := digesttest.Make(t, test.options, digesttest.Records(test.sentences...))
			equal(t, "documents", documents(d), test.want)
		})
	}
}

func TestATermInFull(t *testing.T) {
	d, mentions := digesttest.Make(t, digest.Options{Offsets: text.CodePoints}, []format.Record{
		digesttest.Record("a", `{"title":"Tubes","doi":"https://doi.org/10.1000/1","year":2020}`, "Café first. We grew [M carbon nanotubes] ([M CNTs])\nslowly. Done."),
		digesttest.Record("b", "", "A [M CNT] bent."),
		digesttest.Record("c", "", "[P carbon nanotubes]"),
		{Err: errors.New("bad")},
	})
	a := digest.Source{ID: "a", Title: "Tubes", DOI: "10.1000/1", Year: 2020}
	equal(t, "documents and failed", []int{d.Documents, d.Failed}, []int{3, 1})
	equal(t, "terms", d.Terms, []digest.Term{{
		Name: "carbon nanotubes", Type: text.Material, Documents: 3, Mentions: 4, Abbreviation: "CNTs",
		Variants: []digest.Count{{Text: "carbon nanotubes", Documents: 2}, {Text: "CNT", Documents: 1}, {Text: "CNTs", Documents: 1}},
		Types:    []digest.TypeCount{{Text: text.Material, Documents: 2}, {Text: text.Process, Documents: 1}},
		Years:    []digest.Year{{Year: 2020, Documents: 1}},
		Examples: []digest.Example{
			{Source: a, Before: "We grew ", Text: "carbon nanotubes", After: " (CNTs) slowly.", Score: 0.9},
			{Source: digest.Source{ID: "b"}, Before: "A ", Text: "CNT", After: " bent.", Score: 0.9},
			{Source: digest.Source{ID: "c"}, Text: "carbon nanotubes", Score: 0.9},
		},
	}})
	equal(t, "mentions", mentions[1:3], []digest.Mention{
		{Term: "carbon nanotubes", Type: text.Material, Source: a, Start: 38, End: 42, Text: "CNTs", Score: 0.9},
		{Term: "carbon nanotubes", Type: text.Material, Source: digest.Source{ID: "b"}, Start: 2, End: 5, Text: "CNT", Score: 0.9},
	})
}

func TestAnAmbiguousAbbreviationNamesItsMeanings(t *testing.T) {
	d, _ := digesttest.Make(t, digest.Options{}, digesttest.Records(append(repeat("[P SEM]", 3), modelling, modelling, microscopy)...))
	equal(t, "meanings", d.Terms[0].Meanings, []string{"structural equation modelling", "scanning electron microscopy"})
}

func TestOnePapersShorthandLabelsNoCommonTerm(t *testing.T) {
	d, _ := digesttest.Make(t, digest.Options{}, digesttest.Records(append(repeat("[M graphene]", 10), "[M graphene] ([M Gr])")...))
	equal(t, "abbreviation", d.Terms[0].Abbreviation, "")
}

func TestEveryTermReachesTheLeastNumberOfDocuments(t *testing.T) {
	d, _ := digesttest.Make(t, digest.Options{Terms: 2}, digesttest.Records(microscopy+" for [T imaging]",
		"[T imaging] like [P^ scanning electron microscopy] or [P SEM]", "[T imaging] [M iron]", "[M iron]"))
	equal(t, "documents", documents(d), map[string]int{"imaging": 3})
	equal(t, "least documents, pairs and hyponyms", []int{d.MinDocuments, len(d.Pairs), len(d.Hyponyms)}, []int{3, 0, 0})
}

func TestLongSentencesAreCutAtWords(t *testing.T) {
	filler := strings.Repeat("déjà vu ", 100)
	d, _ := digesttest.Make(t, digest.Options{}, digesttest.Records(filler+"[M gold] "+filler))
	e := d.Terms[0].Examples[0]
	if len(e.Before) > 170 || len(e.After) > 170 || strings.Trim(strings.NewReplacer("déjà", "", "vu", "").Replace(e.Before+e.After), " …") != "" {
		t.Errorf("got %q and %q", e.Before, e.After)
	}
}

func TestTheTreeHasNoCyclesAndOneParentEach(t *testing.T) {
	d, _ := digesttest.Make(t, digest.Options{}, digesttest.Records(
		"[M noble metals] such as [M^ gold] and [M^ silver], [M^ gold] above all",
		"[M noble metals] such as [M^ gold]",
		"[M elements] such as [M^ noble metals]", "[M elements] such as [M^ noble metals] or [M^ gold]",
		"[M silver] such as [M^ elements]",
		"[M gold] such as [M^ Gold]",
	))
	var links []string
	for _, h := range d.Hyponyms {
		links = append(links, fmt.Sprint(h.Specific, " < ", h.General, " ", h.Documents, " ", h.InTree))
	}
	equal(t, "links", links, []string{
		"gold < noble metals 2 true", "noble metals < elements 2 true", "silver < noble metals 1 true",
		"gold < elements 1 false", "elements < silver 1 false",
	})
	equal(t, "tree", d.Tree(), []digest.Node{{Name: "elements", Weight: 5, Kinds: []digest.Node{
		{Name: "noble metals", Documents: 2, Weight: 3, Kinds: []digest.Node{{Name: "gold", Documents: 2}, {Name: "silver", Documents: 1}}},
	}}})
}

func TestAStrayLinkPutsNoRareTermAtTheRoot(t *testing.T) {
	d, _ := digesttest.Make(t, digest.Options{}, digesttest.Records("[M metals] such as [M^ gold]", "[M mirrors] of [M^ metals]"))
	equal(t, "tree", d.Tree(), []digest.Node{{Name: "metals", Weight: 1, Kinds: []digest.Node{{Name: "gold", Documents: 1}}}})
	equal(t, "links", len(d.Hyponyms), 2)
}

func TestPairs(t *testing.T) {
	d, _ := digesttest.Make(t, digest.Options{}, digesttest.Records(
		"[T imaging] by "+microscopy, "[T imaging] of [M gold] by [P SEM] and [P SEM]", "[T imaging] and [P etching]", "[P etching]"))
	equal(t, "pairs", d.Pairs, []digest.Pair{
		{Task: "imaging", Process: "scanning electron microscopy", Documents: 2, Lift: 1.33},
		{Task: "imaging", Process: "etching", Documents: 1, Lift: 0.67},
	})
	equal(t, "pairs of the top one", len(d.Top(1).Pairs), 1)
}

func TestTrendsIgnoreStrayYears(t *testing.T) {
	records := []format.Record{digesttest.Record("old", `{"year":1990}`, "[M graphene]")}
	for year, share := range map[int]int{2020: 10, 2021: 20, 2022: 30} {
		for i := range 50 {
			s := map[bool]string{true: "[M graphene] in [M water]", false: "[M silicon] in [M water]"}[i < share]
			records = append(records, digesttest.Record(fmt.Sprint(year, i), fmt.Sprintf(`{"year":%d}`, year), s))
		}
	}
	d, _ := digesttest.Make(t, digest.Options{}, records)
	trends := map[string]float64{}
	for _, term := range d.Terms {
		trends[term.Name] = term.Trend
	}
	// (30 - 10) / sqrt(0.4 * 0.6 * 100)
	equal(t, "trends", trends, map[string]float64{"graphene": 4.08, "silicon": -4.08, "water": 0})
	equal(t, "years and steady years", []int{len(d.Years), len(d.SteadyYears())}, []int{4, 3})
}

func TestAFewEarlyDocumentsMakeNoTrend(t *testing.T) {
	var records []format.Record
	add := func(n, year int, s string) {
		records = append(records, slices.Repeat([]format.Record{digesttest.Record("a", fmt.Sprintf(`{"year":%d}`, year), s)}, n)...)
	}
	add(58, 1970, "")
	add(2, 1970, "[M mica] [M talc]")
	for year := 2020; year < 2024; year++ {
		add(3, year, "[M mica]")
		add(997, year, "")
	}
	d, _ := digesttest.Make(t, digest.Options{Terms: 2}, records)
	if mica, talc := d.Terms[0].Trend, d.Terms[1].Trend; mica >= 0 || mica < -2 || talc != 0 {
		t.Errorf("mica has the trend %v, and talc %v", mica, talc)
	}
}

func TestYears(t *testing.T) {
	for meta, want := range map[string]int{
		`{"year":2021}`: 2021, `{"Year":"2021"}`: 2021, `{"publication_year":2021.0}`: 2021,
		`{"date":"2021-03-04T10:00:00Z"}`: 2021, `{"Pub Date":"4 March 2021"}`: 2021, `{"date":"03/04/2021"}`: 2021,
		`{"date":20210304}`: 2021, `{"issued":{"date-parts":[[2021,3]]}}`: 2021,
		`{"timestamp":1614852000}`: 2021, `{"published":1614852000000}`: 2021,
		`{"update_date":"2024-01-01","year":2021}`: 2021, `{"year":null,"date":"2021"}`: 2021,
		`{"year":"n.d."}`: 0, `{"year":9999}`: 0, `{"volume":2021}`: 0, `[2021]`: 0,
	} {
		_, mentions := digesttest.Make(t, digest.Options{Terms: 1}, []format.Record{digesttest.Record("a", meta, "[M gold]")})
		equal(t, meta, mentions[0].Source.Year, want)
	}
}

func TestMakeRefusesResultsThatGrow(t *testing.T) {
	records := digesttest.Records("[M gold]", "[M iron]", "[M zinc]")
	_, err := digest.Make(func(p digest.Pass) iter.Seq2[format.Record, error] { return digesttest.All(records[:p+1]) }, digest.Options{}, nil)
	if err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("got %v", err)
	}
}

func TestDoubtfulLinksAreLeftOut(t *testing.T) {
	for score, want := range map[float64]int{0: 1, 0.2: 0, 0.5: 1} {
		records := digesttest.Records("[M gold] is one of the [M metals]")
		records[0].Relations = []text.Relation{{Type: text.HyponymOf, From: 0, To: 1, Score: score}}
		d, _ := digesttest.Make(t, digest.Options{}, records)
		equal(t, "links", len(d.Hyponyms), want)
	}
}
