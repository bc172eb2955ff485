package text

import (
	"unicode"

	"github.com/salient/salient/text/internal/dictionary"
)

// appendUnspaced adds the words of the run that starts at s[start], in a script that is written without spaces.
func appendUnspaced(tokens []Span, s string, start int) []Span {
	g := graphemeAt(s, start)
	script := dictionary.For(g.base)
	var characters []string
	bounds := []int{start} // of the characters
	for continuesRun(g, script) {
		characters = append(characters, plain(s[bounds[len(bounds)-1]:g.end]))
		bounds = append(bounds, g.end)
		g = graphemeAt(s, g.end)
	}
	for _, end := range script.Cut(characters) {
		tokens = append(tokens, Span{start, bounds[end]})
		start = bounds[end]
	}
	return tokens
}

// continuesRun also takes in the vowel signs of Burmese that Unicode makes graphemes of their own.
func continuesRun(g grapheme, script *dictionary.Dictionary) bool {
	if g.class == unspaced {
		return dictionary.For(g.base) == script
	}
	return g.class == symbol && unicode.Is(unicode.Mc, g.base)
}
