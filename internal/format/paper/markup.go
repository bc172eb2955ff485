package paper

import (
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format"
)

// role is what a tag in an abstract means for its text.
type role int

const (
	notATag role = iota
	inline
	block
	raised
	formula // an element of MathML
	tex
	hidden
)

// roles holds the tags of HTML, JATS and MathML that publishers leave in abstracts.
var roles = sync.OnceValue(func() map[string]role {
	all := map[string]role{}
	for r, names := range map[role]string{
		inline: `a b i u em strong span font small tt code sub inf sc scp italic bold underline monospace roman
			named-content styled-content ext-link uri email xref inline-formula inline-graphic alternatives`,
		block:  `p br div sec title h1 h2 h3 h4 h5 h6 ul ol li list list-item abstract abstracttext disp-formula`,
		raised: `sup`,
		formula: `math semantics mrow mi mn mo mtext mspace mstyle mpadded msub msup msubsup mfrac msqrt mroot mfenced
			mover munder munderover mmultiscripts mprescripts`,
		tex:    `tex-math`,
		hidden: `annotation annotation-xml`,
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = r
		}
	}
	return all
})

// markupPattern matches a tag, which some databases escape once more, or an entity. Its groups are the slash of an
// end tag, the prefix, the name, and the slash of an empty element. An attribute must have a value, so that
// "a <b and c> d" is no tag.
var markupPattern = format.LazyRegexp(
	`(?:<|&lt;)(/?)(?:(\w+):)?([A-Za-z][\w-]*)` + attributesPattern + `\s*(/?)(?:>|&gt;)|&#?\w{2,10};`)

const attributesPattern = `(?:\s+[\w:.-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[“”][^“”<>]*[“”]|[\w#%.-]+))*`

// Plain removes the tags and entities that publishers leave in the titles and abstracts of formats that have no
// markup, such as CO<sub>2</sub>. Only well-known tags count, so "p<0.05", "<111>" and "List<T>" stay. A blank line
// stands where a block starts or ends.
func Plain(s string) string {
	if !strings.ContainsAny(s, "<&") {
		return s
	}
	t := untagger{open: []*element{{}}}
	for {
		at := markupPattern().FindStringSubmatchIndex(s)
		if at == nil {
			break
		}
		group := func(n int) string { return s[max(0, at[2*n]):max(0, at[2*n+1])] }
		t.characters(s[:at[0]])
		name := strings.ToLower(group(3))
		switch r := roleOf(group(2), name); {
		case r == notATag:
			t.characters(unescaped(group(0)))
		case r == block:
			t.characters("\n\n")
		case r == inline || group(4) == "/":
		case group(1) == "/":
			t.end(name)
		default:
			t.start(name, r)
		}
		s = s[at[1]:]
	}
	t.characters(s)
	for len(t.open) > 1 {
		t.end(t.innermost().name)
	}
	return t.innermost().text.String()
}

func roleOf(prefix, name string) role {
	if r := roles()[name]; r != notATag || prefix != "jats" && prefix != "mml" {
		return r
	}
	return inline
}

// unescaped resolves an entity, or the brackets of what only looked like an escaped tag.
func unescaped(s string) string {
	if strings.HasSuffix(s, "&gt;") {
		return html.UnescapeString(s)
	}
	if s[0] == '&' {
		s, _ = Entity(s)
	}
	return s
}

// untagger holds the elements whose text depends on all that is inside them. The first is the whole text.
type untagger struct{ open []*element }

type element struct {
	name  string
	role  role
	text  strings.Builder
	parts []string // the children of a formula
}

func (t *untagger) innermost() *element { return t.open[len(t.open)-1] }

func (t *untagger) characters(s string) {
	e := t.innermost()
	if e.role != formula || e.name == "mtext" {
		e.text.WriteString(s)
	} else if s = strings.TrimSpace(s); s != "" {
		e.parts = append(e.parts, s)
	}
}

func (t *untagger) start(name string, r role) {
	if len(t.open) < MaxFormulaDepth {
		t.open = append(t.open, &element{name: name, role: r})
	}
}

func (t *untagger) end(name string) {
	e := t.innermost()
	if e.name != name {
		return
	}
	t.open = t.open[:len(t.open)-1]
	switch e.role {
	case raised:
		t.characters(format.Superscript(t.innermost().text.String(), e.text.String()))
	case formula:
		line := e.text.String() + Formula(name, e.parts)
		if parent := t.innermost(); parent.role == formula {
			parent.parts = append(parent.parts, line)
		} else {
			parent.text.WriteString(line)
		}
	case tex:
		t.characters(InlineTeX(e.text.String()))
	}
}

// Entity resolves one of the character references of HTML and MathML, such as "&alpha;". It returns any other
// as it is.
func Entity(reference string) (char string, known bool) {
	char = html.UnescapeString(reference)
	if char != ";" && strings.HasSuffix(char, ";") { // unknown, or only a prefix is known, as in "&notation;"
		return reference, false
	}
	return char, true
}
