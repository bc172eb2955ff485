package digest

import (
	"slices"
	"strings"

	"github.com/salient/salient/internal/digest/lexicon"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

// Definition is what a paper, or the corpus, says that an abbreviation means.
type Definition struct {
	Short string `json:"short"`
	Long  string `json:"long,omitempty"`
	Term  string `json:"term"` // the key of the term that the long form counts for
}

// isSpeltAs tells the abbreviation from a word that shares its key, as "space" does that of SPACE.
func (d Definition) isSpeltAs(s string) bool {
	return lexicon.IsAcronym(s) || strings.TrimSuffix(s, "s") == strings.TrimSuffix(d.Short, "s")
}

// define keeps an abbreviation's first meaning, and the shortest of its spellings, which is the singular.
func (p *Plan) define(doc *Paper, short, long string) {
	short, long = validUTF8(short), validUTF8(long)
	key, longKey := keyphrase.Key(short), keyphrase.Key(long)
	d, known := doc.definitions[key]
	switch {
	case key == longKey:
		return
	case !known:
		d = Definition{Short: short, Long: long, Term: longKey}
		if term, found := p.Options.Thesaurus.Lookup(long, longKey); found {
			d.Term = term
		}
	case len(short) < len(d.Short):
		d.Short = short
	}
	doc.definitions[key] = d
}

// nameOf returns the long form of a term that the paper's phrases make up, and defines its abbreviations.
func (p *Plan) nameOf(doc *Paper, term text.Term) string {
	name := term.Text
	for _, i := range term.Mentions {
		phrase := doc.Phrases[i]
		if long, ok := spelledOut(doc.Text, phrase.Span); ok && keyphrase.Key(phrase.Text) == keyphrase.Key(name) {
			name = long
			break
		}
	}
	for _, i := range term.Mentions {
		for _, short := range shortForms(doc.Text, doc.Phrases[i].Span) {
			if keyphrase.Abbreviates(short, name) {
				p.define(doc, short, name)
			}
		}
	}
	return name
}

// A model often marks only one half of "long form (SHORT)". The other half is read from the text, so that the
// abbreviation keeps the meaning that its own document gives it. This is how far to look, in bytes.
const maxLongForm, maxShortForm = 120, 16

// spelledOut returns the fewest words before a phrase in brackets that the phrase abbreviates.
func spelledOut(s string, at text.Span) (string, bool) {
	before, opened := strings.CutSuffix(s[max(0, at.Start-maxLongForm):at.Start], "(")
	if !opened || !strings.HasPrefix(s[at.End:], ")") || at.End-at.Start > maxShortForm {
		return "", false
	}
	words := strings.Fields(before[strings.LastIndexAny(before, ".,;:()")+1:])
	for first := range slices.Backward(words) {
		if long := tidy(strings.Join(words[first:], " ")); keyphrase.Abbreviates(at.In(s), long) {
			return long, true
		}
	}
	return "", false
}

// shortForms returns what might be a phrase's abbreviation: itself, what it holds in brackets or before them, and
// what follows it in brackets.
func shortForms(s string, at text.Span) []string {
	outer, inner, _ := strings.Cut(at.In(s), " (")
	forms := []string{outer, strings.TrimSuffix(inner, ")")}
	if next, opened := strings.CutPrefix(s[at.End:min(len(s), at.End+maxShortForm)], " ("); opened {
		if inner, _, closed := strings.Cut(next, ")"); closed {
			forms = append(forms, inner)
		}
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return form == "" || len(form) > maxShortForm })
	for i := range forms {
		forms[i] = tidy(forms[i])
	}
	return forms
}
