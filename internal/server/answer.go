package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/run/output"
	"github.com/salient/salient/internal/run/pipeline"
)

// outputFormat returns the format that was asked for; else the upload's own, if it comes back in it; else nil,
// for the API's plain JSON. It has the format check its options, so that no work is done in vain.
func (req *request) outputFormat() (to *format.Format, err error) {
	if req.to != "" {
		if to, err = registry.Writer(req.to, req.job.Marks); err != nil {
			return nil, badRequestf("to: %w", err)
		}
	} else if len(req.records) > 0 && req.job.Marks == format.Words {
		if from := req.records[0].Format; from != nil && from.RoundTrip {
			to = from
		}
	}
	registry.WarnOfIdleFlags(cmp.Or(to, &jsonl.Array), req.write)
	if to != nil {
		_, err = to.NewWriter(io.Discard, req.write)
		req.prepareFor(to)
	}
	return to, blameInput(err)
}

func (req *request) prepareFor(to *format.Format) {
	read := req.records
	records := func(yield func(format.Record, error) bool) {
		for _, rec := range read {
			if !yield(rec, nil) {
				return
			}
		}
	}
	req.records = nil
	for rec := range to.Prepared(records) {
		req.records = append(req.records, rec)
	}
}

// answer writes the whole result before it sends any, so that a fault never cuts an answer short.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, req *request, to *format.Format) error {
	if len(req.records) == 1 && req.texts == nil && req.records[0].Err != nil {
		return blameInput(req.records[0].Err)
	}
	req.warnOfMissingResults()

	ctx := r.Context()
	body := &answerBuffer{req: req}
	mediaType, extension := jsonType, ".json"
	var err error
	switch {
	case to == nil && req.record != nil:
		err = req.writeAll(ctx, body, &jsonl.Lines)
	case to == nil:
		err = req.writeAll(ctx, body, &jsonl.Array)
	case len(req.records) != 1 && holdsOneRecord(to):
		mediaType, extension = "application/zip", ".zip"
		err = s.writing.do(ctx, func() error { return req.writeRecords(ctx, output.NewZip(body, to, req.write)) })
	default:
		mediaType, extension = req.mediaType(to), extensionOf(to)
		err = s.writing.do(ctx, func() error { return req.writeAll(ctx, body, to) })
	}
	if err := cmp.Or(body.refusal, err); err != nil {
		return err
	}

	if to != nil {
		params := map[string]string{"filename": req.downloadStem() + extension}
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", params))
	}
	req.warnings.put(w.Header())
	s.send(w, http.StatusOK, mediaType, body.chunks...)
	return nil
}

func (req *request) warnOfMissingResults() {
	for _, rec := range req.records {
		if rec.Err != nil {
			req.warnings.add(fmt.Sprintf("record %.40s has no result: %v", rec.ID, rec.Err))
		}
	}
	if req.task.Keyphrases.Given != salient.GivenNothing && !pipeline.HasPhrases(req.records) {
		req.warnings.add(pipeline.NoSpansGiven)
	}
}

// downloadStem returns the name, without its extension, under which a client should save the answer.
func (req *request) downloadStem() string {
	if req.file == nil {
		return string(req.task.Job)
	}
	return format.Input{Name: req.file.name}.Stem() + ".marked"
}

func holdsOneRecord(f *format.Format) bool { return f.OnePerFile || f.Files != nil }

func extensionOf(f *format.Format) string {
	if len(f.Extensions) == 0 {
		return "." + f.Name
	}
	return f.Extensions[0]
}

// comesBack reports whether the answer is the request's own file, with marks added.
func (req *request) comesBack(to *format.Format) bool {
	return to.RoundTrip && len(req.records) > 0 && req.records[0].Format == to
}

// mediaType names the charset only where the text is sure to be UTF-8: a file that comes back keeps its own.
func (req *request) mediaType(to *format.Format) string {
	mediaType := cmp.Or(to.MediaType, "application/octet-stream")
	if strings.HasPrefix(mediaType, "text/") && !strings.Contains(mediaType, "charset") && !req.comesBack(to) {
		mediaType += "; charset=utf-8"
	}
	return mediaType
}

func (req *request) writeAll(ctx context.Context, dst io.Writer, to *format.Format) error {
	w, err := to.NewWriter(dst, req.write)
	if err != nil {
		return blameInput(err)
	}
	return req.writeRecords(ctx, w)
}

func (req *request) writeRecords(ctx context.Context, w format.Writer) error {
	defer req.turn.end()
	if err := req.turn.take(ctx, req.size); err != nil {
		return err
	}
	for _, rec := range req.records {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.Write(rec); err != nil {
			return blameInput(err)
		}
	}
	return blameInput(w.Close())
}
