// Package duplicate finds the records that stand for one paper, as when two databases have exported it.
//
// Records are merged if they have the same DOI, or the same title and year and no two DOIs. A wrong merge loses a
// paper, so what is less sure than that stays apart, and is reported as doubtful.
package duplicate

import (
	"cmp"
	"slices"
)

// Pair is two records, by their indexes, that are or may be one paper.
type Pair struct {
	First, Second int
	Merged        bool // Second is dropped, and First stands for both
	Reason        string
}

// boilerplate is the most records that may share a text before it is taken for the likes of "No abstract available".
const boilerplate = 4

// Find returns a pair for each record that is merged into another, and then the doubtful pairs. Of the records of one
// paper it keeps the one with the longest text, and of equals the first.
func Find(keys []Key) []Pair {
	f := finder{keys: keys, paper: make([]int, len(keys)), doubted: map[[2]int]bool{}}
	for i := range f.paper {
		f.paper[i] = i
	}
	f.joinByDOI()
	f.joinByTitle()
	f.keepLongest()
	f.doubtAll()
	return f.pairs
}

type finder struct {
	keys    []Key
	paper   []int // for each record, the index of the one that stands for its paper
	pairs   []Pair
	doubted map[[2]int]bool
}

// groups returns the sets of two or more records that have the same value, which must not be the zero value.
func groups[V comparable](keys []Key, value func(Key) V) [][]int {
	var missing V
	first := map[V]int{}
	others := map[int][]int{}
	for i, key := range keys {
		v := value(key)
		if v == missing {
			continue
		}
		if leader, seen := first[v]; seen {
			others[leader] = append(others[leader], i)
		} else {
			first[v] = i
		}
	}
	var found [][]int
	for i := range keys {
		if len(others[i]) > 0 {
			found = append(found, append([]int{i}, others[i]...))
		}
	}
	return found
}

func (f *finder) joinByDOI() {
	doi := func(k Key) Key {
		if k.DOI == 0 {
			return Key{}
		}
		return Key{DOI: k.DOI, Notice: k.Notice}
	}
	for _, group := range groups(f.keys, doi) {
		for _, i := range group {
			f.paper[i] = group[0]
		}
	}
}

// titleAndYear is what two records without a common DOI must share. Where that says little, so must their texts.
func titleAndYear(k Key) Key {
	weak := k.Vague || k.Notice || k.Year == 0
	switch {
	case k.Title == 0 || weak && k.Opening == 0:
		return Key{}
	case weak:
		return Key{Title: k.Title, Year: k.Year, Notice: k.Notice, Opening: k.Opening}
	}
	return Key{Title: k.Title, Year: k.Year}
}

// joinByTitle joins the records without a DOI to each other, and to the paper with a DOI if there is only one.
func (f *finder) joinByTitle() {
	for _, group := range groups(f.keys, titleAndYear) {
		var withDOI, without []int
		for _, i := range group {
			if f.keys[i].DOI == 0 {
				without = append(without, i)
			} else {
				withDOI = append(withDOI, f.paper[i])
			}
		}
		withDOI = slices.Compact(withDOI)
		for _, i := range without {
			if len(withDOI) == 1 {
				f.paper[i] = withDOI[0]
			} else {
				f.paper[i] = without[0]
			}
		}
	}
}

func (f *finder) keepLongest() {
	longest := map[int]int{}
	for i, paper := range f.paper {
		if best, seen := longest[paper]; !seen || f.keys[i].Length > f.keys[best].Length {
			longest[paper] = i
		}
	}
	for i, paper := range f.paper {
		kept := longest[paper]
		f.paper[i] = kept
		if kept != i {
			reason := whyMerged(f.keys[kept], f.keys[i])
			f.pairs = append(f.pairs, Pair{First: kept, Second: i, Merged: true, Reason: reason})
		}
	}
}

func whyMerged(a, b Key) string {
	switch {
	case (a.DOI == 0 || a.DOI != b.DOI) && b.Year == 0:
		return "same title and text"
	case a.DOI == 0 || a.DOI != b.DOI:
		return "same title and year"
	case a.Title != b.Title && a.Title != 0 && b.Title != 0:
		return "same DOI, different titles"
	}
	return "same DOI"
}

func (f *finder) doubtAll() {
	for _, group := range groups(f.keys, func(k Key) uint64 { return k.DOI }) {
		f.doubt(group, func(Key, Key) string { return "same DOI, but one is a correction" })
	}
	for _, group := range groups(f.keys, func(k Key) uint64 { return k.Title }) {
		f.doubt(group, whyTitleIsDoubtful)
	}
	for _, group := range groups(f.keys, longOpening) {
		if len(group) <= boilerplate {
			f.doubt(group, func(Key, Key) string { return "same abstract" })
		}
	}
}

func longOpening(k Key) uint64 {
	if k.Length < openingLetters {
		return 0
	}
	return k.Opening
}

// doubt pairs each record of a group with the one before it in time, so that a thousand editorials make a thousand
// pairs and not half a million. An empty reason means that there is no doubt.
func (f *finder) doubt(group []int, why func(a, b Key) string) {
	slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(f.keys[a].Year, f.keys[b].Year) })
	for n := 1; n < len(group); n++ {
		first, second := f.paper[group[n-1]], f.paper[group[n]]
		papers := [2]int{min(first, second), max(first, second)}
		reason := why(f.keys[group[n-1]], f.keys[group[n]])
		if first != second && reason != "" && !f.doubted[papers] {
			f.doubted[papers] = true
			f.pairs = append(f.pairs, Pair{First: first, Second: second, Reason: reason})
		}
	}
}

func whyTitleIsDoubtful(earlier, later Key) string {
	switch {
	case earlier.Vague && earlier.Year != 0 && later.Year-earlier.Year > 1:
		return ""
	case earlier.Notice != later.Notice:
		return "same title, but one is a correction"
	case earlier.DOI != 0 && later.DOI != 0:
		return "same title, different DOIs"
	case earlier.Year == 0:
		return "same title, year unknown"
	case earlier.Year != later.Year:
		return "same title, different years"
	case earlier.Vague:
		return "same short title"
	}
	return "same title as another paper"
}
