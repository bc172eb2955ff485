package digest

import (
	"cmp"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Mention is one place where a term occurs.
type Mention struct {
	Term       string // as the digest names it; a term that is too rare to be listed, as its document does
	Type       string // likewise
	Source     Source
	Start, End int    // in the unit of Options.Offsets
	Text       string // the slice of the document
	Score      float64
}

// Mentions returns the mentions of a record in order of position. The plan must be that of the Detail pass.
func (p *Plan) Mentions(rec format.Record) []Mention {
	if rec.Err != nil {
		return nil
	}
	return p.mentions(p.read(rec))
}

func (p *Plan) mentions(doc *paper) []Mention {
	offsets := text.NewOffsets(doc.Text, p.Options.Offsets)
	var all []Mention
	for _, u := range doc.uses {
		e, listed := p.Entries[u.key]
		if !listed {
			e = Entry{Name: u.name, Type: u.kind}
		}
		for _, i := range u.mentions {
			at := doc.Phrases[i]
			all = append(all, Mention{Term: e.Name, Type: e.Type, Source: doc.source, Text: at.In(doc.Text), Score: at.Score,
				Start: offsets.FromBytes(at.Start), End: offsets.FromBytes(at.End)})
		}
	}
	slices.SortStableFunc(all, func(a, b Mention) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	return all
}
