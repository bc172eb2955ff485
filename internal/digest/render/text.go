package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/termmap"
	"github.com/salient/salient/internal/digest/trend"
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
	if len(d.Sources) > 1 {
		section("Sources", each(sourceLines(d, textRows), sourceLine))
	}
	for _, s := range d.Sections() {
		section(sectionHeading(s), each(first(s.Terms, cmp.Or(opts.Top, textTerms)), func(t digest.Term) string {
			return termLine(d, s, t)
		}))
	}
	section(pairHeading(d), each(partnersOf(d, textRows, textNames), partnerLine))
	section("Kinds of", each(first(d.Tree(), textRows), hyponymLine))
	clusters := slices.DeleteFunc(slices.Clone(d.Map.Clusters), func(c termmap.Cluster) bool { return c.Terms == 1 })
	if len(clusters) > 1 {
		section("Clusters", each(first(clusters, textRows), func(c termmap.Cluster) string { return c.Name }))
	}
	periods := strings.Join(each(d.Periods, trend.Period.String), arrow)
	trendLine := func(t digest.Term) string { return label(t) + ": " + strings.Join(shares(t, d.Periods), arrow) }
	section("Rising, "+periods, each(first(trending(d, digest.Rising), textRows), trendLine))
	section("Falling, "+periods, each(first(trending(d, digest.Falling), textRows), trendLine))
	_, err := io.WriteString(w, plain.Printable(b.String()))
	return err
}

func sourceLine(s digest.Source) string {
	line := s.Name + ": " + counted(s.Records, "record")
	addIfAny := func(n int, words string) {
		if n > 0 {
			line += ", " + words
		}
	}
	addIfAny(s.Failed, format.Commas(s.Failed)+" without a result")
	addIfAny(s.Duplicates, counted(s.Duplicates, "duplicate"))
	addIfAny(s.Excluded, format.Commas(s.Excluded)+" left out")
	addIfAny(s.Records-s.Documents, format.Commas(s.Documents)+" kept")
	return line
}

func termLine(d *digest.Digest, s digest.Section, t digest.Term) string {
	width := len(format.Commas(max(d.Terms[0].Documents, s.Count(s.Terms[0]))))
	line := fmt.Sprintf("%*s %6s  %s", width, format.Commas(s.Count(t)), percent(s.Count(t), d.Documents), label(t))
	if s.Count(t) != t.Documents {
		line += " (stands in " + format.Commas(t.Documents) + ")"
	}
	if len(t.Meanings) > 0 {
		line += " (undefined; elsewhere " + strings.Join(first(t.Meanings, textNames), ", or ") + ")"
	}
	return line
}

func partnerLine(p partners) string {
	names := each(p.pairs, func(pair digest.Pair) string {
		return pair.Second + " (" + format.Commas(pair.Documents) + ")"
	})
	return p.term.Name + ": " + strings.Join(names, ", ")
}

func hyponymLine(n digest.Node) string {
	names := each(first(n.Kinds, textNames), func(kind digest.Node) string { return kind.Name })
	row := n.Name + ": " + strings.Join(names, ", ")
	if more := len(n.Kinds) - textNames; more > 0 {
		row += " and " + format.Commas(more) + " more"
	}
	return row
}
