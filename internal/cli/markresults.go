package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/marked"
	"github.com/salient/salient/internal/run/output"
	"github.com/salient/salient/internal/run/pipeline"
)

// tally is what a run has written so far.
type tally struct {
	records, bad      int
	hasText           bool // a record has a result that is not blank
	hasPhrases        bool // a record has phrases
	hasMarks          bool // a record has marks of any kind
	warnedOfAsterisks bool
}

// errNoResults keeps a run without results, as after a mistyped flag or a failed pipe, from replacing earlier ones.
var errNoResults = errors.New("no record has a result")

// markAll sends the records through the model to w, and reports the bad ones and the progress as it goes.
func (m *markRun) markAll(
	ctx context.Context, records iter.Seq2[format.Record, error], w format.Writer, flush func() error,
) error {
	var marker pipeline.Marker = m.task
	end := func() error { return nil }
	replayed := func() int { return 0 }
	if !m.asksModel() {
		marker, end = m.givenMarker, m.givenMarker.End
	}
	if m.state != nil {
		saving := m.state.Marker(m.task)
		marker, end = saving, saving.End
		replayed = saving.Replayed
	}
	bar := m.progress(string(m.task.Job), "records")
	defer bar.Done()
	bar.RestartRate(0)
	hasEarlierResults := m.dest.holdsResults()

	err := pipeline.Run(ctx, marker, records, func(batch []format.Record) error {
		if m.tally.records < replayed() {
			bar.RestartRate(int64(min(replayed(), m.tally.records+len(batch))))
		}
		if err := m.writeBatch(w, batch); err != nil {
			return err
		}
		if err := flush(); err != nil {
			return err
		}
		if m.tally.bad > 0 {
			bar.SetNote(format.Commas(m.tally.bad) + " bad")
		}
		if !m.interactive {
			bar.SetRecords(m.tally.records, batch[len(batch)-1].Progress)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := end(); err != nil {
		return err
	}
	if !m.tally.hasText && hasEarlierResults {
		return errNoResults
	}
	if replayed() > 0 {
		m.note(fmt.Sprintf("salient: resumed after %s of %s records",
			format.Commas(replayed()), format.Commas(m.tally.records)))
	}
	return nil
}

func (m *markRun) writeBatch(w format.Writer, batch []format.Record) error {
	for _, rec := range batch {
		if err := m.writeRecord(w, rec); err != nil {
			return err
		}
	}
	m.tally.hasPhrases = m.tally.hasPhrases || pipeline.HasPhrases(batch)
	return nil
}

// writeRecord writes and counts a record. One that the format cannot show, such as a text too long for a card, is
// bad like any other, unless it was to be the whole output.
func (m *markRun) writeRecord(w format.Writer, rec format.Record) error {
	m.warnOfAsterisks(rec)
	err := w.Write(rec)
	_, cannotShow := errors.AsType[*format.Error](err)
	if cannotShow && rec.Err == nil && !m.dest.holdsOneRecord() {
		rec.Err = err
		err = w.Write(rec)
	}
	m.tally.records++
	m.tally.hasMarks = m.tally.hasMarks || marked.HasMarks(rec)
	m.tally.hasText = m.tally.hasText || output.HasText(rec)
	m.dest.inputLost = m.dest.inputLost || rec.RestLost
	if rec.Err != nil {
		m.tally.bad++
		m.reportBad(rec.Err)
	}
	return err
}

var markedWord = regexp.MustCompile(`\*\*\pL[^*]*\*\*`)

// warnOfAsterisks tells a user who may have forgotten --marked, once.
func (m *markRun) warnOfAsterisks(rec format.Record) {
	stressesPlainText := m.asksModel() && m.write.Marks == format.Words && !m.dest.roundTrips(rec)
	if stressesPlainText && !m.tally.warnedOfAsterisks && markedWord.MatchString(rec.Text) {
		m.tally.warnedOfAsterisks = true
		m.warn("the input has **marks**, which are read as asterisks; " +
			"--marked takes them as the stressed words, and 'salient eval' as labels")
	}
}

// explainEmptyResult says why a run that went well has marked nothing at all.
func (m *markRun) explainEmptyResult() {
	t := m.tally
	if m.hasGivenSpans() && !t.hasPhrases && t.records > t.bad {
		m.warn(pipeline.NoSpansGiven)
	}
	if !m.asksModel() && t.hasText && !t.hasMarks {
		m.warn("the input holds no marks, and --marked asks no model, so nothing is marked")
	}
	findsPhrases := m.asksModel() && m.write.Marks == format.Spans && !m.hasGivenSpans()
	if findsPhrases && t.hasText && !t.hasPhrases {
		m.warn("no keyphrases were found; a lower --threshold lets in less certain ones, " +
			"and 'salient keywords' ranks a text's terms without one")
	}
}

// finish keeps the saved work of a run that failed, removes that of any other, and turns bad records into a failure.
func (m *markRun) finish(err error) error {
	if errors.Is(err, errNoResults) {
		cause := errors.New("the input holds no text")
		if m.tally.bad > 0 {
			cause = badRecordsError(m.tally.bad, m.tally.records)
		}
		return errors.Join(fmt.Errorf("%w, so %s stays as it was", cause, m.out), m.removeState())
	}
	if err != nil {
		return m.keepState(err)
	}
	if err := m.removeState(); err != nil {
		return err
	}
	m.explainEmptyResult()
	if m.tally.bad > 0 {
		return badRecordsError(m.tally.bad, m.tally.records)
	}
	return nil
}
