package render

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
)

// How much the page shows.
const (
	pageTerms      = 100 // of each type, unless Options say otherwise
	openTerms      = 15  // of those, before "more"
	pageQuotes     = 2   // for each type
	pagePaired     = 12  // terms whose partners are shown
	pageSources    = 20
	pageDuplicates = 200
	pageRoots      = 18
	pageKinds      = 8 // beneath one node
	pageCharts     = 8 // in one group
	pageAmbiguous  = 12
	pagePartners   = 5 // of one term
	cardItems      = 8 // variants, and related terms of each sort
	hues           = 8 // that page.css defines
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageScript string
	//go:embed picture.svg
	pictureSVG string

	templates = sync.OnceValue(func() *template.Template {
		page := template.New("page").Funcs(template.FuncMap{
			"commas": format.Commas[int], "counted": counted, "percent": percent, "status": status,
			"style":  func() template.CSS { return template.CSS(pageCSS) },
			"script": func() template.JS { return template.JS(pageScript) },
		})
		template.Must(page.New("picture").Parse(pictureSVG))
		return template.Must(page.Parse(pageHTML))
	})
)

// policy lets the page run its own script and style, and load nothing.
func policy() string {
	sum := sha256.Sum256([]byte(pageScript))
	hash := base64.StdEncoding.EncodeToString(sum[:])
	return "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" + hash + "'"
}

// page is what page.html shows. Every term on it links to a card, which opens without any script. The script adds the
// search, and each card's papers.
type page struct {
	*digest.Digest
	Title, Overview string
	Policy          string
	Index           []indexed
	Lists           []list
	Picture         picture
	Clusters        []cluster
	Quotes          []*card
	PairHeading     string
	Partners        []list
	Roots           []branch
	Trends          []list
	Columns         []column
	MostInAYear     int
	From, To        int
	Ambiguous       []*card
	Cards           []*card
	SourceLines     []digest.Source
	ShownDuplicates []digest.Duplicate // the doubtful ones first
	Limits          string

	types []string
	terms map[string]int // index in Terms, by name
	cards map[string]*card
}

// card is all that the page knows of one term.
type card struct {
	digest.Term
	ID         string
	Hue        int
	CorpusSize int // in documents
	Chart      *chart
	Related    []list
}

// indexed is what the script knows of each term. page.js describes the fields.
type indexed struct {
	Name         string   `json:"name"`
	Type         string   `json:"type"`
	Hue          int      `json:"hue"`
	Documents    int      `json:"documents"`
	Spellings    []string `json:"spellings,omitempty"`
	Papers       []int32  `json:"papers,omitempty"`
	AuthorPapers []int32  `json:"authors,omitempty"`
}

// cluster is one of the map's, with its terms.
type cluster struct {
	Name, Color string
	Cards       []*card
}

// list is some terms under a title, or under a term.
type list struct {
	Title      string
	Note       string
	Head       *card
	Hue        int
	Rows, More []row
}

// row is a term, or only a name if the term has no card, with a count and a bar.
type row struct {
	Card  *card
	Name  string
	Count int
	Note  string
	Bar   float64 // percent of the widest
}

type branch struct {
	row
	Kinds []branch
	More  int
}

func writePage(w io.Writer, d *digest.Digest, opts Options) error {
	p := &page{
		Digest: d, Title: cmp.Or(opts.Title, "What is in this corpus"), Overview: overview(d), Policy: policy(),
		PairHeading: pairHeading(d), SourceLines: sourceLines(d, pageSources),
		Limits: fmt.Sprintf("%s papers, or %s links between terms and papers",
			format.Commas(digest.MaxListedPapers), format.Commas(digest.MaxListedLinks)),
		types: append(format.UsualTypes(), digest.Keyword), terms: map[string]int{}, cards: map[string]*card{},
	}
	sections := d.Sections()
	for _, s := range sections {
		if !slices.Contains(p.types, s.Type) {
			p.types = append(p.types, s.Type)
		}
	}
	for i, t := range d.Terms {
		p.terms[t.Name] = i
	}
	p.Index = each(d.Terms, p.indexed)
	merged := slices.DeleteFunc(slices.Clone(d.Duplicates), func(pair digest.Duplicate) bool { return !pair.Merged })
	p.ShownDuplicates = first(append(doubtful(d), merged...), pageDuplicates)
	p.listTerms(sections, cmp.Or(opts.Top, pageTerms))
	p.chooseQuotes()
	p.drawMap()
	p.listPartners()
	p.listTrends()
	p.Roots = each(first(d.Tree(), pageRoots), p.branch)
	ambiguous := termsWhere(d, func(t digest.Term) bool { return len(t.Meanings) > 1 })
	p.Ambiguous = each(first(ambiguous, pageAmbiguous), func(t digest.Term) *card { return p.card(t.Name) })
	p.relate()
	return templates().Execute(w, p)
}

// card returns a term's card, and puts it on the page if it is not there yet.
func (p *page) card(name string) *card {
	if p.cards[name] == nil {
		t := p.Terms[p.terms[name]]
		t.Variants = first(t.Variants, cardItems)
		c := &card{Term: t, ID: fmt.Sprint("t", p.terms[name]+1), Hue: p.hue(t.Type), CorpusSize: p.Documents}
		c.Chart = newChart(t, p.Periods)
		p.cards[name] = c
		p.Cards = append(p.Cards, c)
	}
	return p.cards[name]
}

