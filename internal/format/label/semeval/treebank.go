package semeval

import (
	"strings"

	"github.com/salient/salient/text"
)

// naturalForm undoes the Penn Treebank's tokenisation, and returns the text with the place of each token in it.
func naturalForm(tokens []token) (string, []text.Word) {
	var (
		out      strings.Builder
		quotes   quoteState
		previous string
		opened   = true // the previous token takes no space after it
	)
	words := make([]text.Word, len(tokens))
	for i, t := range tokens {
		form, lower := unescape(t.form), strings.ToLower(t.form)
		side := quotes.side(lower, previous)
		if i > 0 && opensBlock(tokens[i-1], t) {
			out.WriteString("\n\n")
		} else if !opened && side != left {
			out.WriteByte(' ')
		}
		words[i] = text.Word{Span: text.Span{Start: out.Len(), End: out.Len() + len(form)}, Text: form}
		out.WriteString(form)
		previous, opened = lower, side == right
	}
	return out.String(), words
}

// opensBlock reports whether a slide's token starts a heading or a point, and not just a point's next sentence.
func opensBlock(previous, t token) bool {
	_, before, _ := slideID(previous.id)
	_, sentence, _ := slideID(t.id)
	return sentence != before && (t.form == "•" || strings.Trim(previous.form, ".!?") != "")
}

func unescape(form string) string {
	for i, name := range [...]string{"-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-", "``", "''", "`"} {
		if form == name {
			return `()[]{}""'`[i : i+1]
		}
	}
	return form
}

// side is the neighbour that a token touches.
type side int

const (
	neither side = iota
	left
	right
)

// quoteState says which quotations are open.
type quoteState struct{ single, double bool }

// side takes a token and the one before it, both in lower case.
func (q *quoteState) side(form, previous string) side {
	switch form {
	case "`":
		q.single = true
		return right
	case "'":
		// Unless it closes a quotation it stands for letters: at the end of kids' and dreamin', or the start of 'em.
		lacksLetters := strings.HasSuffix(previous, "s") || strings.HasSuffix(previous, "in") ||
			strings.HasSuffix(previous, "o")
		closes := q.single || lacksLetters
		q.single = false
		if closes {
			return left
		}
		return right
	case `"`:
		q.double = !q.double
		if q.double {
			return right
		}
		return left
	case "``", "-lrb-", "-lsb-", "-lcb-", "(", "[", "{", "“", "‘", "$", "£", "#":
		return right
	case "''", "-rrb-", "-rsb-", "-rcb-", ")", "]", "}", "%", "n't", "'s", "'re", "'ve", "'ll", "'m", "'d",
		"”", "’", "n’t", "’s", "’re", "’ve", "’ll", "’m", "’d":
		return left
	}
	switch previous + " " + form {
	case "can not", "got ta", "gon na", "wan na", "lem me", "gim me":
		return left
	}
	isPlusAfterNumber := form == "+" && previous != "" && strings.Trim(previous, "0123456789") == ""
	if strings.Trim(form, ".,;:!?") == "" || isPlusAfterNumber {
		return left
	}
	return neither
}
