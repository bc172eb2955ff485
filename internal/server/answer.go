package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"sync"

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
	for _, rec := range req.records {
		if rec.Err != nil {
			req.warnings.add(fmt.Sprintf("record %.40s has no result: %v", rec.ID, rec.Err))
		}
	}
	if req.task.Keyphrases.Given != salient.GivenNothing && !pipeline.HasPhrases(req.records) {
		req.warnings.add(pipeline.NoSpansGiven)
	}
	body := &answerBuffer{req: req}
	mediaType, extension := jsonType, ".json"
	var err error
	switch {
	case to == nil && req.record != nil:
		err = req.writeAll(r.Context(), body, &jsonl.Lines)
	case to == nil:
		err = req.writeAll(r.Context(), body, &jsonl.Array)
	case len(req.records) != 1 && (to.OnePerFile || to.Files != nil):
		mediaType, extension = "application/zip", ".zip"
		err = s.writing.do(r.Context(), func() error { return req.fill(r.Context(), output.NewZip(body, to, req.write)) })
	default:
		mediaType, extension = req.mediaType(to), "."+to.Name
		if len(to.Extensions) > 0 {
			extension = to.Extensions[0]
		}
		err = s.writing.do(r.Context(), func() error { return req.writeAll(r.Context(), body, to) })
	}
	if err := cmp.Or(body.refusal, err); err != nil {
		return err
	}
	if to != nil {
		name := string(req.task.Job)
		if req.file != nil {
			name = format.Input{Name: req.file.name}.Stem() + ".marked"
		}
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + extension}))
	}
	req.warnings.put(w.Header())
	s.send(w, http.StatusOK, mediaType, body.chunks...)
	return nil
}

// mediaType names the charset only where the text is sure to be UTF-8: a file that comes back keeps its own.
func (req *request) mediaType(to *format.Format) string {
	mediaType := cmp.Or(to.MediaType, "application/octet-stream")
	comesBack := to.RoundTrip && len(req.records) > 0 && req.records[0].Format == to
	if strings.HasPrefix(mediaType, "text/") && !strings.Contains(mediaType, "charset") && !comesBack {
		mediaType += "; charset=utf-8"
	}
	return mediaType
}

func (req *request) writeAll(ctx context.Context, dst io.Writer, to *format.Format) error {
	w, err := to.NewWriter(dst, req.write)
	if err != nil {
		return blameInput(err)
	}
	return req.fill(ctx, w)
}

func (req *request) fill(ctx context.Context, w format.Writer) error {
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

const (
	warningHeader = "Salient-Warning"
	// Proxies refuse an answer whose headers pass about 4 KB, and escaping may triple these.
	maxWarnings     = 4
	maxWarningBytes = 240
)

// warnings collects what the command line would write to standard error.
type warnings struct {
	mu    sync.Mutex
	first []string
	more  int
}

func (ws *warnings) add(message string) {
	message = forClients(message)
	if len(message) > maxWarningBytes {
		message = message[:maxWarningBytes] + "…"
	}
	message = strings.ToValidUTF8(message, "")
	ws.mu.Lock()
	defer ws.mu.Unlock()
	switch {
	case slices.Contains(ws.first, message):
	case len(ws.first) < maxWarnings:
		ws.first = append(ws.first, message)
	default:
		ws.more++
	}
}

// put adds a header for each warning, with all but printable ASCII percent-encoded.
func (ws *warnings) put(h http.Header) {
	for _, message := range ws.first {
		var escaped strings.Builder
		for _, b := range []byte(message) {
			if b < ' ' || b > '~' || b == '%' {
				fmt.Fprintf(&escaped, "%%%02X", b)
			} else {
				escaped.WriteByte(b)
			}
		}
		h.Add(warningHeader, escaped.String())
	}
	if ws.more > 0 {
		h.Add(warningHeader, fmt.Sprintf("and %d more", ws.more))
	}
}
