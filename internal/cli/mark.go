package cli

import (
	"context"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/marked"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/run/resume"
	"github.com/salient/salient/text"
)

// markRun is a run of a job's command.
type markRun struct {
	*app

	// What the flags say.
	task                 pipeline.Task
	input                inputFlags
	write                format.WriteOptions
	texts                []string
	model, to, out, font string
	resume, marked       bool
	marks, offsets       string

	// What the run opens.
	sources     []registry.Source
	interactive bool // the text is typed at a terminal
	dest        *destination
	state       *resume.State // under --resume
	givenMarker marked.Marker // under --marked and --marks

	tally tally
}

func (m *markRun) run(cmd *cobra.Command, args []string) error {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	if err := m.checkFlags(cmd, args); err != nil {
		return err
	}
	input, err := m.openInput(ctx, args)
	if err != nil {
		return err
	}
	if m.dest, err = m.newDestination(); err != nil {
		return err
	}
	var model *salient.Model
	if m.asksModel() {
		model, err = m.openModel(ctx)
	} else {
		m.givenMarker, err = m.openGivenMarks()
	}
	if err != nil {
		return err
	}
	if m.interactive {
		m.note("Type or paste the text, and end it with Ctrl-D (on Windows, Ctrl-Z and Enter).")
	}

	records := newLookahead(m.dest.requestedFormat().Prepared(input))
	if err := m.dest.settle(records); err != nil {
		return err
	}
	m.task.WritesTo(m.dest.format)
	if m.dest.isFolder && !m.resume {
		m.release(m.out) // runs may share a folder, which guards each file
	} else if err := m.claim(m.out); err != nil {
		return err
	}
	if m.resume {
		if m.state, err = m.openState(cmd, model.Info()); err != nil {
			return err
		}
	}
	err = m.dest.fill(func(w format.Writer, flush func() error) error { return m.markAll(ctx, records.all, w, flush) })
	return m.finish(err)
}

// hasGivenSpans reports whether --given keeps the input's spans.
func (m *markRun) hasGivenSpans() bool { return m.task.Keyphrases.Given != salient.GivenNothing }

func (m *markRun) asksModel() bool { return !m.marked && m.marks == "" }

func (m *markRun) openModel(ctx context.Context) (*salient.Model, error) {
	model, err := m.loadModel(ctx, m.model, m.task.Job)
	if err != nil {
		return nil, err
	}
	// Some options can be checked only against the model, and even an empty input should have them checked.
	m.task.Model = model
	return model, m.task.Mark(ctx, []format.Record{{}})
}

// openGivenMarks returns what stands in for the model under --marked and --marks.
func (m *markRun) openGivenMarks() (marked.Marker, error) {
	given := marked.Marker{Marks: m.write.Marks}
	if m.marks == "" {
		return given, nil
	}
	data, err := readFile(m.marks, format.MaxFile)
	if err != nil {
		return given, fmt.Errorf("--marks: %w", err)
	}
	given.Lines, err = marked.ReadLines(m.marks, data)
	return given, err
}

func (m *markRun) openInput(ctx context.Context, args []string) (iter.Seq2[format.Record, error], error) {
	from, opts, err := m.readOptions(ctx, m.task.Job, &m.input)
	if err != nil {
		return nil, err
	}
	opts.Labels = m.marked && m.marks == "" || m.hasGivenSpans()
	opts.InColor = m.write.Color != ""
	switch {
	case len(m.texts) > 0 && from == nil:
		return textRecords(m.texts, opts), nil
	case len(m.texts) > 0:
		for _, s := range m.texts {
			m.sources = append(m.sources, registry.Stream("text", strings.NewReader(s)))
		}
	case len(args) == 0:
		m.interactive = terminalWidth(m.stdin) > 0
		m.sources, err = m.listSources([]string{"-"}, from, opts)
	default:
		m.sources, err = m.listSources(args, from, opts)
	}
	return registry.Records(m.sources, from, opts), err
}

// textRecords yields each text of -t as one record, line breaks and all.
func textRecords(texts []string, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		for i, s := range texts {
			rec := format.Record{Document: text.Document{ID: strconv.Itoa(i + 1), Text: s}}
			registry.Complete(&rec, opts)
			if !yield(rec, nil) {
				return
			}
		}
	}
}