// hue gives the built-in types the colours that they have on every page of Salient's.
func (p *page) hue(kind string) int { return slices.Index(p.types, kind) % hues }

func (p *page) indexed(t digest.Term) indexed {
	others := slices.DeleteFunc(spellings(t), func(s string) bool { return strings.EqualFold(s, t.Name) })
	return indexed{
		Name: label(t), Type: t.Type, Hue: p.hue(t.Type), Documents: t.Documents,
		Spellings: others, Papers: t.Papers, AuthorPapers: t.AuthorPapers,
	}
}

func (p *page) termRow(t digest.Term, count int) row {
	return row{Card: p.card(t.Name), Count: count, Note: percent(count, p.Documents)}
}

func (p *page) listTerms(sections []digest.Section, n int) {
	for _, s := range sections {
		rows := withBars(each(first(s.Terms, n), func(t digest.Term) row { return p.termRow(t, s.Count(t)) }))
		open := first(rows, openTerms)
		l := list{Title: sectionHeading(s), Hue: p.hue(s.Type), Rows: open, More: rows[len(open):]}
		if s.Type == digest.Keyword {
			l.Note = "by the documents that have it as a keyword"
		}
		p.Lists = append(p.Lists, l)
	}
}

// chooseQuotes takes the leading terms of the lists in turn.
func (p *page) chooseQuotes() {
	for rank := range pageQuotes {
		for _, l := range p.Lists {
			if rank >= len(l.Rows) {
				continue
			}
			if c := l.Rows[rank].Card; len(c.Examples) > 0 && !slices.Contains(p.Quotes, c) {
				p.Quotes = append(p.Quotes, c)
			}
		}
	}
}

func (p *page) drawMap() {
	p.Picture = draw(p.Map)
	for number, c := range p.Map.Clusters {
		p.Clusters = append(p.Clusters, cluster{Name: c.Name, Color: colorOf(number + 1)})
	}
	for i, item := range p.Map.Items {
		c, in := p.card(item.Term), &p.Clusters[item.Cluster-1]
		p.Picture.Nodes[i].Link = "#" + c.ID
		in.Cards = append(in.Cards, c)
	}
}

func (p *page) listPartners() {
	for _, found := range partnersOf(p.Digest, pagePaired, pagePartners) {
		partner := func(pair digest.Pair) row {
			bar := barOf(pair.Documents, found.term.Documents)
			return row{Card: p.card(pair.Second), Count: pair.Documents, Note: formatLift(pair.Lift), Bar: bar}
		}
		p.Partners = append(p.Partners, list{Head: p.card(found.term.Name), Rows: each(found.pairs, partner)})
	}
}

func (p *page) listTrends() {
	if len(p.Years) < 2 {
		return
	}
	p.Columns, p.MostInAYear = columnsOf(p.Years)
	p.From, p.To = p.Years[0].Year, p.Years[len(p.Years)-1].Year
	add := func(title string, terms []digest.Term) {
		if len(terms) > 0 && len(p.Periods) > 1 {
			rows := each(first(terms, pageCharts), func(t digest.Term) row { return p.termRow(t, t.Documents) })
			p.Trends = append(p.Trends, list{Title: title, Rows: rows})
		}
	}
	add("Rising", trending(p.Digest, digest.Rising))
	add("Falling", trending(p.Digest, digest.Falling))
	add("The commonest terms", p.Terms)
}

func (p *page) branch(n digest.Node) branch {
	return branch{
		row:   row{Card: p.card(n.Name), Count: n.Documents},
		Kinds: each(first(n.Kinds, pageKinds), p.branch),
		More:  max(0, len(n.Kinds)-pageKinds),
	}
}

// relate lists on each card the terms that are linked to it. It adds no cards, or there would be no end to them.
func (p *page) relate() {
	add := func(to, title, name string, count int) {
		c := p.cards[to]
		if c == nil {
			return
		}
		i := slices.IndexFunc(c.Related, func(l list) bool { return l.Title == title })
		if i < 0 {
			i = len(c.Related)
			c.Related = append(c.Related, list{Title: title})
		}
		if l := &c.Related[i]; len(l.Rows) < cardItems {
			l.Rows = append(l.Rows, row{Card: p.cards[name], Name: name, Count: count})
		}
	}
	for _, h := range p.Hyponyms {
		add(h.Specific, "A kind of", h.General, h.Documents)
		add(h.General, "Its kinds", h.Specific, h.Documents)
	}
	for _, pair := range p.Pairs {
		add(pair.First, heading(p.PairTypes[1])+" in the same documents", pair.Second, pair.Documents)
		add(pair.Second, heading(p.PairTypes[0])+" in the same documents", pair.First, pair.Documents)
	}
}

// withBars scales the bars of rows that are in descending order.
func withBars(rows []row) []row {
	for i := range rows {
		rows[i].Bar = barOf(rows[i].Count, rows[0].Count)
	}
	return rows
}

func barOf(part, whole int) float64 { return math.Ceil(1000*float64(part)/float64(max(whole, 1))) / 10 }
