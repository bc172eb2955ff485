package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/termmap"
	"github.com/salient/salient/internal/digest/trend"
	"github.com/salient/salient/internal/format"
)

// What the text and the page, which are for people, pick from a digest.

// overview says in a line how large the corpus is.
func overview(d *digest.Digest) string {
	parts := []string{counted(d.Documents, "document")}
	if n := len(d.Years); n == 1 {
		parts[0] += fmt.Sprintf(" from %d", d.Years[0].Year)
	} else if n > 1 {
		parts[0] += fmt.Sprintf(" from %d to %d", d.Years[0].Year, d.Years[n-1].Year)
	}
	parts = append(parts, counted(len(d.Terms), "term"))
	if d.MinDocuments > 1 {
		parts[1] += " that are marked in at least " + counted(d.MinDocuments, "document")
	}
	total := totalOf(d.Sources)
	if total.Duplicates > 0 {
		parts = append(parts, counted(total.Duplicates, "duplicate")+" merged")
	}
	if n := len(doubtful(d)); n > 0 {
		parts = append(parts, counted(n, "possible duplicate")+" kept")
	}
	if len(d.Having) > 0 {
		parts = append(parts, format.Commas(total.Excluded)+" left out for want of "+describeHaving(d.Having))
	}
	if d.Failed > 0 {
		parts = append(parts, counted(d.Failed, "record")+" without a result")
	}
	return strings.Join(parts, "; ")
}

func describeHaving(having [][]string) string {
	return strings.Join(each(having, func(terms []string) string { return strings.Join(terms, " or ") }), ", and ")
}

func totalOf(sources []digest.Source) digest.Source {
	total := digest.Source{Name: "all"}
	for _, s := range sources {
		total.Records += s.Records
		total.Failed += s.Failed
		total.Duplicates += s.Duplicates
		total.Excluded += s.Excluded
		total.Documents += s.Documents
	}
	return total
}

// sourceLines returns the first n sources, then the rest in one, and then their total.
func sourceLines(d *digest.Digest, n int) []digest.Source {
	lines := slices.Clone(d.Sources)
	if len(lines) > n+1 {
		rest := totalOf(lines[n:])
		rest.Name = counted(len(lines)-n, "more file")
		lines = append(lines[:n], rest)
	}
	if len(lines) > 1 {
		lines = append(lines, totalOf(d.Sources))
	}
	return lines
}

func doubtful(d *digest.Digest) []digest.Duplicate {
	return slices.DeleteFunc(slices.Clone(d.Duplicates), func(pair digest.Duplicate) bool { return pair.Merged })
}

// heading names a list of terms. A type of the user's own stays as it is, since its plural is not known.
func heading(kind string) string {
	if kind == digest.Keyword || slices.Contains(format.UsualTypes(), kind) {
		return english.PluralWord(2, kind, "")
	}
	return cmp.Or(kind, "Terms without a type")
}

func sectionHeading(s digest.Section) string {
	if s.Authors {
		return "Authors’ keywords"
	}
	return heading(s.Type)
}

func pairHeading(d *digest.Digest) string {
	leading, following := d.PairTypes[0], d.PairTypes[1]
	switch {
	case leading == following:
		return heading(leading) + " that go together"
	case heading(leading) == leading || heading(following) == following:
		return "What goes with each " + leading + ": " + following
	}
	return heading(following) + " that go with each " + strings.ToLower(leading)
}

// label is a term's name with its abbreviation.
func label(t digest.Term) string {
	if t.Abbreviation == "" {
		return t.Name
	}
	return t.Name + " (" + t.Abbreviation + ")"
}

func termsWhere(d *digest.Digest, test func(digest.Term) bool) []digest.Term {
	var terms []digest.Term
	for _, t := range d.Terms {
		if test(t) {
			terms = append(terms, t)
		}
	}
	return terms
}

// trending returns the terms that are rising, or those that are falling, clearest first.
func trending(d *digest.Digest, direction string) []digest.Term {
	terms := termsWhere(d, func(t digest.Term) bool { return t.Direction == direction })
	slices.SortStableFunc(terms, func(a, b digest.Term) int { return cmp.Compare(*a.Q, *b.Q) })
	return terms
}

// shares gives a term's share of each period, which is what its test compared.
func shares(t digest.Term, periods []trend.Period) []string {
	all := make([]string, len(periods))
	for i, n := range t.ByPeriod(periods) {
		all[i] = percent(n, periods[i].Documents)
	}
	return all
}

const arrow = " → "

// partners is a term of the first type of the pairs, and those of the second that go with it.
type partners struct {
	term  digest.Term
	pairs []digest.Pair
}

// minLift is how many times as often as by chance two terms must occur together to go with each other.
const minLift = 2

// partnersOf returns the partners of the n commonest terms that have any. They are ranked by the number of documents in
// excess of chance, so that a single meeting of two rare terms does not come first.
func partnersOf(d *digest.Digest, n, perTerm int) []partners {
	byFirst := map[string][]digest.Pair{}
	for _, p := range d.Pairs {
		attested := p.Documents > 1 || d.Pairs[0].Documents == 1
		if attested && p.Lift >= minLift && !termmap.Nested(p.First, p.Second) {
			byFirst[p.First] = append(byFirst[p.First], p)
		}
	}
	excess := func(p digest.Pair) float64 { return float64(p.Documents) * (1 - 1/p.Lift) }
	var found []partners
	for _, t := range first(termsWhere(d, func(t digest.Term) bool { return len(byFirst[t.Name]) > 0 }), n) {
		pairs := byFirst[t.Name]
		slices.SortStableFunc(pairs, func(a, b digest.Pair) int { return cmp.Compare(excess(b), excess(a)) })
		found = append(found, partners{t, first(pairs, perTerm)})
	}
	return found
}
