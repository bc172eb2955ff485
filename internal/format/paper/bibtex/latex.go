package bibtex

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plainText returns what LaTeX would print for s. Maths and unknown commands stay as they are written.
func plainText(s string) string {
	t := typesetter{rest: s, unclosed: map[string]bool{}}
	for t.rest != "" {
		t.step()
	}
	return t.out.String()
}

type typesetter struct {
	rest string
	out  strings.Builder
	// shown says of each open brace whether it was written, as those of an unknown command are.
	shown []bool
	// unclosed holds the closers of maths that the rest of the text lacks, so that each is sought only once.
	unclosed map[string]bool
}

// emit writes s in place of the next n bytes.
func (t *typesetter) emit(s string, n int) {
	t.out.WriteString(s)
	t.rest = t.rest[n:]
}

func (t *typesetter) step() {
	if n := t.maths(); n > 0 {
		t.emit(t.rest[:n], n)
		return
	}
	switch t.rest[0] {
	case '\\':
		t.command()
	case '{':
		t.shown = append(t.shown, false)
		t.emit("", 1)
	case '}':
		if last := len(t.shown) - 1; last >= 0 {
			if t.shown[last] {
				t.out.WriteByte('}')
			}
			t.shown = t.shown[:last]
		}
		t.emit("", 1)
	case '~':
		if meansItself(t.out.String(), t.rest[1:]) {
			t.emit("~", 1)
		} else {
			t.emit(" ", 1)
		}
	default:
		for _, ligature := range [...][2]string{{"---", "—"}, {"--", "–"}, {"``", "“"}, {"''", "”"}} {
			if strings.HasPrefix(t.rest, ligature[0]) {
				t.emit(ligature[1], len(ligature[0]))
				return
			}
		}
		t.emit(t.rest[:1], 1)
	}
}

// meansItself reports whether a tilde is no tie. Abstracts that were never LaTeX use it for "about" and for ranges, as
// in "(~5 nm)", "10~20 nm" and "5%~8%". Between digits it is a tie only where it sets off thousands, as in "10~000".
func meansItself(before, after string) bool {
	const digits = "0123456789"
	if before == "" || strings.IndexByte(" \n([=", before[len(before)-1]) >= 0 {
		return true
	}
	quantity := strings.TrimRight(before[max(0, len(before)-8):], "%°℃CK")
	startsRange := strings.TrimRight(quantity, digits) != quantity
	endsRange := strings.IndexAny(after[:min(1, len(after))], digits+"-") == 0
	return startsRange && endsRange && !strings.HasPrefix(after, "000")
}

// maths returns the length of the formula that comes next, or 0.
func (t *typesetter) maths() int {
	if c := t.rest[0]; c != '$' && c != '\\' {
		return 0
	}
	for _, pair := range [...][2]string{{"$$", "$$"}, {"$", "$"}, {`\(`, `\)`}, {`\[`, `\]`}} {
		opener, closer := pair[0], pair[1]
		if !strings.HasPrefix(t.rest, opener) || t.unclosed[closer] {
			continue
		}
		inside, after, closed := strings.Cut(t.rest[len(opener):], closer)
		t.unclosed[closer] = !closed || closer != "$" && strings.HasSuffix(inside, `\`)
		prices := closer == "$" && strings.HasSuffix(inside, " ") && after != "" && '0' <= after[0] && after[0] <= '9'
		if closed && !prices && !strings.HasSuffix(inside, `\`) {
			return len(t.rest) - len(after)
		}
	}
	return 0
}

// commandName returns the name of the command that starts s, and what follows it. As in TeX, a name of letters
// swallows the spaces after it.
func commandName(s string) (name, after string) {
	s = s[1:]
	if n := letters(s); n > 0 {
		return s[:n], strings.TrimLeft(s[n:], " ")
	}
	_, size := utf8.DecodeRuneInString(s)
	return s[:size], s[size:]
}

func (t *typesetter) command() {
	name, after := commandName(t.rest)
	if accent, ok := accents()[name]; ok {
		t.rest = after
		t.accent(name, accent)
		return
	}
	symbol, ok := symbols()[name]
	switch {
	case ok && symbol != "" && !isLetterCommand(name):
		t.emit(symbol, 1+len(name)) // those who write "\textdegree and" mean the space
	case ok:
		t.emit(symbol, len(t.rest)-len(after))
	case takesHiddenArgument(name) && strings.HasPrefix(after, "{") && !t.unclosed["}"]:
		_, rest, closed := strings.Cut(after, "}")
		t.unclosed["}"] = !closed
		if closed {
			t.rest = rest
		}
	case name == "url" && strings.HasPrefix(after, "{"):
		address, rest, _ := strings.Cut(after, "}")
		t.emit(verbatim(address), len(t.rest)-len(rest))
	default:
		t.emit(`\`+name, 1+len(name))
		if strings.HasPrefix(t.rest, "{") {
			t.shown = append(t.shown, true)
			t.emit("{", 1)
		}
	}
}

// accent puts a combining mark on the letter that comes next: \'e, \'{e} or \'{\i}.
func (t *typesetter) accent(name string, mark rune) {
	if strings.HasPrefix(t.rest, "{}") { // the accent alone, which is how LaTeX writes ~ and ^
		t.emit(name, 2)
		return
	}
	if strings.HasPrefix(t.rest, "{") {
		t.step()
	}
	_, size := utf8.DecodeRuneInString(t.rest)
	base := t.rest[:size]
	switch base {
	case "", "{", "}":
		return
	case `\`:
		letter, after := commandName(t.rest)
		if !isLetterCommand(letter) {
			return
		}
		base, size = symbols()[letter], len(t.rest)-len(after)
		if letter == "i" || letter == "j" { // dotless only to make room for the accent
			base = letter
		}
	}
	t.emit(norm.NFC.String(base+string(mark)), size)
}
