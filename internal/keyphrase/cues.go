package keyphrase

import (
	"slices"
	"strings"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// cueSet is the patterns that a pair shows. A few hundred labelled relations are too few to learn "such as" and
// abbreviations from the encoder's states alone, so they are given to the network as evidence.
type cueSet uint64

const cueCount = 64

// The bits of a cueSet. Stored models depend on their order.
const (
	cueOverlap = iota
	cueLaterAbbreviates
	cueEarlierAbbreviates
	cueSameLastWord
	cueInBracket     // the later stands in a bracket that opens right after the earlier
	cueFillsBracket  // and is all that it holds
	cueCrossesClose  // a bracket closes between them that was open before
	cueInList        // other items of a list come before the later
	cueStartsList    // a comma or a conjunction follows the later
	cueSameList      // nothing but list items and their separators lies between them
	cueLaterIsSymbol // one short token, or one in capitals
	cueEarlierIsSymbol
	cueEarlierIsPlural
	cueDistance                   // six steps
	cueSkipped  = cueDistance + 6 // four steps of the mentions between them
	cueJoined   = cueSkipped + 4  // for each connective and the colon, three steps of its distance from the earlier
)

// connectives are the words that lead from a phrase to a related one, or to a list of them, without punctuation.
var connectives = [][]string{
	{"such as", "like"},
	{"e.g", "eg", "for example", "for instance"},
	{"including", "include", "includes", "included"},
	{"especially", "particularly", "in particular", "mainly", "notably", "namely", "viz"},
	{"i.e", "ie", "that is"},
	{"called", "known as", "referred to as", "termed", "named", "denoted", "denoted by", "denoted as", "abbreviated"},
	{"is", "are", "was", "were", "as"},
	{"other", "one of", "type of", "types of", "kind of", "class of", "form of", "example of", "examples of"},
	{"of", "for", "in", "on", "with", "by", "to", "from", "using"},
}

func (s *cueSet) set(cue int, on bool) {
	if on {
		*s |= 1 << cue
	}
}

func (s cueSet) fill(row []float32) {
	for i := range row {
		row[i] = float32(s >> i & 1)
	}
}

type cueReader struct {
	encoder.Window
	inPhrase []bool // for each token seen
}

// form returns a token's text, or nothing outside the window.
func (c cueReader) form(i int) string {
	if !c.Seen.Has(i) {
		return ""
	}
	return c.Tokens[i].Form
}

func (c cueReader) cues(a, b nn.Range, skipped int) (s cueSet) {
	s.set(cueSameLastWord, strings.EqualFold(c.form(a.Hi-1), c.form(b.Hi-1)))
	s.set(cueEarlierIsSymbol, c.isSymbol(a))
	s.set(cueLaterIsSymbol, c.isSymbol(b))
	s.set(cueEarlierIsPlural, strings.HasSuffix(c.form(a.Hi-1), "s"))
	s.set(cueStartsList, separates(c.form(b.Hi)))
	s.set(cueSkipped+min(skipped, 3), true)
	if b.Lo < a.Hi {
		s.set(cueOverlap, true)
		return s
	}
	distance, _ := slices.BinarySearch([]int{0, 1, 3, 6, 12}, b.Lo-a.Hi)
	s.set(cueDistance+distance, true)
	if b.Lo-a.Hi <= 6 {
		s.set(cueLaterAbbreviates, b.Len() <= 2 && Abbreviates(c.Form(b), c.Form(a)))
		s.set(cueEarlierAbbreviates, a.Len() <= 2 && Abbreviates(c.Form(a), c.Form(b)))
	}

	depth, inBracket := 0, c.form(a.Hi) == "("
	for i := a.Hi; i < b.Lo; i++ {
		switch c.form(i) {
		case "(":
			depth++
		case ")":
			depth--
			inBracket = inBracket && depth > 0
			s.set(cueCrossesClose, depth < 0)
		}
	}
	s.set(cueInBracket, inBracket)
	s.set(cueFillsBracket, inBracket && b.Lo == a.Hi+1 && c.form(b.Hi) == ")")
	return s | c.connective(a, b)
}

// connective finds what leads from a to the list that b is in, which may be b alone.
func (c cueReader) connective(a, b nn.Range) (s cueSet) {
	var words []string // between a and the list, last first
	colon := false
	for i := b.Lo - 1; i >= a.Hi; i-- {
		form := strings.ToLower(c.form(i))
		switch listed := len(words) == 0 && !colon; {
		case listed && c.inPhrase[i-c.Seen.Lo]:
			s.set(cueInList, true)
		case listed && form == ":":
			colon = true
		case !text.IsWord(form) || strings.Trim(form, "0123456789,-") == "": // punctuation and citations
		case !listed || !separates(form) && form != "the" && form != "a" && form != "an":
			words = append(words, strings.TrimSuffix(form, "."))
		}
	}
	slices.Reverse(words)
	lead := " " + strings.Join(words, " ")
	joined := func(kind, length int) { s.set(cueJoined+3*kind+min((len(words)-length+2)/3, 2), true) }
	for kind, phrases := range connectives {
		for _, phrase := range phrases {
			if rest, ok := strings.CutSuffix(lead, phrase); ok && strings.HasSuffix(rest, " ") {
				joined(kind, 1+strings.Count(phrase, " "))
				return s
			}
		}
	}
	if colon {
		joined(len(connectives), 0)
	}
	s.set(cueSameList, len(words) == 0 && !colon && c.form(a.Hi) != "(")
	return s
}

func (c cueReader) isSymbol(tokens nn.Range) bool {
	form := c.form(tokens.Lo)
	return tokens.Len() == 1 && (len(form) <= 3 || strings.ToLower(form[1:]) != form[1:])
}

func separates(form string) bool { return form == "," || form == "and" || form == "or" || form == ";" }
