package digest

import (
	"slices"

	"github.com/salient/salient/internal/digest/lexicon"
	"github.com/salient/salient/internal/keyphrase"
)

// Selection keeps the papers that have the terms of Options.Having. A nil one keeps all.
type Selection struct {
	// Plan looks for those terms alone, as a digest of the whole corpus would.
	Plan *Plan      `json:"plan"`
	Keys [][]string `json:"keys"`
}

func newSelection(census *Counts, opts Options) *Selection {
	p := &Plan{
		Options:  Options{Thesaurus: opts.Thesaurus, Threshold: opts.Threshold, KeepGeneric: true},
		Pass:     Rank,
		Meanings: meanings(census),
		Entries:  map[string]Entry{},
	}
	s := &Selection{Plan: p}
	var spellings []string
	for _, terms := range opts.Having {
		var keys []string
		for _, term := range terms {
			term = tidy(term)
			key := p.keyOf(&Paper{}, term, keyphrase.Key(term))
			keys = append(keys, key)
			spellings = append(spellings, term)
			p.Entries[key] = newEntry(census, key, term)
		}
		s.Keys = append(s.Keys, keys)
	}
	p.Lexicon = lexicon.New(append(p.spellings(), spellings...))
	return s
}

// keeps also keeps a paper that defines a chosen abbreviation, since a paper that screening misses is lost for good.
func (s *Selection) keeps(rec Record) bool {
	if s == nil {
		return true
	}
	doc := s.Plan.read(rec)
	has := func(key string) bool {
		_, defines := doc.definitions[key]
		return defines || doc.byKey[key] != nil && len(doc.byKey[key].mentions) > 0
	}
	return !slices.ContainsFunc(s.Keys, func(keys []string) bool { return !slices.ContainsFunc(keys, has) })
}
