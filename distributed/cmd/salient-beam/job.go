package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/salient/salient"
	"github.com/salient/salient/distributed"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// digestOnly is the job whose input is keyphrase results.
const digestOnly = "digest"

// The folders of the output.
const resultsDir, badDir, digestDir = "/results", "/bad", "/digest"

// job is what the flags ask for.
type job struct {
	name, input, output, model     string
	thesaurus                      string
	settings                       []setting
	task                           pipeline.Task // without a job, if that is digestOnly
	read                           distributed.ReadOptions
	write                          distributed.WriteOptions
	digest                         distributed.DigestOptions
	noDigest, exposePrism, verbose bool
}

// parseFlags spells the flags with underscores, as Beam does its own.
func parseFlags() *job {
	j, f := &job{}, ownFlags
	f.StringVar(&j.name, "job", string(text.Keyphrases), jobs.Choice()+"; or digest, for input that holds keyphrase results")
	f.StringVar(&j.input, "input", "", "a `glob` of files, local or on gs:// or s3:// (required)")
	f.StringVar(&j.output, "output", "", "a `folder` that holds no earlier output (required)")
	f.StringVar(&j.model, "model", salient.Small, "small, best, or the path of a model file, local or remote")
	j.registerOptions(f)
	f.StringVar(&j.read.Format, "from", "", "the input's `format` (default: by its name and content)")
	f.StringVar(&j.read.Encoding, "encoding", "", "the charset of text files that are not UTF-8, such as windows-1252")
	f.StringVar(&j.read.TextField, "text_field", "", "the field that holds the text (default: text, abstract ...)")
	f.StringVar(&j.read.IDField, "id_field", "", "the field that holds the id (default: id)")
	f.IntVar(&j.read.ShardSize, "shard_size", distributed.DefaultShardSize, "the most records in one file of results")
	f.StringVar(&j.write.Format, "to", "jsonl", "the results' `format`, such as parquet")
	f.StringVar(&j.write.Offsets, "offsets", "", "the `unit` of offsets: codepoints, bytes or utf16 (default: codepoints, or the format's own)")
	f.BoolVar(&j.noDigest, "no_digest", false, "write the results alone")
	f.IntVar(&j.digest.Terms, "terms", 0, "digest: count at most this many terms (default: as salient digest)")
	f.StringVar(&j.digest.Title, "title", "", "digest: the page's title")
	f.BoolVar(&j.digest.KeepGeneric, "keep_generic", false, `digest: also count words such as "method" and "results"`)
	f.BoolVar(&j.digest.AuthorKeywords, "author_keywords", false, "digest: also count the authors' own keywords")
	f.BoolVar(&j.digest.KeepDuplicates, "keep_duplicates", false, "digest: list the duplicate papers, but merge none")
	f.StringVar(&j.thesaurus, "thesaurus", "", "digest: merge, drop, retype or add terms as this local `file` says")
	f.Func("having", "digest: keep only the papers that have one of these `terms`; it may be repeated", func(s string) error {
		j.digest.Having = append(j.digest.Having, format.SplitList(s))
		return nil
	})
	f.Func("pairs", "digest: pair the terms of these two `types` (default: task,process)", func(s string) error {
		j.digest.Pairs = format.SplitList(s)
		return nil
	})
	f.IntVar(&j.digest.Period, "period", 0, "digest: compare periods of so many years (default: pool the thin years)")
	f.Float64Var(&j.digest.FDR, "fdr", 0, "digest: the false discovery rate of trends (default: as salient digest)")
	f.IntVar(&j.digest.MapTerms, "map_terms", 0, "digest: put so many terms on the map (default: as salient digest)")
	f.BoolVar(&j.exposePrism, "expose_prism", false, "let the built-in runner listen on every network interface")
	f.BoolVar(&j.verbose, "verbose", false, "show the built-in runner's log")
	f.VisitAll(share)
	flag.Usage = usage
	flag.Parse()

	j.output, j.digest.Offsets = strings.TrimSuffix(j.output, "/"), j.write.Offsets
	return j
}

// validate checks the flags, and completes the options from them.
func (j *job) validate() (err error) {
	if j.thesaurus != "" {
		if j.digest.Thesaurus, err = os.ReadFile(j.thesaurus); err != nil {
			return err
		}
	}
	row := jobs.Find(j.name)
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("%q follows the flags; put quotes around the glob of --input, so that the shell leaves it alone", flag.Arg(0))
	case j.input == "" || j.output == "":
		return errors.New("give --input and --output")
	case j.name == digestOnly:
		j.read.Labels = true
		err := j.applySettings([]jobs.Option{
			{Name: "top", Target: (*jobs.Count)(&j.digest.Top)},
			{Name: "threshold", Target: (*jobs.Threshold)(&j.digest.Threshold)},
			{Name: "never", Target: (*jobs.Phrases)(&j.digest.Never)},
		})
		return errors.Join(err, j.read.Validate(), j.write.Validate(), j.digest.Validate())
	case row == nil:
		return fmt.Errorf("--job is %q; use %s, or %s", j.name, strings.Join(jobs.Names(), ", "), digestOnly)
	}
	j.task.Job, j.read.Job, j.write.Job = row.Name, row.Name, row.Name
	if err := j.applySettings(row.Options(&j.task.Options)); err != nil {
		return err
	}
	j.read.Labels = j.task.Keyphrases.Given != salient.GivenNothing
	j.noDigest = j.noDigest || row.Marks != format.Spans
	if to, err := registry.Writer(j.write.Format, row.Marks); err == nil {
		j.task.WritesTo(to)
	}
	return errors.Join(j.task.Validate(), j.read.Validate(), j.write.Validate(), j.digest.Validate())
}

// checkFiles finds, before any worker starts, what would fail the job or mix its shards with an earlier run's.
func (j *job) checkFiles(ctx context.Context) error {
	if info, err := os.Stat(j.input); err == nil && info.IsDir() {
		j.input = filepath.Join(j.input, "*")
	}
	inputs, err := distributed.Match(ctx, j.input)
	if err != nil {
		return err
	}
	if len(inputs) == 0 {
		return fmt.Errorf("no file matches %s", j.input)
	}
	for _, dir := range []string{resultsDir, badDir, digestDir, digestDir + "/*"} {
		old, err := distributed.Match(ctx, j.output+dir+"/*")
		if err != nil {
			return err
		}
		if len(old) > 0 {
			return fmt.Errorf("%s is left from an earlier run; remove that run's output, or give another --output", old[0])
		}
	}
	return nil
}

func (j *job) build(s beam.Scope) {
	records, bad := distributed.Read(s, j.input, j.read)
	if j.name != digestOnly {
		var failed beam.PCollection
		records, failed = j.mark(s, records)
		bad = beam.Flatten(s, bad, failed)
		distributed.Write(s, j.output+resultsDir, records, j.write)
	}
	distributed.WriteBad(s, j.output+badDir, bad)
	if !j.noDigest {
		distributed.Digest(s, j.output+digestDir, beam.Flatten(s, records, bad), j.digest)
	}
}

// checkBad makes bad records the run's failure, as they are the salient command's, once all else is written.
func (j *job) checkBad(ctx context.Context) error {
	bad, err := distributed.Match(ctx, j.output+badDir+"/*")
	if err == nil && len(bad) > 0 {
		return fmt.Errorf("some records are bad; the others are done, and %s says what is wrong with these", j.output+badDir)
	}
	return err
}
