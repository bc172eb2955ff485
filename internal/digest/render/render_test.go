package render

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/digest/thesaurus"
	"github.com/salient/salient/internal/format"
)

// sample has every section: in it, imaging rises and etching falls.
func sample(t *testing.T, material, meta string) digesttest.Result {
	var records []format.Record
	add := func(n int, file string, year int, s string) {
		for range n {
			id := fmt.Sprint(len(records))
			about := fmt.Sprintf(`{"year":%d,"doi":"10.1000/%s","keywords":["optics"]%s}`, year, id, meta)
			records = append(records, digesttest.From(file, digesttest.Record(id, about, s))...)
		}
	}
	add(10, "a.ris", 2020, "We tried [P etching].")
	add(10, "b.csv", 2021, "[T Imaging] of [M metals] like [M^ "+material+"] by [P scanning electron microscopy] ([P SEM]).")
	add(2, "b.csv", 2021, "[P structural equation modelling] ([P SEM]) or [P= path analysis] of [K surveys]")
	add(1, "b.csv", 2021, "[P SEM]")
	records = append(records, digesttest.From("b.csv", records[0])...)
	return digesttest.Make(t, digest.Options{AuthorKeywords: true}, records)
}

func streamed(t *testing.T, s *Stream, d digesttest.Result) string {
	t.Helper()
	var b strings.Builder
	w, err := s.Open(&b, d.Plan, Options{})
	for _, p := range d.Read {
		err = errors.Join(err, w.Write(p))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func written(t *testing.T, write Writer, d digesttest.Result, opts Options) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b, d.Digest, opts); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestText(t *testing.T) {
	d := sample(t, "gold\x1b", "")
	want := `23 documents from 2020 to 2021; 10 terms; 1 duplicate merged

Sources
  a.ris: 10 records
  b.csv: 14 records, 1 duplicate, 13 kept
  all: 24 records, 1 duplicate, 23 kept

Tasks
  10    43%  Imaging

Processes
  10    43%  scanning electron microscopy (SEM)
  10    43%  etching
   2   8.7%  structural equation modelling (SEM)
   2   8.7%  path analysis
   1   4.3%  SEM (undefined; elsewhere scanning electron microscopy, or structural equation modelling)

Materials
  10    43%  gold
  10    43%  metals

Keywords
   2   8.7%  surveys

Authors’ keywords
  23   100%  optics (stands in 0)

Processes that go with each task
  Imaging: scanning electron microscopy (10)

Kinds of
  metals: gold

Clusters
  scanning electron microscopy, Imaging, gold
  structural equation modelling, path analysis, surveys

Rising, 2020 → 2021
  scanning electron microscopy (SEM): 0% → 77%
  Imaging: 0% → 77%
  gold: 0% → 77%
  metals: 0% → 77%

Falling, 2020 → 2021
  etching: 100% → 0%
`
	if diff := cmp.Diff(want, strings.ReplaceAll(written(t, writeText, d, Options{}), `\x1b`, "")); diff != "" {
		t.Error(diff)
	}
}

func TestTables(t *testing.T) {
	d := sample(t, `=SUM(1,"2")`, `,"title":"@once"`)
	got := map[string]string{"mentions": streamed(t, Mentions, d), "papers": streamed(t, Papers, d)}
	for _, table := range Tables {
		got[table.Name] = written(t, writeCSV, d, Options{Table: &table})
	}
	for _, test := range []struct{ table, row string }{
		{"terms", "scanning electron microscopy;Process;10;0.4348;20;3.69;SEM;;SEM | scanning electron microscopy;10;20;0;0;rising;0.000664"},
		{"terms", "surveys;Keyword;2;0.08696;2;;;;surveys;0;0;2;0;;"},
		{"hyponyms", `'=SUM(1,"2");metals;10;true`},
		{"pairs", "task;process;documents;lift"},
		{"pairs", "Imaging;scanning electron microscopy;10;2.3"},
		{"trends", "Imaging;Task;2020;0;10;0;2020;0"},
		{"sources", "b.csv;14;0;1;0;13"},
		{"duplicates", "merged;same DOI;0;a.ris;1;'@once;2020;10.1000/0;0;b.csv;14;'@once;2020;10.1000/0"},
		{"mentions", `'=SUM(1,"2");Material;10;23;34;'=SUM(1,"2");0.9;2021;10.1000/10;'@once;b.csv;text`},
		{"mentions", "surveys;Keyword;20;56;63;surveys;;2021;10.1000/20;'@once;b.csv;text"},
		{"papers", "id;source;record;also_in;title;year;doi;about;author_keywords;Task;Process;Material;Keyword"},
		{"papers", "0;a.ris;1;b.csv;'@once;2020;10.1000/0;;optics;;etching;;"},
		{"papers", "20;b.csv;11;;'@once;2021;10.1000/20;surveys;optics;;structural equation modelling | path analysis;;surveys"},
	} {
		rows, err := csv.NewReader(strings.NewReader(got[test.table])).ReadAll()
		if err != nil || !slices.ContainsFunc(rows, func(row []string) bool { return strings.Join(row, ";") == test.row }) {
			t.Errorf("%s lacks %s: %v\n%s", test.table, test.row, err, got[test.table])
		}
	}
}

func TestTypesNameDistinctColumns(t *testing.T) {
	got := typeColumns([]string{"drug", "drug", "Year", ""}, []string{"year"})
	if want := []string{"drug", "other_drug", "other_Year", "untyped"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheSynonymsAreAThesaurus(t *testing.T) {
	file := written(t, WriteThesaurus, sample(t, "gold", ""), Options{})
	words, err := thesaurus.Parse("synonyms", []byte(file))
	if file != "label\treplace by\nstructural equation modelling\tpath analysis\n" || err != nil || len(words.Terms) != 1 {
		t.Errorf("%q: %v", file, err)
	}
}

func TestEachPaperIsOneReference(t *testing.T) {
	file := streamed(t, References, sample(t, "gold", `,"title":"Notes"`))
	if strings.Count(file, "ER  - ") != 23 || !strings.Contains(file, "TI  - Notes\r\nPY  - 2020\r\nDO  - 10.1000/0\r\nAB  - We tried etching.") {
		t.Error(file)
	}
}

func TestTheMapsExportsHoldTheSameNetwork(t *testing.T) {
	const awkward = `R&D <b>"gold"`
	d := sample(t, awkward, "")
	var vos struct {
		Network struct {
			Items []struct{ Label string }
			Links []struct {
				Source   int `json:"source_id"`
				Target   int `json:"target_id"`
				Strength int
			}
		}
	}
	var graph graphML
	var picture struct {
		Labels []string `xml:"g>text"`
	}
	err := errors.Join(
		json.Unmarshal([]byte(written(t, writeVOSviewer, d, Options{})), &vos),
		xml.Unmarshal([]byte(written(t, writeGraphML, d, Options{})), &graph),
		xml.Unmarshal([]byte(written(t, writeSVG, d, Options{})), &picture))
	if err != nil || len(d.Map.Items) != 9 || !slices.Contains(picture.Labels, awkward) {
		t.Fatal(err, d.Map.Items, picture)
	}
	for i, item := range d.Map.Items {
		if vos.Network.Items[i].Label != item.Term || graph.Graph.Nodes[i].Data[0].Value != item.Term {
			t.Errorf("%s is %v and %v", item.Term, vos.Network.Items[i], graph.Graph.Nodes[i])
		}
	}
	link, edge := vos.Network.Links[0], graph.Graph.Edges[0]
	if got := fmt.Sprint(link, edge); got != "{1 2 10} { n1 n2 [{weight 10}]}" {
		t.Errorf("the first link is %s", got)
	}
}

func TestAnEmptyDigestHasListsAndEveryFile(t *testing.T) {
	d := digesttest.Make(t, digest.Options{}, nil)
	for _, f := range Files() {
		if written(t, f.Write, d, Options{Top: 1}) == "" {
			t.Errorf("%s is empty", f.Name)
		}
	}
	if s := written(t, writeJSON, d, Options{}); strings.Contains(s, "null") || !json.Valid([]byte(s)) {
		t.Error(s)
	}
}

func TestThePageIsSelfContainedAndKeepsTextAsText(t *testing.T) {
	const awkward = `R&D <b id="x">p<0.05</b>`
	d := sample(t, awkward, `,"title":"</style><script>","url":"javascript:alert(1)"`)
	d.Terms[0].Examples[0].DOI = `10.1000/a#b"c`
	root, err := html.Parse(strings.NewReader(written(t, writePage, d, Options{Title: awkward})))
	if err != nil {
		t.Fatal(err)
	}
	elements, texts, ids, links := map[string]int{}, map[string]bool{}, map[string]bool{"#closed": true}, []string{}
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			texts[strings.TrimSpace(n.Data)] = true
			continue
		}
		elements[n.Data]++
		for _, a := range n.Attr {
			switch {
			case a.Key == "id":
				ids["#"+a.Val] = true
			case a.Key == "href" || a.Key == "src":
				links = append(links, a.Val)
			case strings.Contains(a.Val, "NaN") || strings.Contains(a.Val, "ZgotmplZ"):
				t.Errorf("<%s %s=%q>", n.Data, a.Key, a.Val)
			}
		}
	}
	if elements["script"] != 2 || elements["link"]+elements["img"] > 0 || ids["#x"] || !texts[awkward] {
		t.Errorf("the user's text became markup: %v", elements)
	}
	if elements["section"] != 9 || elements["aside"] != len(d.Terms) || elements["polyline"] == 0 || elements["mark"] == 0 {
		t.Errorf("something is missing: %v", elements)
	}
	plainDOI := regexp.MustCompile(`^https://doi\.org/10\.1000/\d+$`)
	outside := slices.Compact(slices.DeleteFunc(links, func(link string) bool { return ids[link] || plainDOI.MatchString(link) }))
	if !slices.Equal(outside, []string{"https://doi.org/10.1000/a%23b%22c"}) {
		t.Errorf("links that lead to no card: %q", outside)
	}
}

func TestPastItsLimitThePagePointsToTheTables(t *testing.T) {
	d := sample(t, "gold", "")
	d.Papers = nil
	if page := written(t, writePage, d, Options{}); !strings.Contains(page, "only up to 10,000 papers") {
		t.Error(page)
	}
}

func TestNumbers(t *testing.T) {
	got := []string{counted(1, "process"), counted(1002, "process"), percent(1, 3), percent(1, 30), percent(1, 30_000), percent(0, 0)}
	if want := []string{"1 process", "1,002 processes", "33%", "3.3%", "0.0033%", "0%"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
