package digest

import "github.com/salient/salient/internal/digest/lexicon"

// Pass is one reading of the corpus.
type Pass int

// The passes. The package's overview says what each is for.
const (
	Identify Pass = iota
	Sketch
	Census
	Rank
	Detail
)

func (p Pass) String() string {
	return [...]string{"Identify", "Sketch", "Census", "Rank", "Detail"}[p]
}

// Passes returns those that a digest takes, in order. To tell which papers have a term, it takes a census of the whole
// corpus first, and then one of those papers.
func (o Options) Passes() []Pass {
	if len(o.Having) > 0 {
		return []Pass{Identify, Sketch, Census, Sketch, Census, Rank, Detail}
	}
	return []Pass{Identify, Sketch, Census, Rank, Detail}
}

// Plan says what a pass counts, from what the passes before it found. It survives encoding/json, and is safe for
// concurrent use.
type Plan struct {
	Options Options `json:"options"`
	Pass    Pass    `json:"pass"`

	Roster    Roster     `json:"roster"`
	Selection *Selection `json:"selection,omitempty"`
	Documents int        `json:"documents"` // that the pass before counted

	Floor int   `json:"floor"`           // the fewest documents that must choose a term
	Sieve Sieve `json:"sieve,omitempty"` // Census

	// From Rank on.
	Omit     map[string]bool       `json:"omit,omitempty"`     // the keys of the terms that the user leaves out
	Meanings map[string]Definition `json:"meanings,omitempty"` // of abbreviations, where a paper gives none
	Entries  map[string]Entry      `json:"entries,omitempty"`  // the terms to count, by key
	Lexicon  lexicon.Lexicon       `json:"lexicon"`            // of the entries, and of all that counts for them
	Types    []string              `json:"types,omitempty"`    // that the papers' terms have, in the order of a report

	// Detail.
	PairTypes   [2]string `json:"pair_types"`
	ListsPapers bool      `json:"lists_papers"`
}

// NewPlan returns the plan of the first pass. The options must be valid.
func NewPlan(opts Options) *Plan { return &Plan{Options: opts.withDefaults()} }

// Next returns the plan of the following pass, given this pass's counts of the whole corpus. After Detail there
// is none: call Digest.
func (p *Plan) Next(c *Counts) *Plan {
	next := *p
	next.Pass++
	next.Documents = c.Documents
	switch p.Pass {
	case Identify:
		next.Roster = newRoster(c, p.Options.KeepDuplicates)
	case Sketch:
		next.Roster = p.Roster.withTwins(c.Twins)
		next.Sieve, next.Floor = newSieve(c.Cells, p.Options.Terms)
	case Census:
		next.Sieve = nil
		if len(p.Options.Having) > 0 && p.Selection == nil {
			next.Pass, next.Selection = Sketch, newSelection(c, p.Options)
		} else {
			next.chooseTerms(c)
		}
	case Rank:
		next.rankTerms(c)
	default:
		panic("digest: Detail is the last pass")
	}
	return &next
}

// Count adds a record to c. It returns the record's paper, or nil if this pass makes none of it.
func (p *Plan) Count(c *Counts, rec Record) *Paper {
	input := c.input(rec.File, rec.Input)
	input.Records++
	switch {
	case rec.Err != nil:
		input.Failed++
		return nil
	case p.Pass == Identify:
		input.Identities = append(input.Identities, identify(rec))
		return nil
	case p.Pass == Sketch:
		p.Roster.noteTwin(c, rec)
	}
	switch {
	case p.Roster.drops(rec):
		input.Duplicates++
		return nil
	case !p.Selection.keeps(rec):
		input.Excluded++
		return nil
	}
	c.Documents++
	doc := p.read(rec)
	switch p.Pass {
	case Sketch:
		p.sketch(c, doc)
	case Census:
		p.census(c, doc)
	case Rank:
		p.rank(c, doc)
	case Detail:
		p.detail(c, doc)
	}
	return doc
}

// Paper returns what the last pass makes of a record, or nil if it is bad, merged into another, or not selected.
func (p *Plan) Paper(rec Record) *Paper {
	if rec.Err != nil || p.Roster.drops(rec) || !p.Selection.keeps(rec) {
		return nil
	}
	return p.read(rec)
}
