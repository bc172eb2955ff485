package language

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// tally counts words by what they say about a text's language.
type tally struct {
	english     int
	foreign     int // in the Latin script, and neither common in English nor capitalised as a name is
	latin       int // all in that script
	otherScript int
}

func (t *tally) add(other tally) {
	t.english += other.english
	t.foreign += other.foreign
	t.latin += other.latin
	t.otherScript += other.otherScript
}

// census is what the words of a text say about its language.
type census struct {
	all, unquoted tally
	inCapitals    bool
	inProse       int    // the foreign words that stand in clauses which look like prose
	prose         []byte // the first of those clauses
}

// maxProse is more bytes than the detector needs to be sure.
const maxProse = 2000

func countWords(s string) census {
	c := census{inCapitals: !strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsUpper)}
	if c.inCapitals {
		s = strings.ToLower(s)
	}
	opensSentence, quoted := true, false
	for s != "" {
		var clause string
		var mark rune
		clause, mark, s = cutClause(s)
		if strings.ContainsFunc(clause, unicode.IsLetter) {
			c.addClause(clause, opensSentence, quoted)
			opensSentence = false
		}
		opensSentence = opensSentence || strings.ContainsRune(".!?\n", mark)
		if strings.ContainsRune(`"“”„«»「」`, mark) {
			quoted = !quoted
		}
	}
	return c
}

// cutClause cuts s at the first punctuation mark, digit, symbol or line break.
func cutClause(s string) (clause string, mark rune, rest string) {
	end := strings.IndexFunc(s, func(r rune) bool { return !isInWord(r) && !strings.ContainsRune(" '’-\u00a0", r) })
	if end < 0 {
		return s, 0, ""
	}
	mark, size := utf8.DecodeRuneInString(s[end:])
	return s[:end], mark, s[end+size:]
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r) }

// addClause takes a clause for prose if it runs on, and has long foreign words, and either accents or short ones. Those
// are a language's articles, pronouns and prepositions. A list of species or drugs has neither, and one of names has
// capitals on its long words.
func (c *census) addClause(clause string, opensSentence, quoted bool) {
	const leastWords, longestShort = 4, 3
	var clauseTally tally
	var words, short, long, accented int
	for word := range strings.FieldsSeq(clause) {
		t := countParts(word, opensSentence)
		clauseTally.add(t)
		opensSentence = false
		words++
		switch {
		case t.foreign == 0:
		case utf8.RuneCountInString(word) <= longestShort:
			short++
		case !isCapitalised(word):
			long++
			if hasAccent(word) {
				accented++
			}
		}
	}
	c.all.add(clauseTally)
	if !quoted {
		c.unquoted.add(clauseTally)
	}
	if words < leastWords || long == 0 || short+accented == 0 {
		return
	}
	c.inProse += clauseTally.foreign
	if room := maxProse - len(c.prose); room > 0 {
		c.prose = append(c.prose, clause[:min(room, len(clause))]...)
		c.prose = append(c.prose, ' ')
	}
}

// countParts counts each of the parts that hyphens and apostrophes join into a word.
func countParts(word string, opensSentence bool) (t tally) {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return !isInWord(r) }) {
		t.add(classify(part, opensSentence))
		opensSentence = false
	}
	return t
}
