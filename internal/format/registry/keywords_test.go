package registry

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
)

func TestKeywordsAreReadAsLabels(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.jsonl", `{"title":"T","text":"x","keywords":["fire","soil, wet"]}`, "T: fire|soil, wet"},
		{"a.jsonl", `{"text":"x","keywords":"fire; soil"}`, ": fire|soil"},
		{"a.jsonl", `{"text":"x","keywords":[{"text":"fire"}]}`, ": fire"},
		{"a.csv", "Title,Abstract,Author Keywords,Index Keywords\nT,x,fire; soil,Burning", "T: fire|soil"},
		{"a.ris", "TY  - JOUR\nTI  - T\nAB  - x\nKW  - fire\nKW  - soil\nER  - ", "T: fire|soil"},
		{"a.bib", "@article{a, title = {T}, keywords = {fire, soil}}", "T: fire|soil"},
		{"a.nbib", "PMID- 1\nTI  - T\nMH  - Burning\nOT  - fire\nOT  - soil", "T: fire|soil"},
		{"a.txt", "PT J\nTI T\nDE fire;\n   soil\nID BURNING\nER", "T: fire|soil"},
		{"a.enw", "%0 Book\n%T T\n%K fire\nsoil", "T: fire|soil"},
		{"a.json", `[{"type":"article-journal","title":"T","keyword":"fire, soil"}]`, "T: fire|soil"},
		{"a.json", `{"resultList":{"result":[{"title":"T","keywordList":{"keyword":["fire","soil"]}}]}}`, "T: fire|soil"},
		{"a.md", "---\nlayout: post\ntitle: >-\n  Fire and\n  soil\ntags: []\n---\n# Other", "Fire and soil: "},
		{"a.md", "+++\r\ntitle = \"Fire: \\\"a\\\" tool\"\r\n+++\r\nx", `Fire: "a" tool: `},
		{"a.md", "# *Fire* and soil\n\nx", "Fire and soil: "},
		{"a.html", "<title>Fire &amp;\n soil</title><p>x<svg><title>Icon</title></svg>", "Fire & soil: "},
		{"a.html", `<title>T | Site</title><meta name="citation_title" content="T"><p>x`, "T: "},
		// One for each official answer, in the alternative that the text has.
		{"a.jsonl", `{"text":"The service quality.","keywords":["databases","quality of service","service quality"],` +
			`"keywords_stemmed":[["databas"],["qualiti of servic","servic qualiti"],["grid"]]}`, ": databases|service quality|grid"},
		// The authors' keywords in a result are not its predictions.
		{"a.jsonl", `{"text":"x","keywords":[{"text":"ours","spans":[]}],"meta":{"title":"T","keywords":["theirs"]}}`, "T: ours"},
		{"a.jsonl", `{"text":"x","keywords":[],"meta":{"keywords":["theirs"]}}`, ": "},
		{"a.jsonl", `{"text":"x","phrases":[],"relations":[],"summary":[],"meta":{"keywords":["theirs"]}}`, ": "},
		{"a.csv", "id,text,keywords,keyword_scores,Author Keywords\n1,x,\"a, b; c\",0.9; 0.5,theirs", ": a, b|c"},
	} {
		got := readStream(t, c.name, c.content, format.ReadOptions{Marks: format.Keywords, Labels: true})
		if len(got.Records) != 1 || got.Records[0].Err != nil {
			t.Fatalf("%s: %s", c.content, got)
		}
		var keywords []string
		for _, k := range got.Records[0].Keywords {
			keywords = append(keywords, k.Text)
		}
		if got := got.Records[0].Title + ": " + strings.Join(keywords, "|"); got != c.want {
			t.Errorf("%s gives %q, not %q", c.content, got, c.want)
		}
	}
}
