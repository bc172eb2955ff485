package digest_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/format"
)

func twoDatabases() []format.Record {
	const title = `"title":"Ants come back after fire in pine forest"`
	return slices.Concat(
		digesttest.From("search/scopus.csv",
			digesttest.Record("1", `{`+title+`,"year":2020}`, "We trapped [M ants]. All rights reserved."),
			digesttest.Record("2", `{"title":"Bogs","year":2021}`, "Bogs are wet."),
			format.Record{Err: errors.New("bad")}),
		digesttest.From("search/wos.txt",
			digesttest.Record("1", `{"title":"Bogs","year":2021}`, "No [M ants] here."),
			digesttest.Record("W2", `{`+title+`,"year":2020,"doi":"10.1000/ants"}`, "We trapped [M ants]."),
			digesttest.Record("W3", `{`+title+`,"year":2020,"Document Type":"Erratum"}`, "")))
}

func TestAPaperCountsOnce(t *testing.T) {
	d := digesttest.Make(t, digest.Options{}, twoDatabases())
	equal(t, "sources", d.Sources, []digest.Source{
		{Name: "scopus.csv", Records: 3, Failed: 1, Documents: 2},
		{Name: "wos.txt", Records: 3, Duplicates: 1, Documents: 2},
	})
	var pairs []string
	for _, pair := range d.Duplicates {
		pairs = append(pairs, fmt.Sprint(pair.Merged, " ", pair.Paper.ID, " ", pair.Other.ID, ": ", pair.Reason))
	}
	equal(t, "duplicates", pairs, []string{
		"true scopus.csv:1 W2: same title and year",
		"false scopus.csv:1 W3: same title, but one is a correction",
		"false 2 wos.txt:1: same short title",
	})
	equal(t, "the DOI of its duplicate", d.Read[0].Citation.DOI, "10.1000/ants")
	equal(t, "also in", d.Read[0].AlsoIn, []string{"wos.txt"})
	equal(t, "papers with ants", d.Term(t, "ants").Documents, 3)
}

func TestKeptDuplicatesAreStillListed(t *testing.T) {
	d := digesttest.Make(t, digest.Options{KeepDuplicates: true}, twoDatabases())
	equal(t, "documents and pairs", []int{d.Documents, len(d.Duplicates)}, []int{5, 3})
	equal(t, "merged", d.Duplicates[0].Merged, false)
}

func TestEveryPaperHasAnIDOfItsOwn(t *testing.T) {
	one := func(id, meta string) format.Record { return digesttest.Record(id, meta, "") }
	const shared = `{"doi":"10.1000/1"}`
	d := digesttest.Make(t, digest.Options{}, slices.Concat(
		digesttest.From("x/a.jsonl", one("1", ""), one("2", ""), one("2", ""), one("3", ""), one("99", shared)),
		digesttest.From("y/a.jsonl", one("1", ""), one("99", shared))))
	var ids []string
	for _, p := range d.Read {
		ids = append(ids, p.Citation.ID)
	}
	equal(t, "ids", ids, []string{"x/a.jsonl:1", "x/a.jsonl:2#2", "x/a.jsonl:2#3", "3", "99", "y/a.jsonl:1"})
}

func TestPapersAreListedUpToALimit(t *testing.T) {
	for n, want := range map[int]int{digest.MaxListedPapers: digest.MaxListedPapers, digest.MaxListedPapers + 1: 0} {
		d := digesttest.Make(t, digest.Options{}, digesttest.Records(repeat("", n)...))
		equal(t, "papers", len(d.Papers), want)
	}
}
