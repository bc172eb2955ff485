package render

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/format"
)

// sample has every section: in it, imaging rises and etching falls.
func sample(t *testing.T, material, meta string) (*digest.Digest, []digest.Mention) {
	var records []format.Record
	add := func(n, year int, s string) {
		for range n {
			records = append(records, digesttest.Record(fmt.Sprint(len(records)), fmt.Sprintf(`{"year":%d%s}`, year, meta), s))
		}
	}
	add(10, 2020, "We tried [P etching].")
	add(10, 2021, "[T Imaging] of [M metals] like [M^ "+material+"] by [P scanning electron microscopy] ([P SEM]).")
	add(2, 2021, "[P structural equation modelling] ([P SEM])")
	add(1, 2021, "[P SEM]")
	return digesttest.Make(t, digest.Options{}, records)
}

func written(t *testing.T, write func(io.Writer, *digest.Digest, Options) error, d *digest.Digest, opts Options) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b, d, opts); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestText(t *testing.T) {
	d, _ := sample(t, "gold\x1b", "")
	want := `23 documents from 2020 to 2021; 7 terms

Tasks
  10    43%  Imaging

Processes
  10    43%  scanning electron microscopy (SEM)
  10    43%  etching
   2   8.7%  structural equation modelling (SEM)
   1   4.3%  SEM (undefined; elsewhere scanning electron microscopy, or structural equation modelling)

Materials
  10    43%  gold
  10    43%  metals

Processes that go with each task
  Imaging: scanning electron microscopy (10)

Kinds of
  metals: gold

Rising, 2020 to 2021
  scanning electron microscopy (SEM): 0% → 77%
  Imaging: 0% → 77%
  gold: 0% → 77%
  metals: 0% → 77%

Falling, 2020 to 2021
  etching: 100% → 0%
`
	if diff := cmp.Diff(want, strings.ReplaceAll(written(t, writeText, d, Options{}), `\x1b`, "")); diff != "" {
		t.Error(diff)
	}
}

func TestTables(t *testing.T) {
	d, mentions := sample(t, `=SUM(1,"2")`, `,"title":"@once"`)
	var b strings.Builder
	w := NewMentionWriter(&b, Options{})
	if err := w.Write(mentions[12]); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	got := map[string]string{"mentions": b.String()}
	for _, table := range Tables {
		got[table.Name] = written(t, writeCSV, d, Options{Table: &table})
	}
	for name, want := range map[string][]string{
		"terms":    {"scanning electron microscopy", "Process", "10", "0.4348", "20", "3.69", "SEM", "", "SEM | scanning electron microscopy"},
		"hyponyms": {`'=SUM(1,"2")`, "metals", "10", "true"},
		"pairs":    {"Imaging", "scanning electron microscopy", "10", "2.3"},
		"trends":   {"scanning electron microscopy", "Process", "2020", "0", "10", "0"},
		"mentions": {`'=SUM(1,"2")`, "Material", "10", "23", "34", `'=SUM(1,"2")`, "0.9", "2021", "", "'@once"},
	} {
		rows, err := csv.NewReader(strings.NewReader(got[name])).ReadAll()
		if err != nil || len(rows) < 2 || !slices.Equal(rows[1], want) {
			t.Errorf("%s: %v\n%s", name, err, got[name])
		}
	}
}

func TestAnEmptyDigestHasListsAndEveryFile(t *testing.T) {
	d, _ := digesttest.Make(t, digest.Options{}, nil)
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
	d, _ := sample(t, awkward, `,"title":"</style><script>","url":"javascript:alert(1)"`)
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
	if elements["script"]+elements["link"]+elements["img"] > 0 || ids["#x"] || !texts[awkward] {
		t.Errorf("the user's text became markup: %v", elements)
	}
	if elements["section"] != 6 || elements["aside"] != len(d.Terms) || elements["polyline"] == 0 || elements["mark"] == 0 {
		t.Errorf("something is missing: %v", elements)
	}
	outside := slices.Compact(slices.DeleteFunc(links, func(link string) bool { return ids[link] }))
	if !slices.Equal(outside, []string{"https://doi.org/10.1000/a%23b%22c"}) {
		t.Errorf("links that lead to no card: %q", outside)
	}
}

func TestNumbers(t *testing.T) {
	got := []string{counted(1, "process"), counted(1002, "process"), percent(1, 3), percent(1, 30), percent(1, 30_000), percent(0, 0)}
	if want := []string{"1 process", "1,002 processes", "33%", "3.3%", "0.0033%", "0%"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
