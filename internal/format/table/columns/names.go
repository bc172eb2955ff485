// Package columns holds what the formats with named fields share: finding the text and the id by name, turning
// the rows of a table into records, and laying results out as rows.
package columns

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
)

// textNames are the names that a text goes by. One of an earlier rank wins; two of one rank are ambiguous.
var textNames = [...][]string{
	{"text"},
	{"abstract"},
	{
		"texts", "abstracts", "abstracttext", "abstractnote", "fulltext", "content", "contents", "body",
		"sentence", "sentences", "paragraph", "passage", "caption", "quote", "headline", "slogan", "transcript",
	},
	{"summary", "description", "message", "prompt", "document", "copy", "tweet", "line"},
	// These are as often a count, beside the text.
	{"paragraphs", "passages", "captions", "quotes", "headlines", "slogans", "tweets"},
}

// Text returns the index of the field that holds the text: the one that the user asked for, or else the one with
// the likeliest name.
func Text(names []string, asked string) (int, error) {
	if asked != "" {
		return find(names, asked, "--text-field")
	}
	switch found := candidates(names); len(found) {
	case 0:
		return 0, fmt.Errorf("no field is named text, abstract or the like; name one of %s with --text-field",
			quoteNames(names))
	case 1:
		return found[0], nil
	default:
		if i := slices.Index(names, "text"); i >= 0 && !slices.Contains(names[i+1:], "text") {
			return i, nil
		}
		return 0, fmt.Errorf("both %q and %q could hold the text; choose one with --text-field",
			names[found[0]], names[found[1]])
	}
}

// ID returns the index of the field that holds the id, or -1 if there is none and the user asked for none.
func ID(names []string, asked string) (int, error) {
	if asked != "" {
		return find(names, asked, "--id-field")
	}
	if i := slices.Index(names, "id"); i >= 0 {
		return i, nil
	}
	return slices.IndexFunc(names, func(name string) bool { return format.FoldName(name) == "id" }), nil
}

// HasText reports whether the names include the one asked for, or if none was, one that a text goes by.
func HasText(names []string, asked string) bool {
	if asked != "" {
		return index(names, asked) >= 0
	}
	return len(candidates(names)) > 0
}

// Outranks reports whether a is a likelier name for a text than b. Both must be names that a text goes by.
func Outranks(a, b string) bool { return rankOf(a) < rankOf(b) }

func rankOf(name string) int {
	name = format.FoldName(name)
	return slices.IndexFunc(textNames[:], func(rank []string) bool { return slices.Contains(rank, name) })
}

func candidates(names []string) []int {
	var found []int
	best := len(textNames)
	for i, name := range names {
		rank := rankOf(name)
		if rank >= 0 && rank < best {
			best, found = rank, nil
		}
		if rank == best {
			found = append(found, i)
		}
	}
	return found
}

func find(names []string, asked, flag string) (int, error) {
	if i := index(names, asked); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("no field is named %q; name one of %s with %s", asked, quoteNames(names), flag)
}

func index(names []string, asked string) int {
	if i := slices.Index(names, asked); i >= 0 {
		return i
	}
	folded := format.FoldName(asked)
	return slices.IndexFunc(names, func(name string) bool { return folded != "" && format.FoldName(name) == folded })
}

func quoteNames(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, "and "+strconv.Itoa(len(names)-most)+" more")
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}
