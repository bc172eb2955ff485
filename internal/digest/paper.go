package digest

import (
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

// paper is a document whose phrases are grouped into the corpus's terms.
type paper struct {
	text.Document
	source    Source
	uses      []*use      // one for each term
	sentences []text.Span // found when the first example needs them
}

// use is what one document does with a term.
type use struct {
	key, name, kind string
	abbreviations   []string // that the document gives it, as written
	mentions        []int    // indexes into Phrases
}

// keys returns the term's key and those of its abbreviations.
func (u *use) keys() []string {
	keys := []string{u.key}
	for _, short := range u.abbreviations {
		keys = append(keys, keyphrase.Key(short))
	}
	return keys
}

// read groups a record's phrases. It merges them afresh, since the record's own summary may have been cut by --top.
func (p *Plan) read(rec format.Record) *paper {
	doc := &paper{Document: rec.Document, source: sourceOf(rec)}
	byKey := map[string]*use{}
	for _, term := range keyphrase.Merge(rec.Document) {
		u := doc.useOf(term)
		u.mentions = slices.DeleteFunc(u.mentions, func(i int) bool { return doc.Phrases[i].Score < p.Options.Threshold })
		if long, ok := p.Meanings[u.key]; ok {
			u.key = long
		}
		switch first := byKey[u.key]; {
		case u.key == "" || len(u.mentions) == 0 || p.Pass == Detail && p.omits(u.key):
		case first != nil:
			first.mentions = append(first.mentions, u.mentions...)
			first.abbreviations = distinctKeys(append(first.abbreviations, u.abbreviations...))
		default:
			byKey[u.key] = u
			doc.uses = append(doc.uses, u)
		}
	}
	return doc
}

func (p *paper) useOf(term text.Term) *use {
	u := &use{name: valid(term.Text), kind: valid(term.Type), mentions: term.Mentions}
	for _, i := range term.Mentions {
		if long, ok := spelledOut(p.Text, p.Phrases[i].Span); ok && keyphrase.Key(p.Phrases[i].Text) == keyphrase.Key(term.Text) {
			u.name = long
			break
		}
	}
	u.key = keyphrase.Key(u.name)
	for _, i := range term.Mentions {
		for _, short := range shortForms(p.Text, p.Phrases[i].Span) {
			if keyphrase.Abbreviates(short, u.name) && keyphrase.Key(short) != u.key {
				u.abbreviations = append(u.abbreviations, short)
			}
		}
	}
	u.abbreviations = distinctKeys(u.abbreviations)
	return u
}

// distinctKeys keeps the shortest spelling of each abbreviation, which is the singular.
func distinctKeys(forms []string) []string {
	slices.SortStableFunc(forms, func(a, b string) int { return len(a) - len(b) })
	seen := map[string]bool{}
	return slices.DeleteFunc(forms, func(form string) bool {
		key := keyphrase.Key(form)
		known := seen[key]
		seen[key] = true
		return known
	})
}

// forms returns the distinct spellings of a term in the document.
func (p *paper) forms(u *use) []string {
	forms := make([]string, len(u.mentions))
	for n, i := range u.mentions {
		forms[n] = tidy(p.Phrases[i].In(p.Text))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// best returns the mention that the model is surest of, and the earliest of equals.
func (p *paper) best(u *use) text.Phrase {
	best := p.Phrases[u.mentions[0]]
	for _, i := range u.mentions {
		if p.Phrases[i].Score > best.Score {
			best = p.Phrases[i]
		}
	}
	return best
}

// link joins two terms by their keys.
type link struct{ specific, general string }

// hyponyms yields each link between two terms once.
func (p *paper) hyponyms() iter.Seq[link] {
	keys := make([]string, len(p.Phrases))
	for _, u := range p.uses {
		for _, i := range u.mentions {
			keys[i] = u.key
		}
	}
	return func(yield func(link) bool) {
		seen := map[link]bool{}
		for _, r := range p.Relations {
			l := link{keys[r.From], keys[r.To]}
			doubtful := r.Score > 0 && r.Score < 0.5 // people's labels have no score
			if r.Type != text.HyponymOf || doubtful || l.specific == l.general || seen[l] {
				continue
			}
			if seen[l] = true; !yield(l) {
				return
			}
		}
	}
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
