package registry

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/text"
)

// withKeywords reads a file, gives each record the keywords, and writes them all in a format.
func withKeywords(t *testing.T, name, file, to string, keywords ...string) string {
	t.Helper()
	read := readStream(t, name, file, format.ReadOptions{Marks: format.Keywords})
	f, err := Writer(to, format.Keywords)
	if err != nil {
		t.Fatal(err)
	}
	for i := range read.Records {
		for _, k := range keywords {
			if read.Records[i].Err == nil {
				read.Records[i].Keywords = append(read.Records[i].Keywords, text.Keyword{Text: k})
			}
		}
	}
	return formattest.Write(t, *f, format.WriteOptions{Marks: format.Keywords}, read.Records...)
}

// In these files, what stands «between guillemets» is what the keywords "gel" and "R&D" add.
var bibliographies = []struct{ format, file string }{
	{
		"ris",
		"\ufeffProvider: x\r\n\r\nTY  - JOUR\r\nKW  - Gels\r\nAB  - One\r\n two«\r\nKW  - R&D»\r\nER  - \r\n\r\n2.\r\n" +
			"TY  - BOOK\r\nTI  - B«\r\nKW  - gel\r\nKW  - R&D»\r\n\r\nER  -\r\nLink: y\r\nTY  - JOUR\r\nAB  - Cut sho",
	},
	{"ris", "TY  - JOUR\rTI  - A«\rKW  - gel\rKW  - R&D»\r\rTY  - JOUR\rTI  - B«\rKW  - gel\rKW  - R&D»"},
	{"bibtex", "% Mine\n@string{k = \"sol\"}\n@article{a,\n\ttitle = {A},\n\tkeywords = {sol; Gels«; R\\&D»},\n}\n" +
		"@book{broken, title = {B\n@comment{x}\n@book{b,\r\n  title = \"B\",\r\n  year = 2020«,\r\n  keywords = {gel, R\\&D}» % seen\r\n}" +
		"@misc(c, KEYWORDS = k« # {, gel, R\\&D}» , title = {C})\n@misc{d, keywords = \"«gel, R\\&D»\", author_keywords = {x}}\n% End\n"},
	{
		"csl",
		"[\n\t{\n\t\t\"id\": \"a\",\n\t\t\"type\": \"article-journal\",\n\t\t\"title\": \"\\u00c9\"«,\n\t\t\"keyword\": \"gel, R&D\"»\n\t},\n" +
			"  {\"id\":7,\"keyword\" : \"Gels, sol«, R&D»\",\"title\":\"B\"},\n  {\"keyword\":[\"gel\"«,\"R&D\"»]},\n  3\n]\n",
	},
}

func before(file string) string {
	var kept strings.Builder
	for part := range strings.SplitSeq(file, "»") {
		part, _, _ = strings.Cut(part, "«")
		kept.WriteString(part)
	}
	return kept.String()
}

func TestABibliographyComesBackAsItWas(t *testing.T) {
	for _, c := range bibliographies {
		name := map[string]string{"ris": "a.ris", "bibtex": "a.bib", "csl": "a.json"}[c.format]
		file, want := before(c.file), strings.NewReplacer("«", "", "»", "").Replace(c.file)
		if diff := cmp.Diff(file, withKeywords(t, name, file, c.format)); diff != "" {
			t.Errorf("without keywords (-want +got):\n%s", diff)
		}
		for _, file := range []string{file, want} { // a second run adds nothing
			if diff := cmp.Diff(want, withKeywords(t, name, file, c.format, "gel", "R&D")); diff != "" {
				t.Errorf("with keywords (-want +got):\n%s", diff)
			}
		}
	}
	got := withKeywords(t, "a.ris", utf16("TY  - JOUR\nER  - \nTY  - BOOK\nER  - \n"), "ris", "gel")
	if got != utf16("TY  - JOUR\nKW  - gel\nER  - \nTY  - BOOK\nKW  - gel\nER  - \n") {
		t.Errorf("UTF-16 came back as %q", got)
	}
}

func TestAnyRecordsMakeABibliography(t *testing.T) {
	const table = "id,Article Title,Authors,Source Title,Publication Year,DOI,Author Keywords,Abstract\n" +
		`a:1,R&D {x},"Author, A.; Writer, B.",Gel Letters,2020,10.5555/a_1,sol,"50% of ""gels""` + "\nER  - \n@misc{x}\"\n"
	want := format.Bibliography{
		Title: "R&D {x}", DOI: "10.5555/a_1", Year: 2020, Journal: "Gel Letters",
		Authors: []string{"Author, A.", "Writer, B."}, Keywords: []string{"sol", "N,N-diol", `$\alpha$-Fe_2`},
	}
	for _, to := range []string{"ris", "bibtex", "csl"} {
		file := withKeywords(t, "a.csv", table, to, want.Keywords...)
		got := readStream(t, "stdin", file, format.ReadOptions{Marks: format.Keywords})
		if !got.Matches(`a:1|50% of "gels" ER - @misc{x}|...`) || got.Records[0].Format.Name != to {
			t.Fatalf("%s was read back as %s", file, got)
		}
		if diff := cmp.Diff(want, format.BibliographyOf(got.Records[0].Meta)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", to, diff)
		}
	}
}

func FuzzBibliography(f *testing.F) {
	for _, c := range bibliographies[:3] {
		f.Add(before(c.file), "R&D", c.format == "ris")
	}
	f.Add(`@misc{a, keywords = 6", title = {A}}`, "R&D", false)
	f.Fuzz(func(t *testing.T, file, keyword string, isRIS bool) {
		name, to := "a.bib", "bibtex"
		if isRIS {
			name, to = "a.ris", "ris"
		}
		opts := format.ReadOptions{Marks: format.Keywords}
		was := readStream(t, name, file, opts)
		if was.Err != nil || len(was.Records) == 0 || was.Records[0].Format.Name != to {
			return
		}
		if got := withKeywords(t, name, file, to); got != file {
			t.Fatalf("came back as %q", got)
		}
		now := readStream(t, name, withKeywords(t, name, file, to, strings.ToValidUTF8(keyword, "")), opts)
		same := func(a, b format.Record) bool { return a.Text == b.Text && (a.Err == nil) == (b.Err == nil) }
		if now.Err == nil && now.Records[0].Format.Name == to && !slices.EqualFunc(was.Records, now.Records, same) {
			t.Fatalf("the keyword turns\n%s\ninto\n%s", was, now)
		}
	})
}
