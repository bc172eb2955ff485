// Package digesttest builds keyphrase results from marked-up sentences, for tests that must not depend on a model.
package digesttest

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

var (
	marked    = regexp.MustCompile(`\[([TPMK]|[a-z]+:)([\^=]?) ([^]]*)]`)
	types     = map[string]string{"T": text.Task, "P": text.Process, "M": text.Material}
	relations = map[string]string{"^": text.HyponymOf, "=": text.SynonymOf}
)

// Record returns the result that s spells out, with meta as its JSON object if that is not empty. In s,
// "[T ...]", "[P ...]" and "[M ...]" are a task, a process and a material, "[drug: ...]" is of the type drug, and
// "[K ...]" is a keyword. "[M^ ...]" is a hyponym, and "[M= ...]" a synonym, of the last phrase that is neither.
func Record(id, meta, s string) format.Record {
	rec := format.Record{Document: text.Document{ID: id}}
	if meta != "" {
		rec.Meta = json.RawMessage(meta)
	}
	done, general := 0, 0
	for _, at := range marked.FindAllStringSubmatchIndex(s, -1) {
		phrase := s[at[6]:at[7]]
		rec.Text += s[done:at[0]]
		span := text.Span{Start: len(rec.Text), End: len(rec.Text) + len(phrase)}
		rec.Text, done = rec.Text+phrase, at[1]
		code, i := s[at[2]:at[3]], len(rec.Phrases)
		if code == "K" {
			rec.Keywords = append(rec.Keywords, text.Keyword{Text: phrase, Score: 0.9, Spans: []text.Span{span}})
			continue
		}
		kind := cmp.Or(types[code], strings.TrimSuffix(code, ":"))
		rec.Phrases = append(rec.Phrases, text.Phrase{Span: span, Text: phrase, Type: kind, Score: 0.9})
		if at[4] == at[5] {
			general = i
		} else {
			relation := text.Relation{Type: relations[s[at[4]:at[5]]], From: i, To: general, Score: 0.9}
			rec.Relations = append(rec.Relations, relation)
		}
	}
	rec.Text += s[done:]
	return rec
}

// Records returns a [Record] for each sentence, numbered from 1.
func Records(sentences ...string) []format.Record {
	records := make([]format.Record, len(sentences))
	for i, s := range sentences {
		records[i] = Record(strconv.Itoa(i+1), "", s)
	}
	return records
}

// From returns the records as those of a file.
func From(file string, records ...format.Record) []format.Record {
	for i := range records {
		records[i].File = file
	}
	return records
}

// Placed numbers the records within their files.
func Placed(records []format.Record) []digest.Record {
	placed := make([]digest.Record, len(records))
	numbers := map[string]int{}
	for i, rec := range records {
		numbers[rec.File]++
		placed[i] = digest.Record{Record: rec, Number: numbers[rec.File]}
	}
	return placed
}

// Result is all that the last pass gives.
type Result struct {
	*digest.Digest
	Plan *digest.Plan
	Read []*digest.Paper
}

// Make digests the records.
func Make(t testing.TB, opts digest.Options, records []format.Record) Result {
	t.Helper()
	placed := Placed(records)
	corpus := func(yield func(digest.Record, error) bool) {
		for _, rec := range placed {
			if !yield(rec, nil) {
				return
			}
		}
	}
	var r Result
	var err error
	if r.Plan, err = digest.Prepare(corpus, opts); err != nil {
		t.Fatal(err)
	}
	r.Digest, err = r.Plan.Run(corpus, func(p *digest.Paper) error {
		r.Read = append(r.Read, p)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Term returns the term of a name, which must be listed.
func (r Result) Term(t testing.TB, name string) digest.Term {
	t.Helper()
	for _, term := range r.Terms {
		if term.Name == name {
			return term
		}
	}
	t.Fatalf("%q is not listed", name)
	return digest.Term{}
}
