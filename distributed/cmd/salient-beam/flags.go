package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/salient/salient"
	"github.com/salient/salient/distributed"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// command is what the flags ask for.
type command struct {
	job       distributed.Job // validate completes it from the fields below
	jobName   string
	settings  []setting
	digest    distributed.DigestOptions
	thesaurus string
	noDigest  bool

	exposePrism, verbose bool
}

// parseFlags spells the flags with underscores, as Beam does its own.
func parseFlags() *command {
	c, f := &command{}, ownFlags
	f.StringVar(&c.jobName, "job", string(text.Keyphrases),
		jobs.Choice()+"; or digest, for input that holds keyphrase results")
	f.StringVar(&c.job.Model, "model", salient.Small,
		"the name of a built-in model, or the path of a model file, local or remote")
	f.BoolVar(&c.exposePrism, "expose_prism", false, "let the built-in runner listen on every network interface")
	f.BoolVar(&c.verbose, "verbose", false, "show the built-in runner's log")
	c.registerFileFlags(f)
	c.registerOptions(f)
	c.registerDigestFlags(f)
	f.VisitAll(share)
	flag.Usage = usage
	flag.Parse()
	return c
}

func (c *command) registerFileFlags(f *flag.FlagSet) {
	read, write := &c.job.Read, &c.job.Write
	f.StringVar(&c.job.Input, "input", "", "a `glob` of files, local or on gs:// or s3:// (required)")
	f.StringVar(&c.job.Output, "output", "", "a new `folder`, or that of the same job if it failed (required)")
	f.StringVar(&read.Format, "from", "", "the input's `format` (default: by its name and content)")
	f.StringVar(&read.Encoding, "encoding", "", "the charset of text files that are not UTF-8, such as windows-1252")
	f.StringVar(&read.TextField, "text_field", "", "the field that holds the text (default: text, abstract ...)")
	f.StringVar(&read.IDField, "id_field", "", "the field that holds the id (default: id)")
	f.IntVar(&read.ShardSize, "shard_size", distributed.DefaultShardSize,
		"the most records that one worker marks and writes to one file")
	f.StringVar(&write.Format, "to", "jsonl", "the results' `format`, such as parquet")
	f.StringVar(&write.Offsets, "offsets", "",
		"the `unit` of offsets: codepoints, bytes or utf16 (default: codepoints, or the format's own)")
}

func (c *command) registerDigestFlags(f *flag.FlagSet) {
	d := &c.digest
	f.BoolVar(&c.noDigest, "no_digest", false, "write the results alone")
	f.IntVar(&d.Terms, "terms", 0, "digest: count at most this many terms (default: as salient digest)")
	f.StringVar(&d.Title, "title", "", "digest: the page's title")
	f.BoolVar(&d.KeepGeneric, "keep_generic", false, `digest: also count words such as "method" and "results"`)
	f.BoolVar(&d.AuthorKeywords, "author_keywords", false, "digest: also count the authors' own keywords")
	f.BoolVar(&d.KeepDuplicates, "keep_duplicates", false, "digest: list the duplicate papers, but merge none")
	f.StringVar(&c.thesaurus, "thesaurus", "", "digest: merge, drop, retype or add terms as this local `file` says")
	f.Func("having", "digest: keep only papers with one of these `terms`; it may be repeated", func(s string) error {
		d.Having = append(d.Having, format.SplitList(s))
		return nil
	})
	f.Func("pairs", "digest: pair the terms of these two `types` (default: task,process)", func(s string) error {
		d.Pairs = format.SplitList(s)
		return nil
	})
	f.IntVar(&d.Period, "period", 0, "digest: compare periods of so many years (default: pool the thin years)")
	f.Float64Var(&d.FDR, "fdr", 0, "digest: the false discovery rate of trends (default: as salient digest)")
	f.IntVar(&d.MapTerms, "map_terms", 0, "digest: put so many terms on the map (default: as salient digest)")
}

// validate checks the flags, and completes the job from them.
func (c *command) validate() (err error) {
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("%q follows the flags; put quotes around the glob of --input, "+
			"so that the shell leaves it alone", flag.Arg(0))
	case c.job.Input == "" || c.job.Output == "":
		return errors.New("give --input and --output")
	}
	if c.thesaurus != "" {
		if c.digest.Thesaurus, err = os.ReadFile(c.thesaurus); err != nil {
			return err
		}
	}
	c.digest.Offsets = c.job.Write.Offsets
	if !c.noDigest {
		c.job.Digest = &c.digest
	}
	if err := c.chooseJob(); err != nil {
		return err
	}
	return c.job.Validate()
}

// chooseJob names the job, and gives it the settings that mean something for it.
func (c *command) chooseJob() error {
	if c.jobName == string(distributed.DigestOnly) {
		c.job.Name = distributed.DigestOnly
		return c.applySettings([]jobs.Option{
			{Name: "top", Target: (*jobs.Count)(&c.digest.Top)},
			{Name: "threshold", Target: (*jobs.Threshold)(&c.digest.Threshold)},
			{Name: "never", Target: (*jobs.Phrases)(&c.digest.Never)},
		})
	}
	row := jobs.Find(c.jobName)
	if row == nil {
		names := strings.Join(jobs.Names(), ", ")
		return fmt.Errorf("--job is %q; use %s, or %s", c.jobName, names, distributed.DigestOnly)
	}
	var opts jobs.Options
	err := c.applySettings(row.Options(&opts))
	c.job.Name = row.Name
	c.job.Keyphrases = opts.Keyphrases
	c.job.Keywords = opts.Keywords
	c.job.Emphasis = opts.Emphasis
	return err
}
