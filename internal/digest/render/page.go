package render

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
)

// How much the page shows.
const (
	pageTerms    = 100 // of each type, unless Options say otherwise
	openTerms    = 15  // of those, before "more"
	pageQuotes   = 2   // for each type
	pageTasks    = 12
	pageRoots    = 18
	pageKinds    = 8 // beneath one node
	pageCharts   = 8 // in one group
	pageDoubts   = 12
	pagePartners = 5 // of one task
	cardItems    = 8 // variants, and related terms of each sort
	hues         = 8 // that page.css defines
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string

	pageTemplate = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Funcs(template.FuncMap{
			"grouped": format.Commas[int], "counted": counted, "percent": percent, "heading": heading,
			"style": func() template.CSS { return template.CSS(pageCSS) },
		}).Parse(pageHTML))
	})
)

// page is what page.html shows. Every term on it links to a card, which opens without any script.
type page struct {
	*digest.Digest
	Title, Overview string
	Lists           []list
	Quotes          []*card
	Tasks           []list
	Roots           []branch
	Trends          []list
	Columns         []column
	MostInAYear     int
	From, To        int
	Doubts          []*card
	Cards           []*card

	types  []string
	steady []digest.Year
	terms  map[string]int // index in Terms, by name
	cards  map[string]*card
}

// card is all that the page knows of one term.
type card struct {
	digest.Term
	ID      string
	Hue     int
	Of      int // documents in the corpus
	Chart   *chart
	Related []list
}

// list is some terms under a title, or under a term.
type list struct {
	Title      string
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
		Digest: d, Title: cmp.Or(opts.Title, "What is in this corpus"), Overview: overview(d),
		types: d.Types(), steady: d.SteadyYears(), terms: map[string]int{}, cards: map[string]*card{},
	}
	for i, t := range d.Terms {
		p.terms[t.Name] = i
	}
	p.listTerms(cmp.Or(opts.Top, pageTerms))
	p.listTasks()
	p.listTrends()
	p.Roots = each(first(d.Tree(), pageRoots), p.branch)
	p.Doubts = each(first(termsWhere(d, func(t digest.Term) bool { return len(t.Meanings) > 1 }), pageDoubts), func(t digest.Term) *card { return p.card(t.Name) })
	p.relate()
	return pageTemplate().Execute(w, p)
}

// card returns a term's card, and puts it on the page if it is not there yet.
func (p *page) card(name string) *card {
	if p.cards[name] == nil {
		t := p.Terms[p.terms[name]]
		t.Variants = first(t.Variants, cardItems)
		c := &card{Term: t, ID: fmt.Sprint("t", p.terms[name]+1), Hue: hue(t.Type, p.types), Of: p.Documents, Chart: newChart(t, p.steady)}
		p.cards[name], p.Cards = c, append(p.Cards, c)
	}
	return p.cards[name]
}

// hue gives the built-in types the colours that they have on every page of Salient's.
func hue(kind string, types []string) int {
	order := format.UsualTypes()
	for _, t := range types {
		if !slices.Contains(order, t) {
			order = append(order, t)
		}
	}
	return slices.Index(order, kind) % hues
}

func (p *page) termRow(t digest.Term) row {
	return row{Card: p.card(t.Name), Count: t.Documents, Note: percent(t.Documents, p.Documents)}
}

func (p *page) listTerms(n int) {
	for _, kind := range p.types {
		rows := withBars(each(first(ofType(p.Digest, kind), n), p.termRow))
		open := first(rows, openTerms)
		p.Lists = append(p.Lists, list{Title: kind, Hue: rows[0].Card.Hue, Rows: open, More: rows[len(open):]})
	}
	for rank := range pageQuotes {
		for _, l := range p.Lists {
			if rank < len(l.Rows) {
				p.Quotes = append(p.Quotes, l.Rows[rank].Card)
			}
		}
	}
}

func (p *page) listTasks() {
	for _, found := range partnersOf(p.Digest, pageTasks, pagePartners) {
		p.Tasks = append(p.Tasks, list{Head: p.card(found.task.Name), Rows: each(found.pairs, func(pair digest.Pair) row {
			return row{Card: p.card(pair.Process), Count: pair.Documents, Note: times(pair.Lift), Bar: barOf(pair.Documents, found.task.Documents)}
		})})
	}
}

func (p *page) listTrends() {
	if len(p.Years) < 2 {
		return
	}
	p.Columns, p.MostInAYear = columnsOf(p.Years)
	p.From, p.To = p.Years[0].Year, p.Years[len(p.Years)-1].Year
	add := func(title string, terms []digest.Term) {
		if len(terms) > 0 && len(p.steady) > 1 {
			p.Trends = append(p.Trends, list{Title: title, Rows: each(first(terms, pageCharts), p.termRow)})
		}
	}
	add("Rising", moving(p.Digest, 1))
	add("Falling", moving(p.Digest, -1))
	add("The commonest terms", p.Terms)
}

func (p *page) branch(n digest.Node) branch {
	return branch{row{Card: p.card(n.Name), Count: n.Documents}, each(first(n.Kinds, pageKinds), p.branch), max(0, len(n.Kinds)-pageKinds)}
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
			i, c.Related = len(c.Related), append(c.Related, list{Title: title})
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
		add(pair.Task, "Processes in the same documents", pair.Process, pair.Documents)
		add(pair.Process, "Tasks in the same documents", pair.Task, pair.Documents)
	}
}

// withBars scales the bars of rows that are in descending order.
func withBars(rows []row) []row {
	for i := range rows {
		rows[i].Bar = barOf(rows[i].Count, rows[0].Count)
	}
	return rows
}

func barOf(part, whole int) float64 { return math.Ceil(1000*float64(part)/float64(whole)) / 10 }

func times(lift float64) string {
	if lift < 9.95 {
		return fmt.Sprintf("×%.1f", lift)
	}
	return fmt.Sprintf("×%.0f", lift)
}
