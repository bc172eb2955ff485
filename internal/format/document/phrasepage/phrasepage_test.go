package phrasepage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

func render(t rapid.TB, records ...format.Record) *html.Node {
	t.Helper()
	var out strings.Builder
	w, err := NewWriter(&out, format.WriteOptions{})
	for _, rec := range records {
		err = errors.Join(err, w.Write(rec))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(out.String()))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// find returns the elements with that name or class.
func find(root *html.Node, name string) (found []*html.Node) {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && (n.Data == name || attr(n, "class") == name) {
			found = append(found, n)
		}
	}
	return found
}

func content(nodes ...*html.Node) (s string) {
	for _, root := range nodes {
		for n := range root.Descendants() {
			if n.Type == html.TextNode {
				s += n.Data
			}
		}
	}
	return s
}

func phrase(s, part, phraseType string) text.Phrase {
	at := strings.Index(s, part)
	return text.Phrase{Span: text.Span{Start: at, End: at + len(part)}, Text: part, Type: phraseType, Score: 0.5}
}

func TestMarksCoverTheirPhrasesAndLeaveTheTextAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"R&D", " ", "p<0.05", "</div>", "&amp;", "\r\n", "\n\n",
			"%d", "🎉", `"`}), 1, 12).Draw(t, "pieces")
		pieces = append(pieces, "end")
		offset := func(i int) int { return len(strings.Join(pieces[:i], "")) }
		rec := format.Record{Document: text.Document{Text: strings.Join(pieces, "")}}
		rec.Pages = []int{0, offset(rapid.IntRange(0, len(pieces)).Draw(t, "page"))}
		for i := range rapid.IntRange(0, 6).Draw(t, "phrases") {
			from := rapid.IntRange(0, len(pieces)-1).Draw(t, "from")
			to := rapid.IntRange(from+1, len(pieces)).Draw(t, "to")
			rec.Phrases = append(rec.Phrases,
				text.Phrase{Span: text.Span{Start: offset(from), End: offset(to)}, Type: fmt.Sprint("T", i)})
		}

		root := render(t, rec)
		if got := content(find(root, "text")...); got != rec.Text {
			t.Fatalf("the page shows %q, want %q", got, rec.Text)
		}
		for _, p := range rec.Phrases {
			marks := slices.DeleteFunc(find(root, "mark"), func(n *html.Node) bool {
				return attr(n, "title") != p.Type+" 0.00"
			})
			if got := content(marks...); got != p.In(rec.Text) {
				t.Fatalf("%s marks %q, want %q", p.Type, got, p.In(rec.Text))
			}
		}
	})
}

func TestEachParagraphHasOneGap(t *testing.T) {
	root := render(t, format.Record{Document: text.Document{Text: "Title\n\n\n\nAbstract\r\n\r\nWe grew\nfilms."}})
	if gaps := find(root, "gap"); len(gaps) != 2 {
		t.Errorf("three paragraphs have %d gaps", len(gaps))
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const s = `"><img src=x><script>1</script>`
	root := render(t, format.Record{
		Document: text.Document{
			ID: s, Text: s, Phrases: []text.Phrase{phrase(s, s, s), phrase(s, "<img", s)},
			Relations: []text.Relation{{Type: s, To: 1}}, Summary: []text.Term{{Text: s, Type: s, Mentions: []int{0}}},
		},
		Meta: fmt.Appendf(nil, `{"title":%q,"doi":%[1]q,"year":%[1]q,"journal":%[1]q}`, s),
	}, format.Record{Err: errors.New(s)})
	if n := len(find(root, "img")) + len(find(root, "script")); n > 0 {
		t.Errorf("%d elements came from the user's text", n)
	}
	for _, name := range []string{"h1", "error", "b"} {
		if got := content(find(root, name)...); got != s {
			t.Errorf("%s shows %q, want %q", name, got, s)
		}
	}
}

func TestLinksLeadToMentionsOfTheirOwnRecord(t *testing.T) {
	var records []format.Record
	for _, s := range []string{"gold is a metal", "iron is a metal"} {
		doc := text.Document{Text: s,
			Phrases: []text.Phrase{phrase(s, s[:4], text.Material), phrase(s, "metal", text.Material)}}
		doc.Relations = []text.Relation{{Type: text.HyponymOf, From: 0, To: 1}}
		for range shownRows + 1 {
			doc.Summary = append(doc.Summary, text.Term{Text: s[:4], Mentions: []int{0}})
		}
		records = append(records, format.Record{Document: doc})
	}
	root := render(t, records...)
	targets := map[string]string{}
	for _, mark := range find(root, "mark") {
		targets["#"+attr(mark, "id")] = content(mark)
	}
	for i, article := range find(root, "article") {
		name := records[i].Text[:4]
		rows := find(article, "mentions")
		if len(rows) != shownRows+1 {
			t.Errorf("%d rows, want %d", len(rows), shownRows+1)
		}
		for _, row := range rows {
			if got := targets[attr(find(row, "a")[0], "href")]; got != name {
				t.Errorf("a row for %q leads to %q", name, got)
			}
		}
		if got := content(find(article, "relations")...); !strings.Contains(got, name+" is a kind of metal") {
			t.Errorf("the relations read %q", got)
		}
	}
}

func TestHeaderAndPages(t *testing.T) {
	root := render(t, format.Record{
		Document: text.Document{ID: "a.pdf", Text: "one three"},
		Meta:     []byte(`{"Title":"Gels","year":2021,"doi":"https://doi.org/10.5555/a#b","journal":{"no":1}}`),
		Pages:    []int{0, 4, 4, 9},
	})
	if got, want := strings.Join(strings.Fields(content(find(root, "header")...)), " "),
		"Gels a.pdf · 2021 · doi:10.5555/a#b"; got != want {
		t.Errorf("the header reads %q, want %q", got, want)
	}
	if got := attr(find(root, "a")[0], "href"); got != "https://doi.org/10.5555/a%23b" {
		t.Errorf("the DOI leads to %q", got)
	}
	var pages []string
	for _, n := range find(root, "page") {
		pages = append(pages, attr(n, "data-page"))
	}
	if !slices.Equal(pages, []string{"1", "3"}) {
		t.Errorf("pages %v are marked, want the two that have text", pages)
	}
}

func TestTypesDifferWithoutColour(t *testing.T) {
	l, seen := looks{}, map[string]bool{}
	for i := range lines * shapes {
		classes := strings.Fields(l.classes(fmt.Sprint(i)))
		for _, class := range classes {
			if !strings.Contains(styleSheet, "."+class+" {") {
				t.Errorf("the style sheet lacks .%s", class)
			}
		}
		seen[classes[1]+classes[2]] = true
	}
	if len(seen) != lines*shapes {
		t.Errorf("%d types have only %d looks", lines*shapes, len(seen))
	}
}

func TestLongerPhrasesAreUnderlinedLower(t *testing.T) {
	const s = "thin oxide film growth on glass"
	rec := format.Record{Document: text.Document{Text: s, Phrases: []text.Phrase{
		phrase(s, "thin oxide film", ""), phrase(s, "oxide", ""), phrase(s, "film growth", ""), phrase(s, "glass", ""),
	}}}
	if got, want := levels(rec.Phrases, boundaries(rec)), []int{1, 0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("levels are %v, want %v", got, want)
	}
}
