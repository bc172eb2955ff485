package server

import (
	"encoding/json"
	"iter"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/columns"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/server/pipe"
	"github.com/salient/salient/text"
)

// document is a record as the parent gets it.
type document struct {
	jsonl.Result
	Title  string       `json:"title,omitzero"`
	Words  *wordColumns `json:"words,omitzero"`
	Origin *origin      `json:"origin,omitzero"`
}

// wordColumns holds a text's words in a fifth of the memory that Python needs for as many objects.
type wordColumns struct {
	Start      []int     `json:"start"`
	End        []int     `json:"end"`
	Score      []float64 `json:"score"`
	Emphasized []bool    `json:"emphasized"`
}

func newDocument(rec format.Record, marks format.Marks) document {
	doc := document{Result: jsonl.NewResult(rec, marks, text.CodePoints), Title: rec.Title}
	if rec.ID == "" && rec.RawID == nil { // only the parent knows its place among all the records
		doc.ID = nil
	}
	if len(doc.Result.Words) > 0 {
		doc.Words = &wordColumns{}
	}
	for _, w := range doc.Result.Words {
		doc.Words.Start = append(doc.Words.Start, w.Start)
		doc.Words.End = append(doc.Words.End, w.End)
		doc.Words.Score = append(doc.Words.Score, w.Score)
		doc.Words.Emphasized = append(doc.Words.Emphasized, w.Emphasized)
	}
	return doc
}

// item is a record as the parent sends it.
type item struct {
	Record json.RawMessage // a string or an object, as in a JSONL file

	// IsDocument says that Record has only an id, a text and marks, in the form of a result. The rest follows.
	IsDocument bool `json:"is_document"`
	Title      string
	Meta       json.RawMessage
	Origin     origin
	Input      int // among the call's inputs, where Origin has a Number
}

// decodeItems sets the request's records, one for each line.
func (req *request) decodeItems(lines [][]byte) ([]item, error) {
	items := make([]item, len(lines))
	req.records = make([]format.Record, len(lines))
	var others []int // the indexes of those that are not documents
	for i, line := range lines {
		value, err := jsonl.Valid(line)
		if err == nil {
			err = json.Unmarshal(value, &items[i])
		}
		switch {
		case err != nil:
			req.records[i].Err = err
		case items[i].IsDocument:
			req.records[i] = items[i].restore(req.read)
		default:
			others = append(others, i)
		}
	}

	// Each record finds its own text field, so that its result does not depend on where a batch begins.
	read := columns.Joining(func(_ format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
		return func(yield func(format.Record, error) bool) {
			for _, i := range others {
				if !yield(jsonl.Unmarshal(items[i].Record, opts), nil) {
					return
				}
			}
		}
	})
	if len(others) == 0 {
		return items, nil
	}
	done := 0
	for rec, err := range read(format.Input{}, req.read) {
		if err != nil {
			return nil, pipe.BadOption(err)
		}
		registry.Complete(&rec, req.read)
		req.records[others[done]] = rec
		done++
	}
	return items, nil
}

// restore returns the record that a document stands for.
func (it item) restore(opts format.ReadOptions) format.Record {
	opts.TextField, opts.IDField = "", ""
	rec := jsonl.Unmarshal(it.Record, opts)
	rec.Title, rec.Meta = it.Title, it.Meta
	it.Origin.addTo(&rec, opts.Labels)
	return rec
}
