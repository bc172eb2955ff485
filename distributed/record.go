package distributed

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Functions are registered for reflection, whose cost is nothing beside a model's. The generic shims of Beam's
// package register would add minutes to every build.
func init() {
	// Beam's own coder for structs, and JSON, would refuse or alter a text that is not valid UTF-8.
	beam.RegisterCoder(reflect.TypeFor[Record](), encodeRecord, decodeRecord)
	beam.RegisterFunction(keyByShard)
}

// Record is a document on its way through a pipeline. One that you make yourself needs only ID and Text.
type Record struct {
	text.Document
	RawID json.RawMessage // the id as the input had it, where that was not a string
	Meta  json.RawMessage // an object of the other fields, such as title and year, which come back untouched
	Pages []int           // the offset in Text at which each page starts
	// Running marks text that runs on; see salient.EmphasisOptions.
	Running bool
	// Style is the style of emphasis that suits the text, unless the options name one. It may be empty.
	Style text.Style

	File string // where the record came from
	Line int    // from 1; 0 if the format has no lines
	Err  string // why the record has no result
	Code string // a lasting name for some errors, such as "unsupported_language"

	// Shard names the file that the record is written to, and Number gives its place there. Records without a
	// Shard are spread over a hundred files by their IDs. A worker holds all of a shard while it writes it.
	Shard  string
	Number int
}

// gobRecord keeps what gob would lose: that a list is empty and not nil. A result has "keywords":[] only for the first.
type gobRecord struct {
	Record                            Record
	HasWords, HasPhrases, HasKeywords bool
}

func newGobRecord(r Record) gobRecord {
	return gobRecord{Record: r, HasWords: r.Words != nil, HasPhrases: r.Phrases != nil, HasKeywords: r.Keywords != nil}
}

func (g gobRecord) record() Record {
	r := g.Record
	if g.HasWords && r.Words == nil {
		r.Words = []text.Word{}
	}
	if g.HasPhrases && r.Phrases == nil {
		r.Phrases = []text.Phrase{}
	}
	if g.HasKeywords && r.Keywords == nil {
		r.Keywords = []text.Keyword{}
	}
	return r
}

func encodeRecord(r Record) ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(newGobRecord(r))
	return buf.Bytes(), err
}

func decodeRecord(data []byte) (Record, error) {
	var g gobRecord
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&g)
	return g.record(), err
}

// inner returns the record as the formats and the digest take it.
func (r Record) inner() format.Record {
	rec := format.Record{Document: r.Document, RawID: r.RawID, Meta: r.Meta, Pages: r.Pages, Running: r.Running,
		Style: r.Style, File: r.File, Line: r.Line}
	if r.Err != "" {
		rec.Err = &format.CodedError{Code: r.Code, Message: r.Err}
	}
	return rec
}

// with returns a record that has r's place in the output and all else from rec.
func (r Record) with(rec format.Record) Record {
	out := Record{Document: rec.Document, RawID: rec.RawID, Meta: rec.Meta, Pages: rec.Pages, Running: rec.Running,
		Style: rec.EmphasisStyle(), File: rec.File, Line: rec.Line, Shard: r.Shard, Number: r.Number}
	if rec.Err != nil {
		out.Err = rec.Err.Error()
		out.Code = format.CodeOf(rec.Err)
	}
	return out
}

// route emits a record as good or as bad.
func route(r Record, emit, emitBad func(Record)) {
	if r.Err != "" {
		emit = emitBad
	}
	emit(r)
}

const defaultShards = 100

func keyByShard(r Record) (string, Record) {
	if r.Shard == "" {
		return fmt.Sprintf("part-%05d", crc32.ChecksumIEEE([]byte(r.ID))%defaultShards), r
	}
	return r.Shard, r
}

// byShard groups records by the file that they go to.
func byShard(s beam.Scope, records beam.PCollection) beam.PCollection {
	return beam.GroupByKey(s, beam.ParDo(s, keyByShard, records))
}

// inOrder returns a shard's records in the order in which they were read, whatever order the runner has them in.
func inOrder(next func(*Record) bool) []Record {
	var records []Record
	var r Record
	for next(&r) {
		records = append(records, r)
	}
	slices.SortFunc(records, compareRecords)
	return records
}

func compareRecords(a, b Record) int {
	return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Text, b.Text))
}

// must panics on an option that is wrong, which is how Beam reports a mistake in building a pipeline.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("distributed: %w", err))
	}
}
