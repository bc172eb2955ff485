package digest_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/digest/thesaurus"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func documents(d digesttest.Result) map[string]int {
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
		{name: "an abbreviation that is not marked", sentences: []string{microscopy, "We took SEM-based images."},
			want: map[string]int{"scanning electron microscopy": 2}},
		{name: "another meaning that is not marked", sentences: []string{microscopy, "structural equation modelling (SEM)", "SEM"},
			want: map[string]int{"scanning electron microscopy": 1}},
		{name: "one definition against many unmarked uses", sentences: append(repeat("by SEM", 11), microscopy),
			want: map[string]int{"scanning electron microscopy": 1}},
		{name: "an abbreviation in small letters", sentences: []string{"[M face centred cubic] ([M fcc])", "[M fcc]", "an fcc cell"},
			want: map[string]int{"face centred cubic": 3}},
		{name: "an abbreviation inside a longer term", sentences: []string{microscopy, "[P SEM imaging]"},
			want: map[string]int{"scanning electron microscopy": 2, "SEM imaging": 1}},
		{name: "an acronym is not the word", sentences: []string{"[P PRISM]", "a prism", "PRISM", "[P sparse path coding engine] (SPACE)", "space"},
			want: map[string]int{"PRISM": 2, "sparse path coding engine": 1}},
		{name: "the case of most texts", sentences: []string{"[M Graphene]", "on graphene", "of graphene"},
			want: map[string]int{"graphene": 3}},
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
			d := digesttest.Make(t, test.options, digesttest.Records(test.sentences...))
			equal(t, "documents", documents(d), test.want)
		})
	}
}

func TestATermInFull(t *testing.T) {
	const about = `{"title":"On <i>CNTs</i>","doi":"https://doi.org/10.1000%2F1","year":2020}`
	d := digesttest.Make(t, digest.Options{Offsets: text.CodePoints}, digesttest.From("in/x.jsonl",
		digesttest.Record("a", about, "Café first. We grew [M carbon nanotubes] ([M CNTs])\nslowly. Done."),
		digesttest.Record("b", "", "A CNT bent."),
		digesttest.Record("c", "", "[P carbon nanotubes]"),
		digesttest.Record("d", "", "[K carbon nanotubes] and [M carbon nanotubes]"),
		format.Record{Err: errors.New("bad")},
	))
	cite := func(id string, record int) digest.Citation {
		return digest.Citation{ID: id, Source: "x.jsonl", Record: record}
	}
	a := digest.Citation{ID: "a", Source: "x.jsonl", Record: 1, Title: "On CNTs", DOI: "10.1000/1", Year: 2020}
	equal(t, "documents and failed", []int{d.Documents, d.Failed}, []int{4, 1})
	equal(t, "terms", d.Terms, []digest.Term{{
		Name: "carbon nanotubes", Type: text.Material, Abbreviation: "CNTs",
		Documents: 4, Mentions: 7, MarkedDocuments: 3, MarkedMentions: 4, KeywordDocuments: 1,
		Variants: []digest.Count{{Text: "carbon nanotubes", Documents: 3}, {Text: "CNT", Documents: 1}, {Text: "CNTs", Documents: 1}},
		Types:    []digest.TypeCount{{Text: text.Material, Documents: 2}, {Text: text.Process, Documents: 1}},
		Years:    []digest.Year{{Year: 2020, Documents: 1}},
		Examples: []digest.Example{
			{Citation: a, Before: "We grew ", Text: "carbon nanotubes", After: " (CNTs) slowly.", Score: 0.9},
			{Citation: cite("c", 3), Text: "carbon nanotubes", Score: 0.9},
			{Citation: cite("d", 4), Before: "carbon nanotubes and ", Text: "carbon nanotubes", Score: 0.9},
			{Citation: cite("b", 2), Before: "A ", Text: "CNT", After: " bent."},
		},
		Papers: []int32{0, 1, 2, 3},
	}})
	equal(t, "mentions", append(d.Read[0].Mentions(), d.Read[1].Mentions()...), []digest.Mention{
		{Term: "carbon nanotubes", Type: text.Material, InTitle: true, Text: "CNTs"},
		{Term: "carbon nanotubes", Type: text.Material, Start: 20, End: 36, Text: "carbon nanotubes", Marked: true, Score: 0.9},
		{Term: "carbon nanotubes", Type: text.Material, Start: 38, End: 42, Text: "CNTs", Marked: true, Score: 0.9},
		{Term: "carbon nanotubes", Type: text.Material, Start: 2, End: 5, Text: "CNT"},
	})
}

