// Package digesttest builds keyphrase results from marked-up sentences, for tests that must not depend on a model.
package digesttest

import (
	"encoding/json"
	"iter"
	"regexp"
	"strconv"
	"testing"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

var (
	marked = regexp.MustCompile(`\[([TPM])(\^?) ([^]]*)]`)
	types  = map[string]string{"T": text.Task, "P": text.Process, "M": text.Material}
)

// Record returns the result that s spells out, with meta as its JSON object if that is not empty. In s,
// "[T ...]", "[P ...]" and "[M ...]" are a task, a process and a material, and "[M^ ...]" is a hyponym of the last
// phrase that has no caret.
func Record(id, meta, s string) format.Record {
	rec := format.Record{Document: text.Document{ID: id}}
	if meta != "" {
		rec.Meta = json.RawMessage(meta)
	}
	done, general := 0, 0
	for i, at := range marked.FindAllStringSubmatchIndex(s, -1) {
		phrase := s[at[6]:at[7]]
		rec.Text += s[done:at[0]]
		span := text.Span{Start: len(rec.Text), End: len(rec.Text) + len(phrase)}
		rec.Text, done = rec.Text+phrase, at[1]
		rec.Phrases = append(rec.Phrases, text.Phrase{Span: span, Text: phrase, Type: types[s[at[2]:at[3]]], Score: 0.9})
		if at[4] == at[5] {
			general = i
		} else {
			rec.Relations = append(rec.Relations, text.Relation{Type: text.HyponymOf, From: i, To: general, Score: 0.9})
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

// Make returns the digest of the records, and their mentions.
func Make(t testing.TB, opts digest.Options, records []format.Record) (*digest.Digest, []digest.Mention) {
	t.Helper()
	var mentions []digest.Mention
	d, err := digest.Make(func(digest.Pass) iter.Seq2[format.Record, error] { return All(records) }, opts, func(m digest.Mention) error {
		mentions = append(mentions, m)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return d, mentions
}

// All yields the records, as a reader would.
func All(records []format.Record) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		for _, rec := range records {
			if !yield(rec, nil) {
				return
			}
		}
	}
}
