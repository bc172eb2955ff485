package digest

import (
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

// Keyword is the type of a term that was chosen as a keyword, and never as a phrase.
const Keyword = "Keyword"

// Paper is a record whose phrases, keywords and words are grouped into the corpus's terms.
type Paper struct {
	format.Record
	Citation Citation
	AlsoIn   []string // the other sources that have it

	plan        *Plan
	input       int
	definitions map[string]Definition // by the abbreviation's key
	uses        []*use                // one for each term
	byKey       map[string]*use
	keywords    []*use      // the model's, best first
	authors     []*use      // the authors' keywords, if they are counted
	sentences   []text.Span // found when the first example needs them
}

// use is what one paper does with a term.
type use struct {
	key, name string
	kind      string // that the paper's phrases give it
	phrases   []int  // the indexes of those that mark it
	mentions  []mention
}

func (u *use) marked() bool { return len(u.phrases) > 0 }

// mention is a place at which a term stands.
type mention struct {
	text.Span
	inTitle bool
	marked  bool
	score   float64 // if it is marked
}

// read groups a record's marks, and once the terms are settled it also looks for them in the title and the text.
func (p *Plan) read(rec Record) *Paper {
	about, alsoIn := p.Roster.describe(rec)
	doc := &Paper{
		Record: rec.Record, Citation: about.Citation, AlsoIn: alsoIn,
		plan: p, input: rec.Input, definitions: map[string]Definition{}, byKey: map[string]*use{},
	}
	doc.Title = about.Title

	// The phrases are merged afresh, since the record's own summary may have been cut by --top.
	definitions := keyphrase.Definitions(doc.Text)
	terms := keyphrase.Merge(rec.Document, definitions)
	for i, term := range terms {
		terms[i].Text = p.nameOf(doc, term)
	}
	for _, d := range slices.Concat(definitions, keyphrase.Definitions(doc.Title)) {
		p.define(doc, d.Short, d.Long)
	}
	for _, term := range terms {
		p.addPhrases(doc, term)
	}
	for _, keyword := range rec.Keywords {
		if keyword.Score >= p.Options.Threshold {
			doc.keywords = appendNew(doc.keywords, p.useOf(doc, keyword.Text))
		}
	}
	if p.Options.AuthorKeywords {
		for _, keyword := range about.Keywords {
			doc.authors = appendNew(doc.authors, p.useOf(doc, keyword))
		}
	}
	if p.Pass >= Rank {
		p.search(doc)
	}
	return doc
}

func appendNew(uses []*use, u *use) []*use {
	if u == nil || slices.Contains(uses, u) {
		return uses
	}
	return append(uses, u)
}

func (p *Plan) addPhrases(doc *Paper, term text.Term) {
	sure := slices.DeleteFunc(term.Mentions, func(i int) bool { return doc.Phrases[i].Score < p.Options.Threshold })
	if len(sure) == 0 {
		return
	}
	u := p.useOf(doc, term.Text)
	if u == nil {
		return
	}
	if !u.marked() {
		u.kind = validUTF8(term.Type)
	}
	u.phrases = append(u.phrases, sure...)
	for _, i := range sure {
		phrase := doc.Phrases[i]
		u.mentions = append(u.mentions, mention{Span: phrase.Span, marked: true, score: phrase.Score})
	}
}

// useOf returns the paper's use of a term that it chooses, or nil if the term is left out.
func (p *Plan) useOf(doc *Paper, name string) *use {
	name = tidy(name)
	own := keyphrase.Key(name)
	key := p.keyOf(doc, name, own)
	omitted := p.Pass >= Rank && !p.lists(key) && p.omits(key)
	if key == "" || omitted {
		return nil
	}
	if d, ok := doc.definitions[own]; ok && d.Term == key {
		name = d.Long
	}
	return doc.use(key, name)
}

func (p *Paper) use(key, name string) *use {
	if p.byKey[key] == nil {
		p.byKey[key] = &use{key: key, name: name, kind: Keyword}
		p.uses = append(p.uses, p.byKey[key])
	}
	return p.byKey[key]
}

// keyOf returns the key of the term that a spelling counts for, or "" if the thesaurus drops it. What the paper itself
// says of an abbreviation comes first, then what the user says, and then what the other papers do.
func (p *Plan) keyOf(doc *Paper, spelling, key string) string {
	if d, ok := doc.definitions[key]; ok && d.isSpeltAs(spelling) {
		return d.Term
	}
	if term, ok := p.Options.Thesaurus.Lookup(spelling, key); ok {
		return term
	}
	if d, ok := p.Meanings[key]; ok && d.isSpeltAs(spelling) {
		return d.Term
	}
	return key
}

// passage returns the text that a mention's offsets are in.
func (p *Paper) passage(m mention) string {
	if m.inTitle {
		return p.Title
	}
	return p.Text
}

// forms returns the distinct spellings of a term in the paper.
func (p *Paper) forms(u *use) []string {
	forms := make([]string, len(u.mentions))
	for i, m := range u.mentions {
		forms[i] = tidy(m.In(p.passage(m)))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}
