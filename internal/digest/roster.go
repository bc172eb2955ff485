package digest

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/digest/duplicate"
)

// Roster says which records stand for one paper, and what each paper is called.
type Roster struct {
	Folder string `json:"folder,omitempty"` // that all the files are in
	// SharedIDs holds the ids that several papers have, and also those that several have within one file.
	SharedIDs map[Hash]bool `json:"shared_ids,omitempty"`
	Pairs     []RecordPair  `json:"pairs,omitempty"`
	Twins     map[Hash]Twin `json:"twins,omitempty"` // the records of those pairs
}

// RecordPair is a duplicate.Pair of records that are named by their hashes.
type RecordPair struct {
	First  Hash   `json:"first"`
	Second Hash   `json:"second"`
	Merged bool   `json:"merged,omitempty"`
	Reason string `json:"reason"`
}

// Twin is a record that is or may be the same paper as another.
type Twin struct {
	Dropped bool   `json:"dropped,omitempty"`
	Absorbs []Hash `json:"absorbs,omitempty"` // the records that are merged into it
	// Description is filled in by the pass after Identify, so that only these records' titles are ever held.
	Description Description `json:"description"`
}

func newRoster(c *Counts, keepDuplicates bool) Roster {
	files := c.files()
	type placed struct {
		file     string
		id, self Hash
	}
	var records []placed
	var keys []duplicate.Key
	for _, file := range files {
		identities := slices.SortedFunc(slices.Values(c.Inputs[file].Identities), func(a, b Identity) int {
			return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.ID, b.ID))
		})
		for _, identity := range identities {
			records = append(records, placed{file, identity.ID, identity.ID.at(file, identity.Number)})
			keys = append(keys, identity.Key)
		}
	}

	r := Roster{Folder: commonFolder(files), SharedIDs: map[Hash]bool{}, Twins: map[Hash]Twin{}}
	sameAsKept := map[int]bool{} // a PMID that two databases give one paper needs no telling apart
	for _, found := range duplicate.Find(keys) {
		first, second := records[found.First], records[found.Second]
		if first.self == second.self { // dropping one would drop both
			continue
		}
		pair := RecordPair{First: first.self, Second: second.self, Reason: found.Reason}
		pair.Merged = found.Merged && !keepDuplicates
		r.add(pair)
		if pair.Merged && first.id == second.id {
			sameAsKept[found.Second] = true
		}
	}
	seen := map[Hash]bool{}
	for i, rec := range records {
		if sameAsKept[i] {
			continue
		}
		for _, id := range []Hash{rec.id, rec.id.in(rec.file)} {
			if seen[id] {
				r.SharedIDs[id] = true
			}
			seen[id] = true
		}
	}
	return r
}

func (r *Roster) add(pair RecordPair) {
	first, second := r.Twins[pair.First], r.Twins[pair.Second]
	if pair.Merged {
		first.Absorbs = append(first.Absorbs, pair.Second)
		second.Dropped = true
	}
	r.Twins[pair.First], r.Twins[pair.Second] = first, second
	r.Pairs = append(r.Pairs, pair)
}

// commonFolder returns the longest folder that all the files are in, with its last slash.
func commonFolder(files []string) string {
	if len(files) == 0 {
		return ""
	}
	folder := filepath.ToSlash(files[0])
	for _, file := range files {
		shared := 0
		for shared < min(len(folder), len(file)) && folder[shared] == filepath.ToSlash(file)[shared] {
			shared++
		}
		folder = folder[:strings.LastIndex(folder[:shared], "/")+1]
	}
	return folder
}

func (r Roster) source(file string) string {
	return strings.TrimPrefix(filepath.ToSlash(validUTF8(file)), r.Folder)
}

func (r Roster) drops(rec Record) bool { return len(r.Twins) > 0 && r.Twins[rec.hash()].Dropped }

func (r Roster) noteTwin(c *Counts, rec Record) {
	if _, isTwin := r.Twins[rec.hash()]; isTwin {
		c.noteTwin(rec.hash(), r.describeAlone(rec))
	}
}

func (r Roster) withTwins(descriptions map[Hash]Description) Roster {
	r.Twins = maps.Clone(r.Twins)
	for hash, description := range descriptions {
		twin := r.Twins[hash]
		twin.Description = description
		r.Twins[hash] = twin
	}
	return r
}

func (r Roster) describeAlone(rec Record) Description {
	d, id := describe(rec), hashOf(rec.ID)
	d.ID, d.Source = validUTF8(rec.ID), r.source(rec.File)
	d.Record = rec.Number
	if r.SharedIDs[id] && d.Source != "" {
		d.ID = d.Source + ":" + d.ID
	}
	if r.SharedIDs[id.in(rec.File)] {
		d.ID += "#" + strconv.Itoa(rec.Number)
	}
	return d
}

// describe takes what a record lacks from those that are merged into it. It also returns the other sources of these.
func (r Roster) describe(rec Record) (d Description, alsoIn []string) {
	d = r.describeAlone(rec)
	for _, hash := range r.Twins[rec.hash()].Absorbs {
		other := r.Twins[hash].Description
		d.Title = cmp.Or(d.Title, other.Title)
		d.DOI = cmp.Or(d.DOI, other.DOI)
		d.URL = cmp.Or(d.URL, other.URL)
		d.Year = cmp.Or(d.Year, other.Year)
		if len(d.Keywords) == 0 {
			d.Keywords = other.Keywords
		}
		if other.Source != d.Source {
			alsoIn = append(alsoIn, other.Source)
		}
	}
	return d, slices.Compact(alsoIn)
}
