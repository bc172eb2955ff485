package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// openInput lists the files. What they already have in the way of marks is read unless the flags ask for new ones.
func (d *digestRun) openInput(
	ctx context.Context, paths []string, markAgain bool,
) (iter.Seq2[format.Record, error], error) {
	if len(paths) == 0 {
		if terminalWidth(d.stdin) > 0 {
			return nil, usagef("name the files or folders that hold the papers, or the results of 'salient keyphrases'")
		}
		paths = []string{"-"}
	}
	from, opts, err := d.readOptions(ctx, text.Keyphrases, &d.input)
	if err != nil {
		return nil, err
	}
	opts.Labels = !markAgain
	files, err := d.listSources(paths, from, opts)
	return registry.Records(files, from, opts), err
}

// gather reads the records into a spool, and runs the model on those that are not results yet.
func (d *digestRun) gather(ctx context.Context, records iter.Seq2[format.Record, error], spool *digest.Spool) error {
	bar := d.progress("digest, reading", "records")
	defer bar.Done()
	return pipeline.Run(ctx, d, records, func(batch []format.Record) error {
		for _, rec := range batch {
			// A result that says why its record failed was reported when it was made.
			if rec.Err != nil && !errors.Is(rec.Err, format.ErrNoResult) {
				d.bad++
				d.reportBad(rec.Err)
			}
			d.inputLost = d.inputLost || rec.RestLost
			if err := spool.Add(rec); err != nil {
				return err
			}
		}
		bar.SetRecords(spool.Records, batch[len(batch)-1].Progress)
		return nil
	})
}

// Mark makes d a pipeline.Marker. It loads the model only if a record needs it.
func (d *digestRun) Mark(ctx context.Context, batch []format.Record) error {
	var places []int
	var unmarked []format.Record
	for i, rec := range batch {
		if rec.Err != nil || rec.Phrases != nil || rec.Keywords != nil {
			continue
		}
		if isRowOfPhrases(rec) {
			return fmt.Errorf("%s is a table of phrases, which lacks the papers' texts; "+
				"name the papers themselves, or their results in JSONL or Parquet", rec.File)
		}
		places = append(places, i)
		unmarked = append(unmarked, rec)
	}
	if len(unmarked) == 0 {
		return nil
	}
	if d.task.Model == nil {
		model, err := d.loadModel(ctx, d.model, d.task.Job)
		if err != nil {
			return err
		}
		d.task.Model = model
	}
	if err := d.task.Mark(ctx, unmarked); err != nil {
		return err
	}
	for n, i := range places {
		batch[i] = digest.AsWritten(unmarked[n])
		batch[i].Progress = unmarked[n].Progress
	}
	return nil
}

// isRowOfPhrases tells a row of a table that Salient wrote, which would pass for a very short paper.
func isRowOfPhrases(rec format.Record) bool {
	meta, _ := format.ParseMeta(rec.Meta) // readers make only objects
	for _, column := range []string{"term", "type", "score", "start", "end"} {
		if _, has := meta.At(column); !has {
			return false
		}
	}
	return true
}

// passes returns the spool as a corpus that shows its progress, and ends with the context.
func (d *digestRun) passes(ctx context.Context, spool *digest.Spool) digest.Corpus {
	pass := 0
	return func(yield func(digest.Record, error) bool) {
		pass++
		bar := d.progress(fmt.Sprintf("digest, pass %d of %d", pass, len(d.options.Passes())), "records")
		defer bar.Done()
		var done int64
		for rec, err := range spool.All {
			if !yield(rec, errors.Join(err, ctx.Err())) {
				return
			}
			done++
			bar.Set(done, int64(spool.Records))
		}
	}
}
