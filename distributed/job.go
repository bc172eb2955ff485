package distributed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// DigestOnly is the name of the [Job] that asks no model, and digests files that hold keyphrase results.
const DigestOnly text.Job = "digest"

// The folders of a job's output.
const (
	resultsDir = "results"
	badDir     = "bad"
	digestDir  = "digest"
)

// Job is a whole pipeline, from files of texts to a folder of results, as the salient-beam command runs it.
type Job struct {
	Name   text.Job // text.Keyphrases, which is the default, text.Keywords, text.Emphasis or DigestOnly
	Input  string   // a glob of files, as for Read
	Output string   // the folder that gets results/, bad/ and digest/
	Model  string   // as for Extract; empty means salient.Small

	// The Job of these two and ReadOptions.Labels are ignored, since they follow from the rest.
	Read  ReadOptions
	Write WriteOptions

	// A job uses only its own options.
	Keyphrases salient.KeyphraseOptions
	Keywords   salient.KeywordOptions
	Emphasis   salient.EmphasisOptions

	// Digest says how keyphrases are digested. If it is nil, they are not.
	Digest *DigestOptions
}

// Validate reports the options that are wrong.
func (j Job) Validate() error {
	switch {
	case j.Input == "" || j.Output == "":
		return errors.New("the job needs an input and an output")
	case strings.ContainsAny(j.Output, "*?["):
		return fmt.Errorf("the output is %s; name a folder without *, ? or [ in its path", j.Output)
	case j.Name == DigestOnly && j.Digest == nil:
		return errors.New("the job is a digest, and is to write none")
	case j.Name != DigestOnly:
		if err := checkJob(cmp.Or(j.Name, text.Keyphrases)); err != nil {
			return err
		}
	}
	j = j.completed()
	err := errors.Join(j.options().Validate(), j.Read.Validate(), j.Write.Validate())
	if j.Digest != nil {
		err = errors.Join(err, j.Digest.Validate())
	}
	return err
}

func (j Job) options() jobs.Options {
	return jobs.Options{Keyphrases: j.Keyphrases, Keywords: j.Keywords, Emphasis: j.Emphasis}
}

// completed fills in the defaults, and the options that follow from others.
func (j Job) completed() Job {
	j.Name = cmp.Or(j.Name, text.Keyphrases)
	j.Model = cmp.Or(j.Model, salient.Small)
	j.Read.ShardSize = cmp.Or(j.Read.ShardSize, DefaultShardSize)
	if j.Name == DigestOnly {
		j.Read.Job, j.Write.Job = text.Keyphrases, text.Keyphrases
		j.Read.Labels = true
		return j
	}
	j.Read.Job, j.Write.Job = j.Name, j.Name
	j.Read.Labels = j.Keyphrases.Given != salient.GivenNothing
	if jobs.Of(j.Name).Marks != format.Spans {
		j.Digest = nil
	}
	if to, err := j.Write.to(); err == nil {
		task := pipeline.Task{Options: j.options()}
		task.WritesTo(to)
		j.Emphasis = task.Emphasis
	}
	return j
}

// Run runs the job as [beam.Run] does. Bad records do not fail it: they are listed in the output's bad/.
//
// Until it has finished, the job keeps a checkpoint in the output's _resume/. If it fails or is cancelled, the same
// job goes on from the shards that are whole. Any other job is refused there, as it is in a folder whose job has
// finished. Only the options of the digest may change.
func (j Job) Run(ctx context.Context, runner string) (beam.PipelineResult, error) {
	if err := j.Validate(); err != nil {
		return nil, err
	}
	j = j.completed()
	inputs, err := Match(ctx, j.Input)
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("no file matches %s", j.Input)
	}
	saved := checkpoint{Output: j.Output}
	if err := saved.open(ctx, newManifest(j, inputs), j.Digest != nil); err != nil {
		return nil, err
	}
	p, s := beam.NewPipelineWithRoot()
	j.build(s, saved)
	result, err := beam.Run(ctx, runner, p)
	if err != nil {
		return result, err
	}
	if err := saved.removeIfFinished(ctx); err != nil {
		log.Warnf(ctx, "the job's checkpoint is left in %s: %v", saved.dir(), err)
	}
	return result, nil
}

func (j Job) build(s beam.Scope, saved checkpoint) {
	good, bad := readFiles(s.Scope("salient.Read"), j.Input, &readFn{Options: j.Read, Checkpoint: saved})
	records := beam.Flatten(s, good, bad)

	var written []beam.PCollection
	if j.Name == DigestOnly {
		records = beam.Reshuffle(s, records)
		written = append(written, writeShards(s.Scope("salient.WriteBad"), join(j.Output, badDir), bad, WriteOptions{}))
	} else {
		s := s.Scope("salient.Shards")
		fn := &shardFn{Checkpoint: saved, Model: j.Model, Options: j.options(), Write: j.Write, Emits: j.Digest != nil}
		var shards beam.PCollection
		records, shards = beam.ParDo2(s, fn, byShard(s, records))
		written = append(written, shards)
	}
	if j.Digest != nil {
		written = append(written, writeDigest(s, join(j.Output, digestDir), records, *j.Digest))
	}
	saved.finishAfter(s.Scope("salient.Finish"), written)
}
