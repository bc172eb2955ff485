package phrasepage

import (
	"fmt"

	"github.com/salient/salient/internal/format"
)

// How many of each page.css defines. The counts share no factor, so 280 types differ in at least one of them,
// and 35 do so without colour.
const hues, lines, shapes = 8, 5, 7

// looks numbers the phrase types in the order that they are met.
type looks map[string]int

// newLooks reserves the built-in types, so that they look the same on every page.
func newLooks() looks {
	l := looks{}
	for n, name := range format.UsualTypes() {
		l[name] = n
	}
	return l
}

// classes returns the CSS classes that give a type its hue, its underline and its shape.
func (l looks) classes(phraseType string) string {
	n, ok := l[phraseType]
	if !ok {
		n = len(l)
		l[phraseType] = n
	}
	return fmt.Sprintf("h%d l%d s%d", n%hues, n%lines, n%shapes)
}
