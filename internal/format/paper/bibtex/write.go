package bibtex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/text"
)

var bibliography = paper.Bibliography{Name: "bibtex", Compose: compose}

func original(file string, e entry, span text.Span, encoding format.Encoding) *paper.Original {
	with := func(keywords []string) string {
		if e.err != nil || len(e.fields) == 0 {
			return span.In(file)
		}
		at, added := insertion(file, e, keywords)
		return file[span.Start:at] + added + file[at:span.End]
	}
	return &paper.Original{Format: bibliography.Name, Encoding: encoding, With: with}
}

// insertion returns what gives an entry the keywords, and where in the file it goes.
func insertion(file string, e entry, keywords []string) (at int, added string) {
	i := slices.IndexFunc(e.fields, func(f field) bool { return f.name == "keywords" })
	if i < 0 {
		last := e.fields[len(e.fields)-1]
		if len(keywords) == 0 {
			return last.end, ""
		}
		list := escaped(paper.Continuation("", keywords))
		return last.end, "," + indent(file[:last.start]) + "keywords = {" + list + "}"
	}
	own := e.fields[i]
	list := oneLine(own.value)
	if keywords = paper.WithoutKnown(format.SplitKeywords(list), keywords); len(keywords) == 0 {
		return own.end, ""
	}
	added = escaped(paper.Continuation(list, keywords))
	if !own.bare {
		return own.end - 1, added
	}
	if strings.HasSuffix(strings.TrimSpace(file[own.start:own.end]), "=") { // no value at all
		return own.end, "{" + added + "}"
	}
	return own.end, " # {" + added + "}" // after a macro
}

// indent returns the line ending and the spaces with which s ends, or else one space.
func indent(s string) string {
	space := s[len(strings.TrimRight(s, " \t")):]
	for _, ending := range []string{"\r\n", "\n", "\r"} {
		if strings.HasSuffix(s, ending+space) {
			return ending + space
		}
	}
	return " "
}

// For BibTeX even \{ counts as a brace, and a bare quote may end a value.
var specials = map[byte]string{
	'&': `\&`, '%': `\%`, '$': `\$`, '#': `\#`, '_': `\_`, '"': `{"}`,
	'{': `{\textbraceleft}`, '}': `{\textbraceright}`,
	'\\': `{\textbackslash}`, '~': `{\textasciitilde}`, '^': `{\textasciicircum}`,
}

// escaped undoes plainText, which leaves maths as it is written.
func escaped(s string) string {
	t := typesetter{rest: s, unclosed: map[string]bool{}}
	for t.rest != "" {
		if n := t.maths(); n > 0 && isSelfContained(t.rest[:n]) {
			t.emit(t.rest[:n], n)
		} else {
			t.emit(cmp.Or(specials[t.rest[0]], t.rest[:1]), 1)
		}
	}
	return t.out.String()
}

// isSelfContained reports whether maths can stand in a value without ending it or making a comment of the rest.
func isSelfContained(maths string) bool {
	depth := 0
	for _, c := range maths {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth < 0 || c == '"' || c == '%' {
			return false
		}
	}
	return depth == 0
}

func compose(p paper.Paper) string {
	var b strings.Builder
	kind := "misc"
	if p.Journal != "" {
		kind = "article"
	}
	b.WriteString("@" + kind + "{" + strings.Map(keyLetter, p.ID) + ",\n")
	field := func(name, value string) {
		if value = paper.Squeeze(value); value != "" {
			b.WriteString("  " + name + " = {" + value + "},\n")
		}
	}
	unbraced := strings.NewReplacer("{", "%7B", "}", "%7D", `\`, "%5C")
	field("title", escaped(p.Title))
	field("author", escaped(strings.Join(p.Authors, " and ")))
	field("journal", escaped(p.Journal))
	if year := format.FindYear(p.Date); year != 0 {
		field("year", strconv.Itoa(year))
	}
	field("doi", unbraced.Replace(p.DOI))
	field("url", unbraced.Replace(p.URL()))
	field("abstract", escaped(strings.Join(p.Abstract, " ")))
	field("keywords", escaped(paper.Continuation("", p.Keywords)))
	return b.String() + "}\n\n"
}

func keyLetter(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(":./+-", r) {
		return r
	}
	return '_'
}
