package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
)

// What the text and the page, which are for people, pick from a digest.

// clearTrend is the least trend that is called rising or falling. Among a thousand steady terms, about three reach it.
const clearTrend = 3

// overview says in a line how large the corpus is.
func overview(d *digest.Digest) string {
	parts := []string{counted(d.Documents, "document")}
	if n := len(d.Years); n == 1 {
		parts[0] += fmt.Sprintf(" from %d", d.Years[0].Year)
	} else if n > 1 {
		parts[0] += fmt.Sprintf(" from %d to %d", d.Years[0].Year, d.Years[n-1].Year)
	}
	if parts = append(parts, counted(len(d.Terms), "term")); d.MinDocuments > 1 {
		parts[1] += " in at least " + counted(d.MinDocuments, "document")
	}
	if d.Failed > 0 {
		parts = append(parts, counted(d.Failed, "record")+" without a result")
	}
	return strings.Join(parts, "; ")
}

// heading names a list of terms. A type of the user's own stays as it is, since its plural is not known.
func heading(kind string) string {
	if slices.Contains(format.UsualTypes(), kind) {
		return plural(kind)
	}
	return cmp.Or(kind, "Terms without a type")
}

// label is a term's name with its abbreviation.
func label(t digest.Term) string {
	if t.Abbreviation == "" {
		return t.Name
	}
	return t.Name + " (" + t.Abbreviation + ")"
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

func termsWhere(d *digest.Digest, test func(digest.Term) bool) []digest.Term {
	var terms []digest.Term
	for _, t := range d.Terms {
		if test(t) {
			terms = append(terms, t)
		}
	}
	return terms
}

func ofType(d *digest.Digest, kind string) []digest.Term {
	return termsWhere(d, func(t digest.Term) bool { return t.Type == kind })
}

// moving returns the terms that clearly rise (direction 1) or fall (-1), clearest first.
func moving(d *digest.Digest, direction float64) []digest.Term {
	terms := termsWhere(d, func(t digest.Term) bool { return direction*t.Trend >= clearTrend })
	slices.SortStableFunc(terms, func(a, b digest.Term) int { return cmp.Compare(direction*b.Trend, direction*a.Trend) })
	return terms
}

// change gives a term's share of the first and the last of the years.
func change(t digest.Term, years []digest.Year) string {
	from, to := years[0], years[len(years)-1]
	return percent(t.In(from.Year), from.Documents) + " → " + percent(t.In(to.Year), to.Documents)
}

// partners is a task and the processes that go with it.
type partners struct {
	task  digest.Term
	pairs []digest.Pair
}

// leastLift is how many times as often as by chance a process must occur with a task to go with it.
const leastLift = 2

// partnersOf returns, for the commonest tasks, the processes that go with them. They are ranked by the number of
// documents in excess of chance, so that a single meeting of two rare terms does not come first.
func partnersOf(d *digest.Digest, tasks, each int) []partners {
	byTask := map[string][]digest.Pair{}
	for _, p := range d.Pairs {
		if p.Lift >= leastLift && (p.Documents > 1 || d.Pairs[0].Documents == 1) {
			byTask[p.Task] = append(byTask[p.Task], p)
		}
	}
	excess := func(p digest.Pair) float64 { return float64(p.Documents) * (1 - 1/p.Lift) }
	var found []partners
	for _, task := range first(termsWhere(d, func(t digest.Term) bool { return len(byTask[t.Name]) > 0 }), tasks) {
		pairs := byTask[task.Name]
		slices.SortStableFunc(pairs, func(a, b digest.Pair) int { return cmp.Compare(excess(b), excess(a)) })
		found = append(found, partners{task, first(pairs, each)})
	}
	return found
}
