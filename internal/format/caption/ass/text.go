package ass

import (
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/text"
)

// joiner is the invisible character that keeps a backslash from making a code with the letter after it.
const joiner = "\u2060"

// textReader follows the override codes in the Text of a Dialogue.
type textReader struct {
	caption.Lexer
	styles  map[string]caption.Look
	style   caption.Look // the Dialogue's own
	drawing bool         // the text is the outline of a shape
}

func readText(original string, at text.Span, styles map[string]caption.Look, style, speaker string) []caption.Run {
	r := textReader{Lexer: caption.Lexer{Original: original, Look: styles[style]}, styles: styles, style: styles[style]}
	r.Look.Speaker = speaker
	r.Lex(at, r.markup)
	return r.Runs
}

func (r *textReader) markup(s string) (shown string, size int) {
	switch {
	case s[0] == '{' && !r.Look.Locked:
		end := strings.IndexByte(s, '}')
		if end < 0 {
			r.Look.Locked = true // a code of ours would close this brace, and hide all between
			return "{", 1
		}
		r.override(s[1:end])
		return "", end + 1
	case r.drawing:
		return "", 1
	case s[0] != '\\' || len(s) == 1:
		return "", 0
	case strings.HasPrefix(s[1:], joiner):
		return `\`, 1 + len(joiner)
	}
	switch s[1] {
	case 'N':
		return "\n", 2
	case 'n':
		return " ", 2
	case 'h':
		return "\u00a0", 2
	case '{', '}':
		return s[1:2], 2
	}
	return "", 0
}

func (r *textReader) override(block string) {
	_, block, _ = strings.Cut(block, `\`) // what stands before the first code is a comment
	depth := 0
	for code := range strings.SplitSeq(block, `\`) {
		if depth <= 0 { // codes inside \t(...) are the end of an animation, and not yet in force
			r.apply(strings.TrimSpace(code))
		}
		depth += strings.Count(code, "(") - strings.Count(code, ")")
	}
}

func (r *textReader) apply(code string) {
	if code == "" {
		return
	}
	color := strings.TrimPrefix(code, "1")
	if color == "c" || strings.HasPrefix(color, "c&") || strings.HasPrefix(color, "cH") {
		r.Look.Color = strings.ToUpper(color[1:])
		return
	}
	if code[0] == 'r' {
		look, named := r.styles[code[1:]]
		if !named {
			look = r.style
		}
		look.Speaker = r.Look.Speaker
		r.Look = look
		return
	}
	n, err := strconv.Atoi(code[1:])
	toStyle := len(code) == 1
	if err != nil && !toStyle { // a longer name, such as \bord or \pos
		return
	}
	switch code[0] {
	case 'b':
		r.Look.Stressed = n == 1 || n >= 600 || toStyle && r.style.Stressed
	case 'i':
		r.Look.Italic = n != 0 || toStyle && r.style.Italic
	case 'u':
		r.Look.Underline = n != 0 || toStyle && r.style.Underline
	case 'p':
		r.drawing = n > 0
	}
}

// escape keeps text from becoming codes, in the way that libass and ffmpeg agree on.
func escape(s string) string {
	var out strings.Builder
	for i := range len(s) {
		if s[i] == '{' || s[i] == '}' {
			out.WriteByte('\\')
		}
		out.WriteByte(s[i])
		if s[i] == '\\' {
			out.WriteString(joiner)
		}
	}
	return out.String()
}
