package digest

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/salient/salient/internal/format"
)

// Digest is what a corpus is about. Terms have distinct names, by which hyponyms, pairs and mentions refer to them.
// Every count is a number of documents unless its name says otherwise, and every list is commonest first.
type Digest struct {
	Documents int `json:"documents"`
	Failed    int `json:"failed"` // records that have no result; not among Documents
	// MinDocuments is how many documents a term must be in to be listed.
	MinDocuments int       `json:"min_documents"`
	Years        []Year    `json:"years"` // in order
	Terms        []Term    `json:"terms"`
	Hyponyms     []Hyponym `json:"hyponyms"`
	Pairs        []Pair    `json:"pairs"`
}

// Year is a year and how many documents are from it.
type Year struct {
	Year      int `json:"year"`
	Documents int `json:"documents"`
}

// Term is a keyphrase with its variants and abbreviations merged across the corpus.
type Term struct {
	Name         string `json:"term"`
	Type         string `json:"type"` // the one that most documents give it
	Documents    int    `json:"documents"`
	Mentions     int    `json:"mentions"`
	Abbreviation string `json:"abbreviation,omitempty"`
	// Meanings marks an abbreviation that could not be merged, and holds what other documents define it as.
	Meanings []string    `json:"meanings,omitempty"`
	Variants []Count     `json:"variants"`
	Types    []TypeCount `json:"types"`
	Years    []Year      `json:"years"` // in order; only those in which it occurs
	// Trend is how surely its share of the documents rises (above 0) or falls, in standard errors. It is 0
	// for a term that is too rare to tell.
	Trend    float64   `json:"trend"`
	Examples []Example `json:"examples"`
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

// Pair is a task and a process that occur in the same documents.
type Pair struct {
	Task      string `json:"task"`
	Process   string `json:"process"`
	Documents int    `json:"documents"`
	// Lift is how many times as often they occur together as they would by chance.
	Lift float64 `json:"lift"`
}

// Digest returns the result, given the Detail pass's counts of the whole corpus.
func (p *Plan) Digest(c *Counts) *Digest {
	d := &Digest{Documents: c.Documents, Failed: c.Failed, MinDocuments: p.Floor, Years: inOrder(c.Years), Terms: []Term{}, Pairs: []Pair{}}
	steady := d.SteadyYears()
	for key, t := range c.Terms {
		if !p.reaches(c, key) {
			continue
		}
		e := p.Entries[key]
		d.Terms = append(d.Terms, Term{
			Name: e.Name, Type: e.Type, Abbreviation: e.Abbreviation, Meanings: e.Meanings,
			Documents: t.Documents, Mentions: t.Mentions, Variants: byCount[Count](t.Forms), Types: byCount[TypeCount](t.Types),
			Years: inOrder(t.Years), Trend: rounded(trend(t.Years, steady)), Examples: t.Examples,
		})
	}
	slices.SortFunc(d.Terms, func(a, b Term) int {
		return cmp.Or(cmp.Compare(b.Documents, a.Documents), cmp.Compare(b.Mentions, a.Mentions), cmp.Compare(a.Name, b.Name))
	})

	for task, processes := range c.Pairs {
		for process, n := range processes {
			if !p.reaches(c, task) || !p.reaches(c, process) {
				continue
			}
			expected := float64(c.Terms[task].Documents) * float64(c.Terms[process].Documents) / float64(c.Documents)
			d.Pairs = append(d.Pairs, Pair{Task: p.Entries[task].Name, Process: p.Entries[process].Name, Documents: n, Lift: rounded(float64(n) / expected)})
		}
	}
	slices.SortFunc(d.Pairs, func(a, b Pair) int {
		return cmp.Or(cmp.Compare(b.Documents, a.Documents), cmp.Compare(b.Lift, a.Lift), cmp.Compare(a.Task, b.Task), cmp.Compare(a.Process, b.Process))
	})
	d.Hyponyms = p.hyponyms(c)
	return d
}

// reaches reports whether a term is in enough documents after all. The census counts a document twice if it has a
// term and, without defining it, the term's abbreviation.
func (p *Plan) reaches(c *Counts, key string) bool { return c.Terms[key].Documents >= p.Floor }

// Types returns the types of the terms: the usual ones first, then any others in order.
func (d *Digest) Types() []string {
	present := map[string]bool{}
	for _, t := range d.Terms {
		present[t.Type] = true
	}
	var types []string
	for _, kind := range format.UsualTypes() {
		if present[kind] {
			types = append(types, kind)
			delete(present, kind)
		}
	}
	return append(types, slices.Sorted(maps.Keys(present))...)
}

// Top returns a digest of the n commonest terms of each type, with the hyponyms and pairs among them.
func (d *Digest) Top(n int) *Digest {
	var ranks Tally[string]
	kept := map[string]bool{}
	for _, t := range d.Terms {
		ranks.add(t.Type, 1)
		kept[t.Name] = ranks[t.Type] <= n
	}
	top := *d
	top.Terms = slices.DeleteFunc(slices.Clone(d.Terms), func(t Term) bool { return !kept[t.Name] })
	top.Hyponyms = slices.DeleteFunc(slices.Clone(d.Hyponyms), func(h Hyponym) bool { return !kept[h.Specific] || !kept[h.General] })
	top.Pairs = slices.DeleteFunc(slices.Clone(d.Pairs), func(p Pair) bool { return !kept[p.Task] || !kept[p.Process] })
	return &top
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

// rounded keeps two decimals, and never gives a negative zero.
func rounded(x float64) float64 { return float64(int64(math.Round(x*100))) / 100 }
