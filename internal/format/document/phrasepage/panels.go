package phrasepage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// shownRows is how many rows of a list show before the rest fold away.
const shownRows = 10

// legend shows each of the record's types as it looks in the text, with its count.
func (p *page) legend(phrases []text.Phrase) {
	counts := map[string]int{}
	for _, phrase := range phrases {
		counts[phrase.Type]++
	}
	if len(counts) == 0 {
		return
	}
	p.printf(`<ul class="legend" aria-label="Types">`)
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		p.printf(`<li><span class="sample %s">%s<i></i></span> %d</li>`, p.looks.classes(name), escape(name),
			counts[name])
	}
	p.printf("</ul>\n")
}

func (p *page) summary(rec format.Record) {
	if len(rec.Summary) == 0 {
		if len(rec.Phrases) == 0 {
			p.printf("<p class=\"none\">No keyphrases were found.</p>\n")
		}
		return
	}
	p.list("Summary", "summary", len(rec.Summary), func(rank int) {
		term := rec.Summary[rank]
		name := escape(term.Text)
		if len(term.Mentions) > 0 {
			name = p.link(term.Mentions[0], term.Text)
		}
		p.printf(`<li class="%s"><span class="rank">%d</span><b>%s</b>`, p.looks.classes(term.Type), rank+1, name)
		p.printf(`<span class="score" style="--score:%.2f">%.2[1]f</span>`, term.Score)
		p.printf(`<span class="mentions"><span class="type"><i></i>%s</span>`, escape(term.Type))
		p.mentions(rec, term.Mentions)
		p.printf("</span></li>\n")
	})
}

// mentions writes a link to each of some phrases.
func (p *page) mentions(rec format.Record, phrases []int) {
	for n, i := range phrases {
		where := fmt.Sprint("Mention ", n+1)
		if len(rec.Pages) > 0 {
			where += fmt.Sprint(", page ", rec.Page(rec.Phrases[i].Start))
		}
		p.printf(`<a href="#%s" title="%s">%d</a>`, p.anchor(i), where, n+1)
	}
}

func (p *page) relations(doc text.Document) {
	if len(doc.Relations) == 0 {
		return
	}
	p.list("Relations", "relations", len(doc.Relations), func(i int) {
		r := doc.Relations[i]
		link := func(phrase int) string { return p.link(phrase, text.Tidy(doc.Phrases[phrase].In(doc.Text))) }
		verb := cmp.Or(format.Verb(r.Type), r.Type+" →")
		p.printf(`<li><span>%s <em title="%s">%s</em> %s</span>`,
			link(r.From), escape(r.Type), escape(verb), link(r.To))
		p.printf("<span class=\"score\" style=\"--score:%.2f\">%.2[1]f</span></li>\n", r.Score)
	})
}

func (p *page) link(phrase int, label string) string {
	return fmt.Sprintf(`<a href="#%s">%s</a>`, p.anchor(phrase), escape(label))
}

// list writes a heading and n rows.
func (p *page) list(heading, class string, n int, row func(i int)) {
	rows := func(from, to int) {
		p.printf("<ol class=\"%s\" start=\"%d\">\n", class, from+1)
		for i := from; i < to; i++ {
			row(i)
		}
		p.printf("</ol>\n")
	}
	p.printf("<h2>%s</h2>\n", heading)
	rows(0, min(n, shownRows))
	if n > shownRows {
		p.printf("<details><summary>%d more</summary>\n", n-shownRows)
		rows(shownRows, n)
		p.printf("</details>\n")
	}
}
