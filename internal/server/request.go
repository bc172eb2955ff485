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
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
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

	limits  Limits
	account account
	turn    turn
	size    int64 // of the input, in the largest of its forms

	// The totals of the records so far.
	textBytes, labelBytes int64
	tokens                int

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
	req.account.budget = &s.memory
	req.turn.lock = s.large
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
		return "", "", problemf(http.StatusUnsupportedMediaType,
			"the Content-Type is %.80q; send %s (with curl, --json sends JSON, and -F file=@NAME uploads a file)",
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
		return nil, badRequestf("%s is not UTF-8, as JSON must be; "+
			"on Windows, send it from a file that is saved as UTF-8", what)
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
	return req.checkJSONInput()
}

// checkJSONInput makes sure that the request has one kind of input. With the option from, its text becomes a file.
func (req *request) checkJSONInput() error {
	hasText := slices.ContainsFunc(req.record, func(f format.Field) bool { return f.Name == "text" })
	switch {
	case req.texts != nil && len(req.record) > 0:
		return badRequestf(`%q goes with one "text", not with "texts", `+
			`each of which may be a record such as {"id": "a", "text": "..."}`, req.record[0].Name)
	case req.texts == nil && !hasText:
		return badRequestf(`the request has no text; give {"text": "..."} or {"texts": ["...", "..."]}`)
	case req.from != "" && (len(req.record) != 1 || req.record[0].Value[0] != '"'):
		return badRequestf(`from reads a file, ` +
			`or a "text" that holds a file's content and comes with nothing but options`)
	case req.from != "":
		req.file = &upload{name: "text", data: []byte(req.record[0].Text())}
		req.record = nil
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
		if err != nil {
			return badRequestf("the form cannot be read: %w", err)
		}
		if err := req.setFormField(part.FormName(), part.FileName(), data); err != nil {
			return err
		}
	}
	if req.file == nil {
		return badRequestf(`the form has no field "file"; with curl, add -F file=@NAME`)
	}
	return nil
}

// setFormField takes one part of a form. Its fileName is empty unless it was sent as a file.
func (req *request) setFormField(field, fileName string, data []byte) error {
	switch {
	case field == "file" && req.file != nil:
		return badRequestf("the form has two files; send one in each request")
	case field == "file":
		req.file = &upload{name: baseName(cmp.Or(fileName, "file")), data: data}
		return nil
	case field == "font" && req.job.Marks == format.Words:
		req.write.Font = data
		return nil
	case field == "marks":
		return req.setText(field, string(data))
	case fileName != "" && req.takesAsset(field):
		return req.addAsset(field, baseName(fileName), data)
	case fileName != "":
		return badRequestf(`a file came in the field %.40q; send it in the field "file"`, field)
	case field == "text":
		return badRequestf(`a form takes a "file"; to give the text itself, send JSON such as {"text": "..."}`)
	}
	return req.setText(field, string(data))
}
