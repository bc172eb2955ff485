package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// keyphraseRows is the form for pipes: a row for each term and then each relation, with the columns id, type,
// score, term, and for a relation its other term.
func keyphraseRows(rec format.Record) string {
	if rec.Err != nil {
		return ""
	}
	var b strings.Builder
	for _, t := range rec.Summary {
		fmt.Fprintf(&b, "%s\t%s\t%.2f\t%s\n", oneLine(rec.ID), oneLine(t.Type), t.Score, oneLine(t.Text))
	}
	for _, l := range links(rec.Document) {
		fmt.Fprintf(&b, "%s\t%s\t%.2f\t%s\t%s\n", oneLine(rec.ID), l.kind, l.score, l.from, l.to)
	}
	return b.String()
}

// link is a relation between terms as they are displayed.
type link struct {
	kind, from, to string
	score          float64
}

// links returns a document's relations, each once however often the text states it.
func links(doc text.Document) []link {
	var out []link
	seen := map[link]bool{}
	for _, r := range doc.Relations {
		l := link{kind: oneLine(r.Type), from: display(doc, r.From), to: display(doc, r.To)}
		if !seen[l] {
			seen[l] = true
			l.score = r.Score
			out = append(out, l)
		}
	}
	return out
}

func display(doc text.Document, phrase int) string {
	return oneLine(text.Tidy(doc.Phrases[phrase].In(doc.Text)))
}

func oneLine(s string) string { return Printable(strings.Join(strings.Fields(s), " ")) }

// report is the form for terminals: the text with its phrases marked, a legend, the summary and the relations.
type report struct {
	color   bool
	width   int
	rows    int      // of a list, at most
	types   []string // in the order of typeColors
	written int
}

const (
	maxWidth  = 100     // of a line that is easy to read
	maxShown  = 1 << 13 // bytes of a text; a whole paper would push its summary off the screen
	usualRows = 30      // the terms of a paper would push the best ones off the screen
	barLength = 10
)

func newReport(opts format.WriteOptions) *report {
	return &report{
		color: opts.Terminal, width: min(cmp.Or(opts.Width, maxWidth), maxWidth), rows: cmp.Or(opts.Rows, usualRows),
		types: format.UsualTypes(),
	}
}

func (r *report) render(rec format.Record) string {
	if rec.Err != nil {
		return ""
	}
	var b strings.Builder
	b.WriteString(r.heading(rec.ID))
	shown := excerpt(rec.Text)
	if body := r.markedText(shown, rec.Phrases); body != "" {
		b.WriteString(body + "\n")
	}
	if len(shown) < len(rec.Text) {
		hidden := len(strings.Fields(rec.Text[len(shown):]))
		note := fmt.Sprintf("… and %d more words. The summary covers them; --to html shows them.", hidden)
		b.WriteString(r.paint(faint, note) + "\n")
	}
	if len(rec.Phrases) == 0 {
		return b.String() + r.paint(faint, "No keyphrases.") + "\n"
	}
	return b.String() + r.legend(rec.Phrases) + r.summary(rec.Summary) + r.relations(rec.Document)
}

// heading parts a record from the one before, and names it. A lone text without a name needs neither.
func (r *report) heading(id string) string {
	r.written++
	if r.written == 1 && id == "1" {
		return ""
	}
	id = oneLine(id)
	rule := strings.Repeat("─", max(0, r.width-uniseg.StringWidth(id)-4))
	line := r.paint(faint, "── ") + r.paint(bold, id) + r.paint(faint, " "+rule) + "\n"
	if r.written > 1 {
		return "\n" + line
	}
	return line
}

// excerpt returns all of a text of modest length, and the start of a longer one.
func excerpt(s string) string {
	if len(s) <= maxShown {
		return s
	}
	return s[:max(0, strings.LastIndexAny(s[:maxShown/4], " \n"))]
}

func (r *report) legend(phrases []text.Phrase) string {
	if !r.color {
		return ""
	}
	count := map[string]int{}
	for _, p := range phrases {
		r.typeColor(p.Type)
		count[p.Type]++
	}
	var keys []string
	for _, t := range r.types {
		if count[t] > 0 {
			keys = append(keys, r.paint(r.typeColor(t), "■ "+oneLine(t))+r.paint(faint, fmt.Sprint(" ", count[t])))
		}
	}
	return "\n" + strings.Join(keys, "   ") + "\n"
}

// more says how many of a list's n rows are not shown.
func (r *report) more(n int) string {
	if n <= r.rows {
		return ""
	}
	return r.paint(faint, fmt.Sprintf("  … and %d more; --top %d shows them.", n-r.rows, n)) + "\n"
}

func (r *report) summary(all []text.Term) string {
	terms, typeWidth := all[:min(len(all), r.rows)], 0
	for _, t := range terms {
		typeWidth = max(typeWidth, uniseg.StringWidth(oneLine(t.Type)))
	}
	var b strings.Builder
	for i, t := range terms {
		if i == 0 {
			b.WriteString("\n")
		}
		filled := min(max(int(t.Score*barLength+0.5), 0), barLength)
		color := r.typeColor(t.Type)
		bar := r.paint(color, strings.Repeat("━", filled)) + strings.Repeat(" ", barLength-filled)
		kind := r.paint(color, pad(oneLine(t.Type), typeWidth))
		fmt.Fprintf(&b, "  %.2f %s %s  %s", t.Score, bar, kind, oneLine(t.Text))
		if len(t.Mentions) > 1 {
			b.WriteString(r.paint(faint, fmt.Sprintf(" ×%d", len(t.Mentions))))
		}
		b.WriteString("\n")
	}
	return b.String() + r.more(len(all))
}

func (r *report) relations(doc text.Document) string {
	var b strings.Builder
	all := links(doc)
	slices.SortStableFunc(all, func(a, b link) int { return cmp.Compare(b.score, a.score) })
	for i, l := range all[:min(len(all), r.rows)] {
		if i == 0 {
			b.WriteString("\n")
		}
		verb := cmp.Or(format.Verb(l.kind), l.kind)
		fmt.Fprintf(&b, "  %.2f %s %s %s\n", l.score, l.from, r.paint(faint, "‹"+verb+"›"), l.to)
	}
	return b.String() + r.more(len(all))
}

func pad(s string, width int) string { return s + strings.Repeat(" ", width-uniseg.StringWidth(s)) }

// The parameters of ANSI's "select graphic rendition". The sixteen basic colours follow the user's own theme,
// so they can be read on light and dark backgrounds alike.
const (
	reset     = "0"
	bold      = "1"
	faint     = "2"
	underline = "4"
)

// typeColors are magenta, cyan, green, yellow, blue and red, and then their bright forms.
var typeColors = [...]string{"35", "36", "32", "33", "34", "31", "95", "96", "92", "93", "94", "91"}

func sgr(style string) string { return "\x1b[" + style + "m" }

func (r *report) paint(style, s string) string {
	if !r.color || style == "" || s == "" {
		return s
	}
	return sgr(style) + s + sgr(reset)
}

// typeColor gives a model's own types their colours as they first appear.
func (r *report) typeColor(name string) string {
	i := slices.Index(r.types, name)
	if i < 0 {
		i = len(r.types)
		r.types = append(r.types, name)
	}
	return typeColors[i%len(typeColors)]
}
