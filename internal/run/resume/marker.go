package resume

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync/atomic"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// entry is the result of one record.
type entry struct {
	Input    [8]byte       // tells that it is the same record, where Facts cannot: on standard input
	Document text.Document // only its marks, as the input has the rest
	Refused  string        // why the model refused the record, if it did
	Code     string        // of that refusal, if it has one
	// HasKeywords tells an empty list of keywords from a model that finds none, which gob would not.
	HasKeywords bool
}

// copyMarks copies what a model adds to a document.
func copyMarks(dst *text.Document, src text.Document) {
	dst.Words = src.Words
	dst.Phrases = src.Phrases
	dst.Relations = src.Relations
	dst.Summary = src.Summary
	dst.Keywords = src.Keywords
}

// Marker answers from the journal while that lasts, and then saves what another marker answers.
type Marker struct {
	state    *State
	inner    pipeline.Marker
	pending  []entry
	replayed atomic.Int64
}

// Marker returns the marker that saves inner's work in this state.
func (s *State) Marker(inner pipeline.Marker) *Marker { return &Marker{state: s, inner: inner} }

// Replayed returns how many records have had their results from the journal so far.
func (m *Marker) Replayed() int { return int(m.replayed.Load()) }

// Mark implements pipeline.Marker. The batches need not be those of the earlier run.
func (m *Marker) Mark(ctx context.Context, batch []format.Record) error {
	var differing []int // the records that this release reads otherwise than the one that saved them
	next := 0
	for next < len(batch) {
		found, err := m.more()
		if err != nil {
			return err
		}
		if !found {
			break
		}
		e := m.pending[0]
		m.pending = m.pending[1:]
		number := m.replayed.Add(1)
		switch {
		case e.Input == fingerprint(batch[next]):
			e.restore(&batch[next])
		case m.state.run.Verified || m.state.ModelChanged:
			differing = append(differing, next)
		default:
			return m.state.refuse(fmt.Sprintf("record %d of the input changed since the run that was cut off", number))
		}
		next++
	}
	if err := m.markAgain(ctx, batch, differing); err != nil || next == len(batch) {
		return err
	}
	return m.save(ctx, batch[next:])
}

// more reports whether the journal has a further entry, which is then the first of those pending.
func (m *Marker) more() (found bool, err error) {
	if len(m.pending) == 0 {
		m.pending, err = m.state.journal.next()
	}
	return len(m.pending) > 0, err
}

func (e entry) restore(rec *format.Record) {
	copyMarks(&rec.Document, e.Document)
	if e.HasKeywords && rec.Keywords == nil {
		rec.Keywords = []text.Keyword{}
	}
	if e.Refused != "" {
		rec.Err = &format.CodedError{Code: e.Code, Message: e.Refused}
	}
}

// markAgain marks some records of a batch without saving them, as their places in the journal are taken.
func (m *Marker) markAgain(ctx context.Context, batch []format.Record, indexes []int) error {
	if len(indexes) == 0 {
		return nil
	}
	again := make([]format.Record, len(indexes))
	for i, at := range indexes {
		again[i] = batch[at]
	}
	err := m.inner.Mark(ctx, again)
	for i, at := range indexes {
		batch[at] = again[i]
	}
	return err
}

// End is called after the last record. It refuses an input that is shorter than the saved work, as a pipe is whose
// source has failed, since finishing would throw the rest away.
func (m *Marker) End() error {
	if found, err := m.more(); !found || m.state.run.Verified {
		return err
	}
	return m.state.refuse(fmt.Sprintf("the input ends after %d records, and that of the run that was cut off had more",
		m.Replayed()))
}

func (m *Marker) save(ctx context.Context, batch []format.Record) error {
	entries := make([]entry, len(batch))
	wasBad := make([]bool, len(batch))
	for i, rec := range batch {
		entries[i].Input, wasBad[i] = fingerprint(rec), rec.Err != nil
	}
	if err := m.inner.Mark(ctx, batch); err != nil {
		return err
	}
	for i, rec := range batch {
		copyMarks(&entries[i].Document, rec.Document)
		entries[i].HasKeywords = rec.Keywords != nil
		if rec.Err != nil && !wasBad[i] {
			entries[i].Refused = rec.Err.Error()
			entries[i].Code = format.CodeOf(rec.Err)
		}
	}
	return m.state.journal.append(entries)
}

// fingerprint covers the text of a record and the labels that it came with. Saved runs hold it, so it may never change.
func fingerprint(rec format.Record) [8]byte {
	h := sha256.New()
	fmt.Fprintln(h, rec.Running, rec.Err != nil, model.Fingerprint(rec.Document))
	return [8]byte(h.Sum(nil))
}
