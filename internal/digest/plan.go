package digest

import (
	"fmt"
	"iter"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/text"
)

// How many terms a digest lists, unless Options say otherwise, and the most that they may say.
const (
	DefaultTerms = 20_000
	MaxTerms     = 2_000_000
)

// Options choose what is counted. The zero value suits most corpora.
type Options struct {
	// Terms is the most terms that are listed, and so bounds memory. Zero means DefaultTerms.
	Terms int `json:"terms"`
	// Threshold leaves out phrases that score less.
	Threshold float64 `json:"threshold"`
	// Never leaves out these terms, in any case, singular or plural.
	Never []string `json:"never"`
	// KeepGeneric also lists words such as "method" and "results", which say nothing about a field.
	KeepGeneric bool `json:"keep_generic"`
	// Offsets is the unit of the mentions' offsets.
	Offsets text.Unit `json:"offsets"`
}

// Validate reports the first option that is out of range.
func (o Options) Validate() error {
	if o.Terms < 0 || o.Terms > MaxTerms {
		return fmt.Errorf("terms is %d; give a number between 1 and %d", o.Terms, MaxTerms)
	}
	if !(o.Threshold >= 0 && o.Threshold <= 1) { // also refuses NaN
		return fmt.Errorf("threshold is %v; give a number between 0 and 1", o.Threshold)
	}
	return nil
}

// Pass is one reading of the corpus.
type Pass int

// The passes, in order. The package's overview says what each is for.
const (
	Sketch Pass = iota
	Census
	Detail
)

func (p Pass) String() string { return [...]string{"Sketch", "Census", "Detail"}[p] }

// Plan says what a pass counts, from what the passes before it found. It survives encoding/json, and is safe for
// concurrent use.
type Plan struct {
	Options Options `json:"options"`
	Pass    Pass    `json:"pass"`

	Omit     map[string]bool   `json:"omit,omitempty"`     // the keys of the terms that the user leaves out
	Floor    int               `json:"floor"`              // the fewest documents that a term must be in
	Sieve    Sieve             `json:"sieve,omitempty"`    // Census
	Meanings map[string]string `json:"meanings,omitempty"` // Detail: the key that an undefined abbreviation counts for
	Entries  map[string]Entry  `json:"entries,omitempty"`  // Detail: the terms to count, by key
}

// NewPlan returns the plan of the first pass. The options must be valid.
func NewPlan(opts Options) *Plan {
	if opts.Terms == 0 {
		opts.Terms = DefaultTerms
	}
	return &Plan{Options: opts, Omit: omitted(opts.Never)}
}

// Next returns the plan of the following pass, given this pass's counts of the whole corpus. After Detail there
// is none: call Digest.
func (p *Plan) Next(c *Counts) *Plan {
	next := *p
	next.Pass++
	switch p.Pass {
	case Sketch:
		next.Sieve, next.Floor = newSieve(c.Cells, p.Options.Terms)
	case Census:
		next.settle(c)
	default:
		panic("digest: Detail is the last pass")
	}
	return &next
}

// Count adds a record of keyphrase results to c. A bad record is counted as failed.
func (p *Plan) Count(c *Counts, rec format.Record) { p.count(c, rec) }

// count also returns the record as it was read, or nil if it is bad.
func (p *Plan) count(c *Counts, rec format.Record) *paper {
	if rec.Err != nil {
		c.Failed++
		return nil
	}
	doc := p.read(rec)
	c.Documents++
	if doc.source.Year != 0 {
		c.Years.add(doc.source.Year, 1)
	}
	switch p.Pass {
	case Sketch:
		p.sketch(c, doc)
	case Census:
		p.census(c, doc)
	case Detail:
		p.detail(c, doc)
	}
	return doc
}

func (p *Plan) sketch(c *Counts, doc *paper) {
	for _, u := range doc.uses {
		for _, key := range u.keys() {
			for _, cell := range cellsOf(key, p.Options.Terms*cellsPerTerm) {
				c.Cells.add(cell, 1)
			}
		}
	}
}

func (p *Plan) census(c *Counts, doc *paper) {
	for _, u := range doc.uses {
		if !slices.ContainsFunc(u.keys(), p.Sieve.passes) {
			continue
		}
		t := c.term(u.key)
		t.Documents++
		t.Forms.add(u.name, 1)
		t.Types.add(u.kind, 1)
		for _, short := range u.abbreviations {
			t.Abbreviations.add(short, 1)
			c.Definitions.add(keyphrase.Key(short), u.key, 1)
		}
	}
}

func (p *Plan) detail(c *Counts, doc *paper) {
	paired := map[string][]string{} // keys by type
	for _, u := range doc.uses {
		entry, listed := p.Entries[u.key]
		if !listed {
			continue
		}
		if entry.Paired {
			paired[entry.Type] = append(paired[entry.Type], u.key)
		}
		t := c.term(u.key)
		t.Documents++
		t.Mentions += len(u.mentions)
		t.Types.add(u.kind, 1)
		if doc.source.Year != 0 {
			t.Years.add(doc.source.Year, 1)
		}
		for _, form := range doc.forms(u) {
			t.Forms.add(form, 1)
		}
		if best := doc.best(u); t.wants(best.Score) {
			t.offer(doc.example(best))
		}
	}
	for link := range doc.hyponyms() {
		if p.lists(link.specific) && p.lists(link.general) {
			c.Hyponyms.add(link.specific, link.general, 1)
		}
	}
	for _, task := range paired[text.Task] {
		for _, process := range paired[text.Process] {
			c.Pairs.add(task, process, 1)
		}
	}
}

func (p *Plan) lists(key string) bool {
	_, ok := p.Entries[key]
	return ok
}

// Make digests a corpus on this machine. It calls corpus once for each pass, and must get the same records each
// time; the sequence's first error ends the work. Unless mention is nil, it gets every mention during the last pass.
func Make(corpus func(Pass) iter.Seq2[format.Record, error], opts Options, mention func(Mention) error) (*Digest, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	plan, before := NewPlan(opts), 0
	for {
		var counts Counts
		for rec, err := range corpus(plan.Pass) {
			if err != nil {
				return nil, err
			}
			doc := plan.count(&counts, rec)
			if doc == nil || plan.Pass != Detail || mention == nil {
				continue
			}
			for _, m := range plan.mentions(doc) {
				if err := mention(m); err != nil {
					return nil, err
				}
			}
		}
		switch {
		case plan.Pass != Sketch && counts.Documents != before:
			return nil, fmt.Errorf("the results changed while they were being read, from %d documents to %d; wait until they are complete", before, counts.Documents)
		case plan.Pass == Detail:
			return plan.Digest(&counts), nil
		}
		plan, before = plan.Next(&counts), counts.Documents
	}
}
