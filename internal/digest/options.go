package digest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salient/salient/internal/digest/thesaurus"
	"github.com/salient/salient/text"
)

// What Options mean by zero, and the most that they may say.
const (
	DefaultTerms    = 20_000
	MaxTerms        = 2_000_000
	DefaultMapTerms = 80
	MaxMapTerms     = 500
	DefaultFDR      = 0.05
)

// Options choose what is counted. The zero value suits most corpora.
type Options struct {
	// Terms is the most terms that are listed, and so bounds memory.
	Terms int `json:"terms"`
	// Threshold keeps the phrases and keywords that score less from choosing terms.
	Threshold float64 `json:"threshold"`
	// Never leaves out these terms, in any case, singular or plural.
	Never []string `json:"never"`
	// KeepGeneric also lists words such as "method" and "results", which say nothing about a field, and everyday
	// words such as "current" however seldom they are chosen.
	KeepGeneric bool `json:"keep_generic"`
	// AuthorKeywords lets the authors' own keywords choose terms too, and counts them apart.
	AuthorKeywords bool                `json:"author_keywords"`
	Thesaurus      thesaurus.Thesaurus `json:"thesaurus"`

	// KeepDuplicates lists the duplicates, and merges none.
	KeepDuplicates bool `json:"keep_duplicates"`
	// Having keeps only the papers that have a term from each of these lists.
	Having [][]string `json:"having"`

	// Pairs names the two types whose terms are paired. Empty means Task and Process, or else the commonest two.
	Pairs []string `json:"pairs"`
	// Period is how many years each period of a trend has. Zero pools the thin years.
	Period int `json:"period"`
	// FDR is the false discovery rate at which terms are called rising or falling.
	FDR      float64 `json:"fdr"`
	MapTerms int     `json:"map_terms"`
	// Offsets is the unit of the mentions' offsets.
	Offsets text.Unit `json:"offsets"`
}

// Validate reports the first option that is out of range.
func (o Options) Validate() error {
	switch {
	case o.Terms < 0 || o.Terms > MaxTerms:
		return fmt.Errorf("terms is %d; give a number between 1 and %d", o.Terms, MaxTerms)
	case o.MapTerms < 0 || o.MapTerms > MaxMapTerms:
		return fmt.Errorf("the map is to have %d terms; give a number between 1 and %d", o.MapTerms, MaxMapTerms)
	case !(o.Threshold >= 0 && o.Threshold <= 1): // also refuses NaN
		return fmt.Errorf("threshold is %v; give a number between 0 and 1", o.Threshold)
	case !(o.FDR >= 0 && o.FDR <= 1):
		return fmt.Errorf("the false discovery rate is %v; give a number above 0 and up to 1", o.FDR)
	case o.Period < 0 || o.Period > lastYear-firstYear:
		return fmt.Errorf("the period is %d; give its length in years, such as 5", o.Period)
	case len(o.Pairs) != 0 && len(o.Pairs) != 2:
		return fmt.Errorf("pairs needs two types, and has %d; give them as in disease,drug", len(o.Pairs))
	case slices.ContainsFunc(o.Having, func(terms []string) bool { return len(terms) == 0 }):
		return errors.New("having names no term; give one or more, with commas between")
	}
	return nil
}

func (o Options) withDefaults() Options {
	o.Terms = cmp.Or(o.Terms, DefaultTerms)
	o.MapTerms = cmp.Or(o.MapTerms, DefaultMapTerms)
	o.FDR = cmp.Or(o.FDR, DefaultFDR)
	return o
}
