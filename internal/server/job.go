package server

import (
	"context"
	"net/http"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/marked"
	"github.com/salient/salient/internal/server/batch"
)

// recordOverhead is what a record costs a model beside its text, in bytes of text.
const recordOverhead = 16

// job returns the handler of a job's route.
func (s *Server) job(job *jobs.Job) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		req := s.newRequest(r, job)
		defer req.account.close()
		if err := s.parse(w, r, req); err != nil {
			return err
		}
		if err := s.readRecords(req); err != nil {
			return err
		}
		to, err := req.outputFormat()
		if err != nil {
			return err
		}
		req.task.WritesTo(to)
		if err := s.mark(r.Context(), req); err != nil {
			return err
		}
		return s.answer(w, r, req, to)
	}
}

// parse takes the options from the query and then from the body, and finds the input.
func (s *Server) parse(w http.ResponseWriter, r *http.Request, req *request) error {
	mediaType, boundary, err := contentType(r, jsonType, formType)
	if err != nil {
		return err
	}
	query, err := parseQuery(r)
	if err != nil {
		return err
	}
	if err := req.setQuery(query); err != nil {
		return err
	}
	body, err := s.readBody(w, r, req)
	if err != nil {
		return err
	}
	if mediaType == formType {
		err = req.parseForm(body, boundary)
	} else {
		err = req.inTurn(func() error { return req.parseJSON(body) })
	}
	if err != nil {
		return err
	}
	return req.finish()
}

// mark gives the request's records their results, in a batch with other requests that have the same options.
func (s *Server) mark(ctx context.Context, req *request) error {
	offered, err := s.findModel(req.model, req.task.Job)
	if err != nil {
		return err
	}
	if req.marked {
		return s.writing.do(ctx, req.adoptMarks)
	}
	model, err := offered.open(ctx)
	if err != nil {
		return err
	}
	call := req.batchCall(model)
	mark := call.Run
	job := string(req.task.Job)
	call.Run = func(ctx context.Context, records []format.Record) error {
		began := time.Now()
		err := mark(ctx, records)
		s.metrics.batches.WithLabelValues(job, model.Name).Observe(float64(len(records)))
		s.metrics.busy.WithLabelValues(job, model.Name).Add(time.Since(began).Seconds())
		return err
	}
	req.records, err = s.queue.Do(ctx, call)
	for i, rec := range req.records {
		if rec.Err != nil {
			req.records[i].Err = clientError{rec.Err}
		}
	}
	return err
}

// batchCall returns the marking of the request's records, as a queue takes it.
func (req *request) batchCall(model Model) batch.Call[format.Record] {
	task := req.task
	call := batch.Call[format.Record]{Key: model.Name + string(format.Marshal(task)), Items: req.records}
	for _, rec := range req.records {
		call.Size += len(rec.Text) + recordOverhead
	}
	task.Model = model
	call.Run = task.Mark
	return call
}

// adoptMarks makes results of the marks that the records came with.
func (req *request) adoptMarks() error {
	given, err := req.givenMarks()
	if err != nil {
		return blameInput(err)
	}
	if err := given.Mark(req.read.Context, req.records); err != nil {
		return blameInput(err)
	}
	return blameInput(given.End())
}

func (req *request) givenMarks() (given marked.Marker, err error) {
	given.Marks = req.job.Marks
	if req.marks != "" {
		given.Lines, err = marked.ReadLines("marks", []byte(req.marks))
	}
	return given, err
}
