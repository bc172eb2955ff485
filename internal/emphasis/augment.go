package emphasis

import (
	"math/rand/v2"
	"strings"

	"github.com/salient/salient/text"
)

// augment returns a training text in one of the forms in which users bring such texts. Every offset holds.
func augment(doc text.Document, style text.Style, random *rand.Rand) text.Document {
	switch random.IntN(12) { // posters shout, and automatic captions have no capitals
	case 0:
		doc.Text = swapCase(doc.Text, 'a')
	case 1:
		doc.Text = swapCase(doc.Text, 'A')
	}
	switch style {
	case text.Slide:
		if random.IntN(2) == 0 { // in a deck's file, a bullet is not part of the text
			doc.Text = strings.ReplaceAll(doc.Text, "•", strings.Repeat(" ", len("•")))
		}
		if random.IntN(8) == 0 {
			doc.Text = strings.ReplaceAll(doc.Text, "\n", " ")
		}
	case text.Speech:
		if random.IntN(2) == 0 {
			doc.Title = ""
		}
	}
	return doc
}

// swapCase changes the case of the 26 letters that start at from. Only ASCII letters change, so that offsets hold.
func swapCase(s string, from byte) string {
	letters := []byte(s)
	for i, c := range letters {
		if from <= c && c < from+26 {
			letters[i] ^= 'a' ^ 'A'
		}
	}
	return string(letters)
}

// titleCase starts each word with a capital, as far as that is ASCII.
func titleCase(s string) string {
	letters := []byte(s)
	for i, c := range letters {
		if 'a' <= c && c <= 'z' && (i == 0 || letters[i-1] == ' ') {
			letters[i] ^= 'a' ^ 'A'
		}
	}
	return string(letters)
}
