package pipeline

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

// echo answers with one word that shows what it was asked. It refuses any batch that has the text "poison".
type echo struct{ err error }

func (e echo) EmphasizeAll(
	_ context.Context,
	docs []text.Document,
	opts salient.EmphasisOptions,
) ([]text.Document, error) {
	for i, d := range docs {
		if d.Text == "poison" {
			return nil, errors.New("refused")
		}
		docs[i].Words = []text.Word{{Text: fmt.Sprint(d.Text, opts.Running, opts.Style)}}
	}
	return docs, e.err
}

func (e echo) ExtractAll(
	ctx context.Context,
	docs []text.Document,
	_ salient.KeyphraseOptions,
) ([]text.Document, error) {
	return e.EmphasizeAll(ctx, docs, salient.EmphasisOptions{})
}

func (e echo) KeywordsAll(
	ctx context.Context,
	docs []text.Document,
	_ salient.KeywordOptions,
) ([]text.Document, error) {
	return e.EmphasizeAll(ctx, docs, salient.EmphasisOptions{})
}

var emphasis = Task{Model: echo{}, Job: text.Emphasis}

func sequence(records ...format.Record) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		for _, rec := range records {
			if !yield(rec, nil) {
				return
			}
		}
	}
}

func endless(read *atomic.Int64) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		for yield(format.Record{}, nil) {
			read.Add(1)
		}
	}
}

func TestEveryRecordComesOutInOrderWhateverItsNeighbours(t *testing.T) {
	texts := []string{"", "a", "poison", "unreadable", strings.Repeat("long", 10_000)}
	rapid.Check(t, func(rt *rapid.T) {
		var in, out []format.Record
		for i, s := range rapid.SliceOf(rapid.SampledFrom(texts)).Draw(rt, "texts") {
			rec := format.Record{
				Document: text.Document{ID: strconv.Itoa(i), Text: s},
				File:     "f",
				Line:     i + 1,
				Running:  i%3 == 0,
			}
			if s == "unreadable" {
				rec.Err = errors.New("unreadable")
			}
			in = append(in, rec)
		}
		err := Run(t.Context(), emphasis, sequence(in...), func(batch []format.Record) error {
			out = append(out, batch...)
			return nil
		})
		if err != nil || len(out) != len(in) {
			rt.Fatalf("%d in, %d out, %v", len(in), len(out), err)
		}
		for i, rec := range out {
			got, want := fmt.Sprint(
				rec.Err,
			), map[string]string{"poison": fmt.Sprintf("f:%d: refused", i+1), "unreadable": "unreadable"}[in[i].Text]
			if want == "" {
				got, want = rec.Words[0].Text, fmt.Sprint(in[i].Text, in[i].Running)
			}
			if rec.ID != in[i].ID || got != want {
				rt.Fatalf("record %d is %s: %.20s", i, rec.ID, got)
			}
		}
	})
}

func TestWhatNoRecordIsToBlameForEndsTheRun(t *testing.T) {
	for _, cause := range []error{salient.ErrOption, context.DeadlineExceeded} {
		err := Run(
			t.Context(),
			Task{Model: echo{cause}, Job: text.Keyphrases},
			endless(new(atomic.Int64)),
			func([]format.Record) error { return errors.New("emitted") },
		)
		if !errors.Is(err, cause) {
			t.Errorf("got %v, want %v", err, cause)
		}
	}
}

func TestReadingStaysAFewBatchesAhead(t *testing.T) {
	var read atomic.Int64
	enough, emitted := errors.New("enough"), 0
	err := Run(t.Context(), emphasis, endless(&read), func(batch []format.Record) error {
		runtime.Gosched()
		if ahead := int(read.Load()) - emitted; ahead > 4*recordsPerCore*runtime.GOMAXPROCS(0) {
			t.Fatalf("%d records are held", ahead)
		}
		if emitted += len(batch); emitted > 20_000 {
			return enough
		}
		return nil
	})
	if !errors.Is(err, enough) {
		t.Error(err)
	}
}

func TestARecordIsAnsweredWhileTheReaderWaitsAndCancelDoesNotWaitForIt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var answered []format.Record
	err := Run(ctx, emphasis, func(yield func(format.Record, error) bool) {
		yield(format.Record{}, nil)
		<-t.Context().Done()
	}, func(batch []format.Record) error {
		answered = slices.Clone(batch)
		cancel()
		return nil
	})
	if len(answered) != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("%d answers, %v", len(answered), err)
	}
}

func TestTheStyleComesFromTheUserThenTheOutputThenTheRecordThenItsFormat(t *testing.T) {
	captions, card := &format.Format{Style: text.Speech}, &format.Format{Style: text.Poster}
	for _, c := range []struct {
		asked text.Style
		to    *format.Format
		want  []text.Style
	}{
		{"", nil, []text.Style{"", text.Speech, text.Slide}},
		{"", card, []text.Style{text.Poster, text.Poster, text.Poster}},
		{text.Prose, card, []text.Style{text.Prose, text.Prose, text.Prose}},
	} {
		task := emphasis
		task.Emphasis.Style = c.asked
		task.WritesTo(c.to)
		batch := []format.Record{{}, {Format: captions}, {Format: captions, Style: text.Slide}}
		if err := task.Mark(t.Context(), batch); err != nil {
			t.Fatal(err)
		}
		for i, rec := range batch {
			if want := "false" + string(c.want[i]); rec.Words[0].Text != want {
				t.Errorf("asked for %q: record %d has %q, not %q", c.asked, i, rec.Words[0].Text, want)
			}
		}
	}
}

func TestOnlyTheRecordsInAnotherLanguageAreRefused(t *testing.T) {
	task := Task{Model: echo{err: &salient.LanguageError{Documents: []int{1}}}, Job: text.Emphasis}
	batch := []format.Record{
		{Err: errors.New("unreadable")},
		{Document: text.Document{Text: "a"}},
		{Document: text.Document{Text: "b"}, File: "in", Line: 3},
	}
	if err := task.Mark(t.Context(), batch); err != nil || batch[1].Err != nil || len(batch[1].Words) != 1 {
		t.Fatalf("got %v and %+v", err, batch[1])
	}
	if err := batch[2].Err; !errors.Is(err, ErrLanguage) || !strings.HasPrefix(err.Error(), "in:3: ") {
		t.Errorf("got %v", err)
	}
}
