package columns

import (
	"fmt"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// StandIn finds another field for a record whose likeliest one is empty, as where a table has a column that is still
// to be filled. An abstract may always stand in. Other fields may only until the likeliest has held a text.
type StandIn struct{ filled, warned bool }

// Pick returns the index of the field to read. The first time that it is not the chosen one, there is a warning too.
func (s *StandIn) Pick(names []string, chosen int, value func(i int) string) (picked int, warning error) {
	if strings.TrimSpace(value(chosen)) != "" {
		s.filled = true
		return chosen, nil
	}
	picked = chosen
	for i, name := range names {
		if rankOf(name) < 0 || s.filled && !isAbstract(name) {
			continue
		}
		// The least likely names, such as "line", as often stand for a number or a file.
		v := strings.TrimSpace(value(i))
		isText := v != "" && (Outranks(name, "summary") || strings.Contains(v, " "))
		if isText && (picked == chosen || Outranks(name, names[picked])) {
			picked = i
		}
	}
	if picked != chosen && !s.warned {
		s.warned = true
		warning = fmt.Errorf("where %q is empty, as here, %q is read instead; "+
			"--text-field names one field for all records",
			names[chosen], names[picked])
	}
	return picked, warning
}

func isAbstract(name string) bool { return strings.HasPrefix(format.FoldName(name), "abstract") }

// Prose returns a field's text without the tags that publishers leave in abstracts. It leaves alone any other field,
// a text that comes back with its words stressed, and one that labels point into.
func Prose(name, s string, opts format.ReadOptions) string {
	isForTerms := opts.Marks == format.Keywords || opts.Marks == format.Spans && !opts.Labels
	if !isForTerms || !isAbstract(name) && !strings.Contains(s, "<jats:") {
		return s
	}
	if plain := paper.Plain(s); plain != s {
		return strings.Join(paper.Paragraphs(plain), "\n\n")
	}
	return s
}
