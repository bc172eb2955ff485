package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/plain"
)

// How much the text shows: terms of each type, rows of the other sections, and names in one row.
const textTerms, textRows, textNames = 10, 6, 4

func writeText(w io.Writer, d *digest.Digest, opts Options) error {
	var b strings.Builder
	section := func(title string, rows []string) {
		if len(rows) > 0 {
			fmt.Fprintf(&b, "\n%s\n  %s\n", title, strings.Join(rows, "\n  "))
		}
	}
	fmt.Fprintln(&b, overview(d))
	for _, kind := range d.Types() {
		section(heading(kind), each(first(ofType(d, kind), cmp.Or(opts.Top, textTerms)), func(t digest.Term) string {
			row := fmt.Sprintf("%*s %6s  %s", len(format.Commas(d.Terms[0].Documents)), format.Commas(t.Documents), percent(t.Documents, d.Documents), label(t))
			if len(t.Meanings) > 0 {
				row += " (undefined; elsewhere " + strings.Join(first(t.Meanings, textNames), ", or ") + ")"
			}
			return row
		}))
	}
	section("Processes that go with each task", each(partnersOf(d, textRows, textNames), func(p partners) string {
		return p.task.Name + ": " + strings.Join(each(p.pairs, func(p digest.Pair) string { return fmt.Sprintf("%s (%s)", p.Process, format.Commas(p.Documents)) }), ", ")
	}))
	section("Kinds of", each(first(d.Tree(), textRows), kinds))
	if years := d.SteadyYears(); len(years) > 1 {
		row := func(t digest.Term) string { return label(t) + ": " + change(t, years) }
		period := fmt.Sprintf(", %d to %d", years[0].Year, years[len(years)-1].Year)
		section("Rising"+period, each(first(moving(d, 1), textRows), row))
		section("Falling"+period, each(first(moving(d, -1), textRows), row))
	}
	_, err := io.WriteString(w, plain.Printable(b.String()))
	return err
}

func kinds(n digest.Node) string {
	row := n.Name + ": " + strings.Join(each(first(n.Kinds, textNames), func(kind digest.Node) string { return kind.Name }), ", ")
	if more := len(n.Kinds) - textNames; more > 0 {
		row += " and " + format.Commas(more) + " more"
	}
	return row
}

func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
