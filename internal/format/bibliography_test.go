package format

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestBibliographyOf(t *testing.T) {
	full := Bibliography{Title: "Gels", DOI: "10.5555/1", Year: 2020, Keywords: []string{"gel", "sol, dried"}}
	for meta, want := range map[string]Bibliography{
		`{"title":"Gels","doi":"https://doi.org/10.5555/1","year":2020,"keywords":["gel","sol, dried"]}`: full,
		`{"Keywords":"x","Article Title":"Gels","DOI":"10.5555/1","Publication Year":"2020.0",` +
			`"Author Keywords":"gel; sol, dried;"}`: full,
		`{"title":["Gels"],"year":"","date":"20200131"}`:              {Title: "Gels", Year: 2020},
		`{"keywords":"gel, 1,2-diol","date":1577836800000}`:           {Keywords: []string{"gel", "1,2-diol"}},
		`{"title":null,"doi":"none","keywords":[{"name":"guessed"}]}`: {},
		`{"Keywords":"['gel', \"sol, dried\"]","Authors":"Author, A.; Writer, B.","Link":"u"}`: {
			Keywords: []string{"gel", "sol, dried"}, Authors: []string{"Author, A.", "Writer, B."}, URL: "u",
		},
		`{"year":2020,"metadata":{"title":"Gels","year":1999}}`: {Title: "Gels", Year: 2020},
		``: {},
	} {
		if diff := cmp.Diff(want, BibliographyOf([]byte(meta))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", meta, diff)
		}
	}
}

func TestSuperscript(t *testing.T) {
	for _, c := range [][3]string{
		{"boron nitride", "14", " [14]"}, {"in DNA", "7", " [7]"}, {"gold.", "15–17", " [15–17]"},
		{"CO2", "12, 13", " [12, 13]"}, {"of Fe", "1,2", " [1,2]"}, {"graphene", "[3]", " [3]"},
		{"10", "5", "⁵"}, {"3×10", "−3", "⁻³"}, {"2", "n", "ⁿ"}, {"10", "0.5", "^0.5"}, {"SO4", "2-", "²⁻"},
		{"5 cm", "2", "2"}, {"mol", "-1", "-1"}, {"Ca", "2+", "2+"}, {"with ", "13", "13"}, {"the 2", "nd", "nd"},
	} {
		if got := Superscript(c[0], c[1]); got != c[2] {
			t.Errorf("Superscript(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
