package digest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/salient/salient/internal/digest/termmap"
	"github.com/salient/salient/internal/digest/trend"
)

// Digest is what a corpus is about. Terms have distinct names, by which all else refers to them. Every count is a
// number of documents unless its name says otherwise, and every list of terms is commonest first.
type Digest struct {
	Documents int `json:"documents"`
	Failed    int `json:"failed"` // records that have no result; not among Documents
	// MinDocuments is how many documents must choose a term for it to be listed.
	MinDocuments int         `json:"min_documents"`
	Having       [][]string  `json:"having,omitempty"` // the terms that the documents were selected by
	Sources      []Source    `json:"sources"`
	Duplicates   []Duplicate `json:"duplicates"`

	Years   []Year         `json:"years"`   // in order
	Periods []trend.Period `json:"periods"` // that trends compare
	FDR     float64        `json:"fdr"`

	Terms     []Term      `json:"terms"`
	Hyponyms  []Hyponym   `json:"hyponyms"`
	Synonyms  []Synonym   `json:"synonyms"`
	PairTypes [2]string   `json:"pair_types"`
	Pairs     []Pair      `json:"pairs"`
	Map       termmap.Map `json:"map"`

	// Papers is for the report, and is nil past MaxListedPapers or MaxListedLinks. The tables have them all.
	Papers []Citation `json:"-"`
}

// Year is a year and how many documents are from it.
type Year struct {
	Year      int `json:"year"`
	Documents int `json:"documents"`
}

// Term is a phrase or keyword with its variants and abbreviations merged across the corpus.
type Term struct {
	Name      string `json:"term"`
	Type      string `json:"type"`      // the one that most documents give it
	Documents int    `json:"documents"` // in whose title or text it stands
	Mentions  int    `json:"mentions"`

	MarkedDocuments        int `json:"marked_documents"` // in which the model marked it as a phrase
	MarkedMentions         int `json:"marked_mentions"`
	KeywordDocuments       int `json:"keyword_documents"`
	AuthorKeywordDocuments int `json:"author_keyword_documents"`

	Abbreviation string `json:"abbreviation,omitempty"`
	// Meanings marks an abbreviation that could not be merged, and holds what other documents define it as.
	Meanings []string    `json:"meanings,omitempty"`
	Variants []Count     `json:"variants"`
	Types    []TypeCount `json:"types"`
	Years    []Year      `json:"years"` // in order; only those in which it occurs

	// Trend is how surely its share of the documents rises (above 0) or falls, in standard errors. Q is the least
	// false discovery rate at which that is a discovery. Both are nil for a term that cannot be tested.
	Trend     *float64 `json:"trend"`
	Q         *float64 `json:"q"`
	Direction string   `json:"direction,omitempty"`

	Examples []Example `json:"examples"`
	// The indexes in Digest.Papers of those that have it, and of those whose authors list it.
	Papers, AuthorPapers []int32 `json:"-"`
}

// In returns how many documents of a year have the term.
func (t Term) In(year int) int {
	if i, found := slices.BinarySearchFunc(t.Years, year, func(y Year, year int) int { return y.Year - year }); found {
		return t.Years[i].Documents
	}
	return 0
}

// Count is a spelling, and how many documents use it for a term.
type Count struct {
	Text      string `json:"text"`
	Documents int    `json:"documents"`
}

// TypeCount is the Count of a type.
type TypeCount struct {
	Text      string `json:"type"`
	Documents int    `json:"documents"`
}

// Digest returns the result, given the Detail pass's counts of the whole corpus.
func (p *Plan) Digest(c *Counts) *Digest {
	d := &Digest{
		Documents: c.Documents, MinDocuments: p.Floor, Having: p.Options.Having,
		Sources: p.Roster.sources(c), Duplicates: p.Roster.duplicates(),
		Years: inOrder(c.Years), FDR: p.Options.FDR,
		Terms: []Term{}, Hyponyms: p.hyponyms(c), Synonyms: p.synonyms(c), PairTypes: p.PairTypes, Pairs: p.pairs(c),
	}
	for _, source := range d.Sources {
		d.Failed += source.Failed
	}
	keys := slices.SortedFunc(maps.Keys(c.Terms), func(a, b string) int {
		s, t := c.Terms[a], c.Terms[b]
		return cmp.Or(t.Documents-s.Documents, t.Mentions-s.Mentions, cmp.Compare(p.Entries[a].Name, p.Entries[b].Name))
	})
	for _, key := range keys {
		d.Terms = append(d.Terms, newTerm(p.Entries[key], c.Terms[key]))
	}
	d.Periods = periodsOf(d.Years, p.Options.Period)
	d.findTrends()
	d.Map = p.fieldMap(c, d.Terms, keys)
	if p.ListsPapers {
		p.listPapers(d, c.Papers, keys)
	}
	return d
}

func newTerm(e Entry, t *TermCounts) Term {
	return Term{
		Name: e.Name, Type: e.Type, Abbreviation: e.Abbreviation, Meanings: e.Meanings,
		Documents: t.Documents, Mentions: t.Mentions, MarkedDocuments: t.Marked, MarkedMentions: t.MarkedMentions,
		KeywordDocuments: t.Keyword, AuthorKeywordDocuments: t.AuthorKeyword,
		Variants: byCount[Count](t.Forms), Types: byCount[TypeCount](t.Types), Years: inOrder(t.Years),
		Examples: append([]Example{}, t.Examples...),
	}
}

// listPapers gives the digest its papers, the latest first, and each term its own. The keys are those of d.Terms.
func (p *Plan) listPapers(d *Digest, listings []Listing, keys []string) {
	byNumber := map[int32]*Term{}
	for i, key := range keys {
		byNumber[int32(p.Entries[key].Number)] = &d.Terms[i]
	}
	listings = slices.SortedFunc(slices.Values(listings), func(a, b Listing) int {
		return cmp.Or(b.Year-a.Year, a.Input-b.Input, cmp.Compare(a.Source, b.Source),
			a.Record-b.Record, cmp.Compare(a.ID, b.ID))
	})
	d.Papers = make([]Citation, len(listings))
	for i, listing := range listings {
		d.Papers[i] = listing.Citation
		for _, number := range listing.Terms {
			byNumber[number].Papers = append(byNumber[number].Papers, int32(i))
		}
		for _, number := range listing.AuthorKeywords {
			byNumber[number].AuthorPapers = append(byNumber[number].AuthorPapers, int32(i))
		}
	}
}

func byCount[C Count | TypeCount](t Tally[string]) []C {
	counts := make([]C, 0, len(t))
	for _, key := range t.ranked() {
		counts = append(counts, C(Count{Text: key, Documents: t[key]}))
	}
	return counts
}

func inOrder(t Tally[int]) []Year {
	years := make([]Year, 0, len(t))
	for _, year := range slices.Sorted(maps.Keys(t)) {
		years = append(years, Year{Year: year, Documents: t[year]})
	}
	return years
}
