package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/text"
)

// results are keyphrase results that can be read once for each pass of a digest.
type results struct {
	*app
	files   []registry.Source
	copies  []*os.File // of standard input and pipes, which can be read only once
	from    *format.Format
	options format.ReadOptions
	bad     int // records that could not be read
}

func (a *app) openResults(ctx context.Context, paths []string, flags *inputFlags) (r *results, err error) {
	if len(paths) == 0 {
		if terminalWidth(a.stdin) > 0 {
			return nil, usagef("name the files or folders that hold the results of 'salient keyphrases'")
		}
		paths = []string{"-"}
	}
	r = &results{app: a}
	if r.from, r.options, err = a.readOptions(ctx, text.Keyphrases, flags); err != nil {
		return nil, err
	}
	r.options.Labels = true
	for _, path := range paths {
		if err := r.add(path); err != nil {
			r.close()
			return nil, err
		}
	}
	return r, nil
}

func (r *results) add(path string) error {
	if path == "-" {
		return r.addCopy(format.StandardInput, r.input(r.options.Context))
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		pipe, err := os.Open(path)
		if err != nil {
			return err
		}
		defer pipe.Close()
		return r.addCopy(path, pipe)
	}
	found, err := r.sources([]string{path}, r.from, r.options)
	r.files = append(r.files, found...)
	return err
}

func (r *results) addCopy(name string, stream io.Reader) error {
	f, err := os.CreateTemp("", "salient-results-")
	if err == nil {
		_ = os.Remove(f.Name()) // where an open file can lose its name, not even a kill leaves the texts behind
		r.copies = append(r.copies, f)
		_, err = io.Copy(f, stream)
	}
	if err != nil {
		return fmt.Errorf("cannot keep a copy of %s, which is read three times: %w; name a file instead", name, err)
	}
	r.files = append(r.files, registry.Stream(name, f))
	return nil
}

func (r *results) close() {
	for _, f := range r.copies {
		f.Close()
		os.Remove(f.Name())
	}
}

// records yields the records for one pass. Whatever is wrong with them is reported in the first.
func (r *results) records(pass digest.Pass) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		for _, f := range r.copies {
			if _, err := f.Seek(0, io.SeekStart); err != nil {
				yield(format.Record{}, err)
				return
			}
		}
		opts, first := r.options, pass == digest.Sketch
		if !first {
			opts.Warn = func(string) {}
		}
		bar := r.progress(fmt.Sprintf("digest, pass %d of %d", pass+1, digest.Detail+1), "records")
		defer bar.Done()
		done, marked := 0, false
		for rec, err := range registry.Records(r.files, r.from, opts) {
			// A result that says why its record failed was reported when it was made.
			if first && err == nil && rec.Err != nil && !errors.Is(rec.Err, format.ErrNoResult) {
				r.bad++
				r.say("salient: " + rec.Err.Error())
			}
			if !yield(rec, err) {
				return
			}
			marked = marked || rec.Phrases != nil || errors.Is(rec.Err, format.ErrNoResult)
			if done++; rec.Progress > 0 {
				bar.Set(int64(done), int64(float64(done)/rec.Progress))
			}
		}
		if err := opts.Context.Err(); err != nil {
			yield(format.Record{}, err)
		} else if done > 0 && !marked {
			yield(format.Record{}, errors.New("the input has no keyphrases that can be read back, as those of JSON, Parquet and brat can; make such results with: salient keyphrases FILE -o results.jsonl"))
		}
	}
}
