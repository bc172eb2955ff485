package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/run/jobs"
)

const formType = "multipart/form-data"

// recordFields are the members of a JSON request that belong to its one record. The others are options.
var recordFields = []string{"text", "id", "title", "meta", "words", "keywords", "phrases", "relations", "summary"}

// request is a job on its way through the server.
type request struct {
	*options
	warnings warnings

	limits         Limits
	account        account
	turn           turn
	size           int64 // of the input, in the largest of its forms
	text, labelled int64 // the bytes of the records so far, and of their labels
	tokens         int

	// The input is one of these three.
	record format.Meta     // "text", and what goes with it
	texts  json.RawMessage // "texts"
	file   *upload

	assets  map[string][]byte // the other files of a form, by name
	records []format.Record
}

type upload struct {
	name string
	data []byte
}

// newRequest starts a request. The caller closes its account.
func (s *Server) newRequest(r *http.Request, job *jobs.Job) *request {
	req := &request{options: newOptions(job), limits: s.config.Limits}
	req.account.budget, req.turn.place = &s.memory, s.large
	req.read.Context = r.Context()
	req.read.Warn, req.write.Warn = req.warnings.add, req.warnings.add
	req.write.Assets = &format.Assets{Open: req.openAsset, Admit: req.admitPicture}
	return req
}

func parseQuery(r *http.Request) (url.Values, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, badRequestf("the query cannot be read: %w", err)
	}
	return query, nil
}

// contentType returns the request's media type, which must be one of those accepted, and its boundary, if any.
// A request that names none is taken for JSON.
func contentType(r *http.Request, accepted ...string) (mediaType, boundary string, err error) {
	header := cmp.Or(r.Header.Get("Content-Type"), jsonType)
	mediaType, params, _ := mime.ParseMediaType(header)
	if !slices.Contains(accepted, mediaType) {
		return "", "", problemf(http.StatusUnsupportedMediaType, "the Content-Type is %.80q; send %s (with curl, --json sends JSON, and -F file=@NAME uploads a file)",
			header, strings.Join(accepted, " or "))
	}
	return mediaType, params["boundary"], nil
}

// members returns the members of a JSON object, without those that are null.
func members(what string, object []byte) (format.Meta, error) {
	object = bytes.TrimPrefix(object, []byte("\ufeff"))
	if len(bytes.TrimSpace(object)) == 0 {
		return nil, nil
	}
	if !utf8.Valid(object) { // encoding/json would put U+FFFD in place of the user's letters
		return nil, badRequestf("%s is not UTF-8, as JSON must be; on Windows, send it from a file that is saved as UTF-8", what)
	}
	if err := jsonl.CheckSize(object); err != nil {
		return nil, blameInput(err)
	}
	if !json.Valid(object) {
		return nil, badRequestf("%s is not valid JSON: %w", what, json.Unmarshal(object, new(json.RawMessage)))
	}
	fields, err := format.ParseMeta(object)
	if err != nil {
		return nil, badRequestf("%s is not a JSON object; /openapi.json shows its shape", what)
	}
	return slices.DeleteFunc(fields, func(f format.Field) bool { return string(f.Value) == "null" }), nil
}

func (req *request) parseJSON(body []byte) error {
	fields, err := members("the request", body)
	if err != nil {
		return err
	}
	for _, f := range fields {
		switch {
		case f.Name == "texts":
			req.texts = f.Value
		case slices.Contains(recordFields, f.Name):
			req.record = append(req.record, f)
		default:
			if _, err := req.find(f.Name); err != nil {
				return fmt.Errorf(`%w. The input goes in "text" or "texts", and fields of your own in "meta"`, err)
			}
			if err := req.setJSON(f.Name, f.Value); err != nil {
				return err
			}
		}
	}
	at := slices.IndexFunc(req.record, func(f format.Field) bool { return f.Name == "text" })
	switch {
	case req.texts != nil && len(req.record) > 0:
		return badRequestf(`%q goes with one "text", not with "texts", each of which may be a record such as {"id": "a", "text": "..."}`, req.record[0].Name)
	case req.texts == nil && at < 0:
		return badRequestf(`the request has no text; give {"text": "..."} or {"texts": ["...", "..."]}`)
	case req.from != "" && (len(req.record) != 1 || req.record[0].Value[0] != '"'):
		return badRequestf(`from reads a file, or a "text" that holds a file's content and comes with nothing but options`)
	case req.from != "":
		req.file, req.record = &upload{"text", []byte(req.record[0].Text())}, nil
	}
	return nil
}

// parseForm works on the body in memory: package multipart would leave large uploads in temporary files.
func (req *request) parseForm(body []byte, boundary string) error {
	form := multipart.NewReader(bytes.NewReader(body), boundary)
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut off gives a wrapped EOF
			break
		}
		var data []byte
		if err == nil {
			data, err = io.ReadAll(part)
		}
		switch {
		case err != nil:
			err = badRequestf("the form cannot be read: %w", err)
		case part.FormName() == "file" && req.file != nil:
			err = badRequestf("the form has two files; send one in each request")
		case part.FormName() == "file":
			req.file = &upload{baseName(cmp.Or(part.FileName(), "file")), data}
		case part.FormName() == "font" && req.job.Marks == format.Words:
			req.write.Font = data
		case part.FormName() == "marks":
			err = req.setText("marks", string(data))
		case part.FileName() != "" && req.takesAsset(part.FormName()):
			err = req.addAsset(part.FormName(), baseName(part.FileName()), data)
		case part.FileName() != "":
			err = badRequestf(`a file came in the field %.40q; send it in the field "file"`, part.FormName())
		case part.FormName() == "text":
			err = badRequestf(`a form takes a "file"; to give the text itself, send JSON such as {"text": "..."}`)
		default:
			err = req.setText(part.FormName(), string(data))
		}
		if err != nil {
			return err
		}
	}
	if req.file == nil {
		return badRequestf(`the form has no field "file"; with curl, add -F file=@NAME`)
	}
	return nil
}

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
	source := registry.Stream(req.file.name, bytes.NewReader(req.file.data))
	source.Size = int64(len(req.file.data))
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
	for rec, err := range registry.Records([]registry.Source{source}, from, opts) {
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

// add appends a record, and numbers it if it has no id.
func (req *request) add(rec format.Record) error {
	if limit := req.limits.Texts; len(req.records) == limit {
		return problemf(http.StatusRequestEntityTooLarge, "the request has more texts than the limit of %d; send them in parts, or ask whoever runs the server to raise its limit", limit)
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
