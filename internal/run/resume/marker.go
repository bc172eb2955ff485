package resume

import (
	"context"
	"crypto/sha256"
	"errors"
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
	Document text.Document // without the id and the text, which the input has
	Refused  string        // why the model refused the record, if it did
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
	for ; len(batch) > 0; batch = batch[1:] {
		if found, err := m.replay(&batch[0]); err != nil {
			return err
		} else if !found {
			return m.save(ctx, batch)
		}
	}
	return nil
}

// End is called after the last record. It refuses an input that is shorter than the saved work, as a pipe is whose
// source has failed, since finishing would throw the rest away.
func (m *Marker) End() (err error) {
	if len(m.pending) == 0 {
		if m.pending, err = m.state.journal.next(); len(m.pending) == 0 {
			return err
		}
	}
	return m.state.refuse(fmt.Sprintf("the input ends after %d records, and that of the run that was cut off had more", m.Replayed()))
}

func (m *Marker) replay(rec *format.Record) (found bool, err error) {
	if len(m.pending) == 0 {
		if m.pending, err = m.state.journal.next(); len(m.pending) == 0 {
			return false, err
		}
	}
	e := m.pending[0]
	m.pending = m.pending[1:]
	if n := m.replayed.Add(1); e.Input != fingerprint(*rec) {
		return false, m.state.refuse(fmt.Sprintf("record %d of the input changed since the run that was cut off", n))
	}
	e.Document.ID, e.Document.Text = rec.ID, rec.Text
	if rec.Document = e.Document; e.Refused != "" {
		rec.Err = errors.New(e.Refused)
	}
	return true, nil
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
		rec.ID, rec.Text = "", ""
		if entries[i].Document = rec.Document; rec.Err != nil && !wasBad[i] {
			entries[i].Refused = rec.Err.Error()
		}
	}
	return m.state.journal.append(entries)
}

// fingerprint covers all that the model sees of a record.
func fingerprint(rec format.Record) [8]byte {
	h := sha256.New()
	fmt.Fprintln(h, rec.Running, rec.Err != nil, model.Fingerprint(rec.Document))
	return [8]byte(h.Sum(nil))
}
