package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/jsonl"
)

// readRecords turns the input into records. One text or a file that cannot be read is an error, whereas a bad
// record among others keeps its place.
func (s *Server) readRecords(req *request) error {
	switch {
	case req.file != nil:
		return s.reading.do(req.read.Context, func() error { return req.inTurn(req.readFile) })
	case req.texts != nil:
		return req.inTurn(req.readTexts)
	}
	return req.inTurn(req.readText)
}

func (req *request) readText() error {
	var meta json.RawMessage
	fields := slices.DeleteFunc(req.record, func(f format.Field) bool {
		if f.Name == "meta" {
			meta = f.Value
		}
		return f.Name == "meta"
	})
	if meta != nil && meta[0] != '{' {
		return badRequestf("meta is %.40s; give an object", meta)
	}
	rec := jsonl.Unmarshal(fields.JSON(), req.read)
	rec.Meta = joinObjects(rec.Meta, meta)
	registry.Complete(&rec, req.read)
	return cmp.Or(blameInput(rec.Err), req.add(rec))
}

// joinObjects returns the meta of a request's one record: its title and its authors' keywords, if they came beside the
// text and meta lacks them, and then all of meta.
func joinObjects(beside, meta json.RawMessage) json.RawMessage {
	fields, _ := format.ParseMeta(beside) // both are objects, or empty
	own, _ := format.ParseMeta(meta)
	fields = slices.DeleteFunc(fields, func(f format.Field) bool {
		_, taken := own.At(f.Name)
		return taken || f.Name != "title" && f.Name != "keywords"
	})
	if len(fields) == 0 {
		return meta
	}
	return append(fields, own...).JSON()
}

func (req *request) readTexts() error {
	list := json.NewDecoder(bytes.NewReader(req.texts))
	if open, _ := list.Token(); open != json.Delim('[') {
		return badRequestf(`texts is %.40s; give a list, or put one string in "text"`, req.texts)
	}
	records := jsonl.Decoder{Options: req.read}
	defer records.Close()
	for list.More() {
		var value json.RawMessage
		if err := list.Decode(&value); err != nil {
			return blameInput(err)
		}
		rec := records.Decode(value, 0)
		registry.Complete(&rec, req.read)
		if err := req.add(rec); err != nil {
			return err
		}
	}
	return nil
}

func (req *request) readFile() (err error) {
	var from *format.Format
	if req.from != "" {
		if from, err = registry.Reader(req.from, req.job.Marks); err != nil {
			return badRequestf("from: %w", err)
		}
	}
	var refusal error // is the whole request's, though a reader makes a bad record of it
	opts := req.read
	opts.Admit = func(unpacked int64) error {
		if refusal == nil {
			refusal = req.admitInput("the unpacked file", unpacked)
		}
		if refusal == nil {
			refusal = req.turn.take(opts.Context, unpacked)
		}
		return refusal
	}
	for rec, err := range registry.Records(req.file.sources(), from, opts) {
		if refusal != nil {
			return refusal
		}
		if is[*format.EncodingError](rec.Err) { // the lines before it may be misread too
			return blameInput(rec.Err)
		}
		if err != nil && len(req.records) == 0 {
			if rec.Format == nil && !is[*format.LimitError](err) {
				return &problem{http.StatusUnsupportedMediaType, err}
			}
			return blameInput(err)
		}
		if err := req.add(rec); err != nil {
			return err
		}
	}
	return cmp.Or(refusal, req.read.Context.Err())
}

func (u upload) sources() []registry.Source {
	source := registry.Stream(u.name, bytes.NewReader(u.data))
	source.Size = int64(len(u.data))
	return []registry.Source{source}
}

// add appends a record, and numbers it if it has no id.
func (req *request) add(rec format.Record) error {
	if limit := req.limits.Texts; len(req.records) == limit {
		return problemf(http.StatusRequestEntityTooLarge, "the request has more texts than the limit of %d; "+
			"send them in parts, or ask whoever runs the server to raise its limit", limit)
	}
	if err := req.admitRecord(rec); err != nil {
		return err
	}
	if rec.ID == "" && rec.RawID == nil {
		rec.ID = strconv.Itoa(len(req.records) + 1)
	}
	if rec.Err != nil {
		rec.Err = clientError{rec.Err}
	}
	req.records = append(req.records, rec)
	return nil
}
