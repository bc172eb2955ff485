package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/server/batch"
	"github.com/salient/salient/internal/server/pipe"
)

// local is the server for a parent process, which has the user's own rights. It takes the API's options and batches
// calls in the same way, but it opens the files and models that a call names, and it turns none away.
type local struct {
	queue  *batch.Queue[format.Record]
	models modelCache
}

// LocalMethods returns the methods that the Python package calls through a pipe. builtIn names the models that are
// not files.
func LocalMethods(builtIn []string) map[string]pipe.Method {
	l := &local{queue: batch.NewQueue[format.Record](math.MaxInt), models: modelCache{builtIn: builtIn}}
	return map[string]pipe.Method{"load": l.load, "mark": l.mark, "read": readInput, "render": render}
}

// workingDir is the parent's, which may have changed since it started this program.
type workingDir string

// path returns the path at which this program finds what the parent names. It stays as it was typed where it can,
// since messages show it.
func (dir workingDir) path(name string) string {
	if own, _ := os.Getwd(); filepath.IsAbs(name) || own == string(dir) {
		return name
	}
	return filepath.Join(string(dir), name)
}

func (dir workingDir) readFile(name string) ([]byte, error) {
	file, err := os.Open(dir.path(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return format.Input{Reader: file, Name: name}.ReadAll(format.MaxFile)
}

// settings are the parameters that every call about a job has.
type settings struct {
	Dir     workingDir
	Job     string
	Options map[string]json.RawMessage // as in a request's JSON
	Files   map[string]string          // the options whose values are files
}

// request returns a request with these settings and no records.
func (s settings) request(ctx context.Context, warn func(string)) (*request, error) {
	job := jobs.Find(s.Job)
	if job == nil {
		return nil, pipe.BadOption(fmt.Errorf("unknown job %q; use %s", s.Job, jobs.Choice()))
	}
	req := &request{options: newOptions(job)}
	req.read.Context = ctx
	req.read.Warn, req.write.Warn = warn, warn
	req.write.Assets = &format.Assets{Open: s.Dir.readFile}
	delete(req.targets, "model") // it has a parameter of its own
	if err := cmp.Or(s.apply(req.options), req.finish()); err != nil {
		return nil, pipe.BadOption(err)
	}
	return req, nil
}

func (s settings) apply(o *options) error {
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		var err error
		if name == "font" { // it can only be a file
			err = o.setFile(name, s.Dir, format.Field{Value: s.Options[name]}.Text())
		} else {
			err = o.setJSON(name, s.Options[name])
		}
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		if err := o.setFile(name, s.Dir, s.Files[name]); err != nil {
			return err
		}
	}
	return nil
}

// setFile sets an option from a file on the user's own machine. As in a form, two options are a file's content.
func (o *options) setFile(name string, dir workingDir, path string) (err error) {
	if name == "font" && o.job.Marks == format.Words {
		o.write.Font, err = dir.readFile(path)
		return err
	}
	option, err := o.find(name)
	if err != nil {
		return err
	}
	content, err := dir.readFile(path)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if name == "marks" {
		return option.Set(string(content))
	}
	_, err = option.SetLocally(dir.path(path))
	return err
}

// mark answers with a document for each of the call's records.
func (l *local) mark(ctx context.Context, call *pipe.Call) (any, error) {
	var params struct {
		settings
		Model modelName
	}
	if err := call.Params(&params); err != nil {
		return nil, err
	}
	req, err := params.request(ctx, call.Warn)
	if err != nil {
		return nil, err
	}
	to, err := req.destination()
	if err != nil {
		return nil, err
	}
	if _, err := req.decodeItems(call.Records); err != nil {
		return nil, err
	}
	req.prepareFor(to)
	req.task.WritesTo(to)
	if !req.marked {
		if err := l.askModel(ctx, call, req, params.Dir, params.Model); err != nil {
			return nil, err
		}
	} else if err := req.adoptMarks(); err != nil {
		return nil, pipe.BadInput(err)
	}
	documents := make([]document, len(req.records))
	for i, rec := range req.records {
		documents[i] = newDocument(rec, req.job.Marks)
	}
	return map[string]any{"job": req.job.Name, "documents": documents}, nil
}

// destination returns the format that documents are being marked for, or nil. Of the options that shape an output, only
// those that change the marks belong in a call whose answer is documents, in which offsets always count code points.
func (req *request) destination() (*format.Format, error) {
	idle := slices.DeleteFunc(req.write.Flags(), func(flag string) bool { return flag == "color" && req.to != "" })
	if req.write.Offsets != "" && req.write.Offsets != "codepoints" {
		idle = append(idle, "offsets")
	}
	if len(idle) > 0 {
		return nil, pipe.BadOption(fmt.Errorf(
			"%s shapes an output, and this call gives documents; pass them to render with it", idle[0]))
	}
	if req.to == "" {
		return nil, nil
	}
	to, err := registry.Writer(req.to, req.job.Marks)
	if err != nil {
		return nil, pipe.BadOption(fmt.Errorf("to: %w", err))
	}
	return to, nil
}

func (l *local) askModel(ctx context.Context, call *pipe.Call, req *request, dir workingDir, name modelName) error {
	model, err := l.models.open(ctx, call, dir, name)
	if err != nil {
		return err
	}
	if learnt := model.info.Jobs; !slices.Contains(learnt, req.job.Name) {
		return pipe.BadOption(fmt.Errorf(
			"the model %s was trained for %s, not for %s; use another, or the built-in one",
			model.info.Name, learnt[0], req.job.Name))
	}
	work := req.batchCall(Model{Name: model.info.Checksum, Engine: model})
	if len(req.records) == 0 { // some options can be checked only against the model
		return work.Run(ctx, []format.Record{{}})
	}
	req.records, err = l.queue.Do(ctx, work)
	return err
}
