package distributed

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
)

func init() {
	beam.RegisterDoFn(&finishFn{})
	beam.RegisterFunction(noFileName)
}

// The names of a checkpoint's folder and files.
const (
	checkpointDir  = "_resume"
	manifestFile   = "job.json"
	finishedFile   = "finished"
	checksumSuffix = ".checksum"
	savedSuffix    = ".gob.gz"
)

// The files of a job, as globs within its output folder.
var (
	savedGlobs  = []string{checkpointDir + "/*" + savedSuffix}
	shardGlobs  = []string{resultsDir + "/*", badDir + "/*"}
	digestGlobs = []string{digestDir + "/*", digestDir + "/*/*"}
	draftGlobs  = []string{
		resultsDir + "/" + anyDraft, badDir + "/" + anyDraft, digestDir + "/" + anyDraft, digestDir + "/*/" + anyDraft,
	}
)

// checkpoint is what an unfinished job keeps in its output folder: its manifest, the checksums of its model and input
// files, and the marked records of each whole shard. The results cannot stand in for those, because most formats lose
// something that the digest needs.
type checkpoint struct {
	Output string
}

func (c checkpoint) dir() string { return join(c.Output, checkpointDir) }

// open starts a checkpoint, or makes sure that the one which is there is of the same job.
func (c checkpoint) open(ctx context.Context, job manifest, digests bool) error {
	earlier, err := c.firstMatch(ctx, slices.Concat(shardGlobs, digestGlobs, savedGlobs))
	if err != nil {
		return err
	}
	if earlier == "" {
		return c.start(ctx, job)
	}
	data, err := readFile(ctx, join(c.dir(), manifestFile))
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s is left from an earlier run; remove that run's output, or give another folder", earlier)
	} else if err != nil {
		return err
	}
	var unfinished manifest
	if err := json.Unmarshal(data, &unfinished); err != nil {
		return fmt.Errorf("%s is damaged; remove %s to start afresh", join(c.dir(), manifestFile), c.Output)
	}
	if names := job.differences(unfinished); len(names) > 0 {
		return c.changed(strings.Join(names, " and ") + " (see " + join(c.dir(), manifestFile) + ")")
	}
	if !digests {
		if err := c.checkNoDigest(ctx); err != nil {
			return err
		}
	}
	return removeFiles(ctx, c.dir(), finishedFile)
}

func (c checkpoint) checkNoDigest(ctx context.Context) error {
	part, err := c.firstMatch(ctx, digestGlobs)
	if part != "" {
		return fmt.Errorf("%s is part of an unfinished digest; remove its folder to go on without one", part)
	}
	return err
}

// start replaces the checkpoint of any job that failed before its first shard, since that has nothing to lose.
func (c checkpoint) start(ctx context.Context, job manifest) error {
	if err := removeFiles(ctx, c.Output, checkpointDir+"/*"); err != nil {
		return err
	}
	return writeFile(ctx, c.dir(), manifestFile, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(job)
	})
}

// firstMatch returns a file of the output that one of the globs matches, or "".
func (c checkpoint) firstMatch(ctx context.Context, globs []string) (string, error) {
	for _, glob := range globs {
		paths, err := Match(ctx, join(c.Output, glob))
		if err != nil {
			return "", err
		}
		if len(paths) > 0 {
			return paths[0], nil
		}
	}
	return "", nil
}

func (c checkpoint) changed(what string) error {
	return fmt.Errorf("%s holds an unfinished job, and this one differs from it in %s; "+
		"undo that change to go on, or remove the folder to start afresh", c.Output, what)
}

// pin stores a checksum under a name, and fails if an earlier run has stored another. It is called by the workers,
// because only they read the model and the input.
func (c checkpoint) pin(ctx context.Context, name, what, checksum string) error {
	name += checksumSuffix
	stored, err := readFile(ctx, join(c.dir(), name))
	switch {
	case errors.Is(err, os.ErrNotExist):
		return writeFile(ctx, c.dir(), name, func(w io.Writer) error {
			_, err := io.WriteString(w, checksum)
			return err
		})
	case err == nil && string(stored) != checksum:
		return c.changed("the content of " + what)
	}
	return err
}

func (c checkpoint) save(ctx context.Context, name string, records []Record) error {
	encoded := make([]gobRecord, len(records))
	for i, r := range records {
		encoded[i] = newGobRecord(r)
	}
	return writeFile(ctx, c.dir(), name+savedSuffix, func(w io.Writer) error {
		packer := gzip.NewWriter(w)
		return errors.Join(gob.NewEncoder(packer).Encode(encoded), packer.Close())
	})
}

func (c checkpoint) load(ctx context.Context, name string) ([]Record, error) {
	packed, err := readFile(ctx, join(c.dir(), name+savedSuffix))
	if err != nil {
		return nil, err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(unpacker) // gzip compares its checksum only at the end
	if err != nil {
		return nil, err
	}
	var encoded []gobRecord
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&encoded); err != nil {
		return nil, err
	}
	records := make([]Record, len(encoded))
	for i, r := range encoded {
		records[i] = r.record()
	}
	return records, nil
}

// finishAfter leaves a file in the checkpoint once the steps that name what they write have all ended.
func (c checkpoint) finishAfter(s beam.Scope, written []beam.PCollection) {
	atLeastOne := beam.ParDo(s, noFileName, beam.Impulse(s))
	names := beam.Flatten(s, append(written, atLeastOne)...)
	beam.ParDo0(s, &finishFn{Checkpoint: c}, beam.GroupByKey(s, beam.AddFixedKey(s, names)))
}

func noFileName([]byte) string { return "" }

type finishFn struct {
	Checkpoint checkpoint
}

func (fn *finishFn) ProcessElement(ctx context.Context, _ int, _ func(*string) bool) error {
	return writeFile(ctx, fn.Checkpoint.dir(), finishedFile, func(io.Writer) error { return nil })
}

// removeIfFinished is for a job whose runner has reported no failure. Neither sign is enough alone: beam.Run also
// returns nil for a job that was cancelled or is still running, and Prism may run the last step of one that failed.
func (c checkpoint) removeIfFinished(ctx context.Context) error {
	if _, err := readFile(ctx, join(c.dir(), finishedFile)); errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// The manifest goes first, so that no later run goes on from a checkpoint that has lost its checksums.
	globs := append([]string{checkpointDir + "/" + manifestFile, checkpointDir + "/*"}, draftGlobs...)
	if !isRemote(c.Output) {
		globs = append(globs, checkpointDir)
	}
	return removeFiles(ctx, c.Output, globs...)
}
