package paper

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// Fields says where a format keeps each part of a paper, and is all that sets most formats apart. Each is a list of
// tags or paths with spaces between, of which the first that has a value counts.
type Fields struct {
	ID, Title, DOI, Date, Journal, Authors, Keywords, Abstract string
	// Links may hold the DOI among other things.
	Links string
}

// Paper gathers a paper from a record whose values get returns, with any markup that they have. It also returns the
// names that the paper now stands for. A paper without an id takes its DOI.
func (f Fields) Paper(get func(name string) []string) (p Paper, used []string) {
	values := func(names string) []string {
		for name := range strings.FieldsSeq(names) {
			if found := slices.DeleteFunc(get(name), func(s string) bool { return Squeeze(s) == "" }); len(found) > 0 {
				used = append(used, name)
				return found
			}
		}
		return nil
	}
	line := func(names string) string { return Line(strings.Join(slices.Compact(values(names)), " ")) }
	p = Paper{
		ID:       Squeeze(strings.Join(values(f.ID), " ")),
		Title:    line(f.Title),
		DOI:      Squeeze(strings.Join(slices.Compact(values(f.DOI)), " ")),
		Date:     line(f.Date),
		Journal:  line(f.Journal),
		Authors:  items(values(f.Authors)),
		Keywords: items(values(f.Keywords)),
		Abstract: Prose(strings.Join(values(f.Abstract), "\n\n")),
	}
	for name := range strings.FieldsSeq(f.Links) {
		p.DOI = cmp.Or(p.DOI, format.FindDOI(strings.Join(get(name), " ")))
	}
	p.ID = cmp.Or(p.ID, p.DOI)
	return p, used
}

// items splits the values of a list, since a database may put several in one, with semicolons between.
func items(values []string) []string {
	var all []string
	for _, value := range values {
		for item := range strings.SplitSeq(Plain(value), ";") {
			all = append(all, Squeeze(item))
		}
	}
	return nonEmpty(all)
}