func TestATermIsCountedWhereverItStands(t *testing.T) {
	const common = "Fire shapes pine forests. After [P fire], woodpeckers nest in snags, and [P fire severity] decides " +
		"how many. [P Prescribed fire] had less effect than natural fire."
	d := digesttest.Make(t, digest.Options{}, []format.Record{
		digesttest.Record("common", "", common),
		digesttest.Record("title", `{"title":"Fires in bogs"}`, ""),
		digesttest.Record("shouted", `{"title":"FIRE IN BOGS"}`, ""),
		digesttest.Record("title in the text", `{"title":"Fire again"}`, "Fire again\n\nIt burnt."),
		digesttest.Record("none", `{"title":"Wildfire"}`, "Firefighters met severity."),
	})
	fire := d.Term(t, "fire")
	equal(t, "fire", []int{fire.Documents, fire.Mentions, fire.MarkedDocuments, fire.MarkedMentions}, []int{4, 8, 1, 1})
	equal(t, "documents", documents(d), map[string]int{"fire": 4, "fire severity": 1, "Prescribed fire": 1})
}

func TestAnEverydayWordIsListedOnlyWhereItIsATerm(t *testing.T) {
	words, err := thesaurus.Parse("t.txt", []byte("label\treplace by\ncurrent\tcurrent\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name     string
		options  digest.Options
		unmarked int
		want     map[string]int
	}{
		{"chosen by one paper in ten", digest.Options{}, 9, map[string]int{"current": 10, "fire": 10}},
		{"chosen by fewer", digest.Options{}, 10, map[string]int{"fire": 11}},
		{"kept as generic", digest.Options{KeepGeneric: true}, 10, map[string]int{"current": 11, "fire": 11}},
		{"in the thesaurus", digest.Options{Thesaurus: words}, 10, map[string]int{"current": 11, "fire": 11}},
	} {
		sentences := append(repeat("the current study of fire", test.unmarked), "a [P current] starts a [P fire]")
		equal(t, test.name, documents(digesttest.Make(t, test.options, digesttest.Records(sentences...))), test.want)
	}
}

func TestAnUnsureRelationIsNotCounted(t *testing.T) {
	for score, want := range map[float64]int{0: 1, 0.49: 0, 0.5: 1} { // people's labels have no score
		records := digesttest.Records("[M metals] such as [M^ gold]")
		records[0].Relations[0].Score = score
		equal(t, fmt.Sprint("hyponyms at ", score), len(digesttest.Make(t, digest.Options{}, records).Hyponyms), want)
	}
}

func TestKeywordsAndOwnTypesHaveTheirSections(t *testing.T) {
	records := []format.Record{
		digesttest.Record("a", `{"keywords":["Asthma","children"]}`, "[drug: Salbutamol] eases [disease: asthma] in [K primary care]."),
		digesttest.Record("b", `{"Author Keywords":"ASTHMA; LUNG CARE"}`, "In primary care, [K asthma] is common."),
	}
	sections := func(opts digest.Options) (lines []string) {
		for _, s := range digesttest.Make(t, opts, records).Sections() {
			for _, term := range s.Terms {
				lines = append(lines, fmt.Sprint(s.Type, " ", s.Authors, " ", term.Name, " ", s.Count(term), "/", term.Documents))
			}
		}
		return lines
	}
	ours := []string{
		"disease false asthma 2/2", "drug false Salbutamol 1/1", "Keyword false asthma 1/2", "Keyword false primary care 1/2",
	}
	equal(t, "ours", sections(digest.Options{}), ours)
	equal(t, "with the authors'", sections(digest.Options{AuthorKeywords: true}),
		append(ours, "Keyword true asthma 2/2", "Keyword true children 1/0", "Keyword true lung care 1/0"))
}

func TestPairsOfAnyTwoTypes(t *testing.T) {
	records := digesttest.Records("[drug: aspirin] for [disease: gout] and [disease: acne] in [K wards]", "aspirin, gout")
	for named, want := range map[string][]string{
		"":                {"gout aspirin 2", "acne aspirin 1"},
		"Drug disease":    {"aspirin gout 2", "aspirin acne 1"},
		"disease disease": {"gout acne 1"},
		"keyword drug":    {"wards aspirin 1"},
	} {
		var got []string
		for _, p := range digesttest.Make(t, digest.Options{Pairs: strings.Fields(named)}, records).Pairs {
			got = append(got, fmt.Sprint(p.First, " ", p.Second, " ", p.Documents, p.Task, p.Process))
		}
		equal(t, named, got, want)
	}
}

func TestHavingKeepsThePapersThatATermIsCountedIn(t *testing.T) {
	records := digesttest.Records(microscopy+" of [M gold]", "SEM of iron", "[M iron] and [M gold]", "unmarked zinc",
		"We use machine learning (ML).")
	for having, want := range map[string]string{
		"scanning electron microscopy": "12", "SEM": "12", "Irons": "23", "zinc,gold": "134", "gold;iron": "3", "ML": "5", "tin": "",
	} {
		var opts digest.Options
		for list := range strings.SplitSeq(having, ";") {
			opts.Having = append(opts.Having, strings.Split(list, ","))
		}
		d, got := digesttest.Make(t, opts, records), ""
		for _, p := range d.Read {
			got += p.Citation.ID
		}
		equal(t, having, got, want)
		equal(t, "documents and excluded", []int{d.Documents, d.Sources[0].Excluded}, []int{len(want), 5 - len(want)})
	}
}

func TestAThesaurusHoldsEverywhere(t *testing.T) {
	words, err := thesaurus.Parse("t.txt", []byte("label\treplace by\ttype\n"+
		"wildfire\tfire\nprescribed fire\tfire\nplots\t\nsnags\t\ttask\ndead wood\tdead wood\tHabitat\n"+
		"scanning electron microscopy\tSEM\nnowhere\tnowhere\n"))
	if err != nil {
		t.Fatal(err)
	}
	d := digesttest.Make(t, digest.Options{Thesaurus: words}, digesttest.Records(
		"[P Wildfires] leave [M snags] on [M plots].", "Prescribed fire leaves deadwood and snags.", microscopy, modelling))
	var terms, mapped []string
	for _, term := range d.Terms {
		terms = append(terms, fmt.Sprint(term.Name, " ", term.Type, " ", term.Documents, " ", term.Mentions))
	}
	for _, item := range d.Map.Items {
		mapped = append(mapped, item.Term)
	}
	equal(t, "terms", terms, []string{
		"fire Process 2 2", "snags Task 2 2", "SEM Process 1 2", "structural equation modelling Process 1 2", "dead wood Habitat 1 1",
	})
	equal(t, "map", mapped, []string{"fire", "snags", "SEM", "structural equation modelling", "dead wood"})
	equal(t, "a pair", d.Pairs[0], digest.Pair{First: "snags", Second: "fire", Task: "snags", Process: "fire", Documents: 2, Lift: 2})
	equal(t, "a paper", d.Read[0].Terms(), map[string][]string{text.Process: {"fire"}, text.Task: {"snags"}})
}

func TestSynonymsThatPapersState(t *testing.T) {
	d := digesttest.Make(t, digest.Options{}, digesttest.Records(
		"the [M Marsh Woodpecker] ([M Picoides paludis])", "Marsh Woodpeckers (Picoides paludis)", "Picoides paludis",
		"[M quicksilver] or [M= mercury]", "mercury",
		"[M birds] ([M owls])", "[M metals] ([M^ gold])", "[M metals] ([M^ gold])", microscopy, microscopy))
	equal(t, "synonyms", d.Synonyms, []digest.Synonym{
		{Term: "Marsh Woodpecker", Preferred: "Picoides paludis", Documents: 2},
		{Term: "quicksilver", Preferred: "mercury", Documents: 1},
	})
}

func TestAnAmbiguousAbbreviationNamesItsMeanings(t *testing.T) {
	d := digesttest.Make(t, digest.Options{}, digesttest.Records(append(repeat("[P SEM]", 3), modelling, modelling, microscopy)...))
	equal(t, "meanings", d.Terms[0].Meanings, []string{"structural equation modelling", "scanning electron microscopy"})
}

func TestOnePapersShorthandLabelsNoCommonTerm(t *testing.T) {
	d := digesttest.Make(t, digest.Options{}, digesttest.Records(append(repeat("graphene", 10), "[M graphene] ([M Gr])")...))
	equal(t, "abbreviation", d.Terms[0].Abbreviation, "")
}

func TestEveryTermReachesTheLeastNumberOfDocuments(t *testing.T) {
	d := digesttest.Make(t, digest.Options{Terms: 2}, digesttest.Records(microscopy+" for [T imaging]",
		"[T imaging] like [P^ scanning electron microscopy] or [P SEM]", "[T imaging] [M iron]", "[M iron]"))
	equal(t, "documents", documents(d), map[string]int{"imaging": 3})
	equal(t, "least documents, pairs and hyponyms", []int{d.MinDocuments, len(d.Pairs), len(d.Hyponyms)}, []int{3, 0, 0})
}

func TestLongSentencesAreCutAtWords(t *testing.T) {
	filler := strings.Repeat("déjà vu ", 100)
	d := digesttest.Make(t, digest.Options{}, digesttest.Records(filler+"[M gold] "+filler))
	e := d.Terms[0].Examples[0]
	if len(e.Before) > 170 || len(e.After) > 170 || strings.Trim(strings.NewReplacer("déjà", "", "vu", "").Replace(e.Before+e.After), " …") != "" {
		t.Errorf("got %q and %q", e.Before, e.After)
	}
}

func TestTheTreeHasNoCyclesAndOneParentEach(t *testing.T) {
	d := digesttest.Make(t, digest.Options{}, digesttest.Records(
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
	d := digesttest.Make(t, digest.Options{}, digesttest.Records("[M metals] such as [M^ gold]", "[M mirrors] of [M^ metals]"))
	equal(t, "tree", d.Tree(), []digest.Node{{Name: "metals", Weight: 1, Kinds: []digest.Node{{Name: "gold", Documents: 1}}}})
	equal(t, "links", len(d.Hyponyms), 2)
}

func TestPairs(t *testing.T) {
	d := digesttest.Make(t, digest.Options{}, digesttest.Records(
		"[T imaging] by "+microscopy, "[T imaging] of [M gold] by [P SEM] and [P SEM]", "[T imaging] and [P etching]", "[P etching]"))
	equal(t, "pairs", d.Pairs, []digest.Pair{
		{First: "imaging", Second: "scanning electron microscopy", Task: "imaging", Process: "scanning electron microscopy", Documents: 2, Lift: 1.33},
		{First: "imaging", Second: "etching", Task: "imaging", Process: "etching", Documents: 1, Lift: 0.67},
	})
	equal(t, "pairs of the top one", len(d.Top(1).Pairs), 1)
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
		d := digesttest.Make(t, digest.Options{Terms: 1}, []format.Record{digesttest.Record("a", meta, "[M gold]")})
		equal(t, meta, d.Read[0].Citation.Year, want)
	}
}

func TestDoubtfulLinksAreLeftOut(t *testing.T) {
	for score, want := range map[float64]int{0: 1, 0.2: 0, 0.5: 1} {
		records := digesttest.Records("[M gold] is one of the [M metals]")
		records[0].Relations = []text.Relation{{Type: text.HyponymOf, From: 0, To: 1, Score: score}}
		d := digesttest.Make(t, digest.Options{}, records)
		equal(t, "links", len(d.Hyponyms), want)
	}
}
