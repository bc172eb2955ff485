package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/salient/salient/distributed/internal/loopback"
)

func init() {
	beam.RegisterRunner("cancelled", func(context.Context, *beam.Pipeline) (beam.PipelineResult, error) {
		return nil, loopback.Enter() // as TestMain demands of every run
	})
}

// obstruct puts a folder where a job is to write a file, which fails the job there. It returns the way to mend that.
func obstruct(t *testing.T, dir, file string) (mend func()) {
	t.Helper()
	path := filepath.Join(dir, file)
	check(t, os.MkdirAll(path, 0o777))
	return func() { check(t, os.Remove(path)) }
}

func savedShards(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "out/_resume/part-*"))
	check(t, err)
	return paths
}

func TestAFailedJobGoesOnFromItsWholeShards(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "in/a.jsonl", abstracts("a", 10)+`{"id":"blank","text":""}`+"\n{broken\n")
	write(t, dir, "in/b.jsonl", abstracts("b", 4))
	job := []string{"--input", "in", "--output", "out", "--shard_size", "5", "--to", "csv"}
	mend := obstruct(t, dir, "out/digest/report.html")
	says(t, onBeam(t, dir, exitFailed, slices.Concat(job, []string{"--terms", "3"})...), "cannot write out/digest")
	mend()
	says(t, onBeam(t, dir, exitFailed, slices.Concat(job, []string{"--no_digest"})...), "unfinished digest")

	// One shard was not reached, and one is damaged.
	saved := savedShards(t, dir)
	if len(saved) != 4 {
		t.Fatalf("the saved shards are %q", saved)
	}
	check(t, os.Remove(saved[1]))
	check(t, os.Remove(filepath.Join(dir, "out/results/part-000000-00001.csv")))
	write(t, dir, "out/results/.part-000000-00001.csv-KILLED.draft", "id,te")
	packed, err := os.ReadFile(saved[3])
	check(t, err)
	packed[len(packed)-5] ^= 1
	check(t, os.WriteFile(saved[3], packed, 0o666))

	says(t, onBeam(t, dir, exitFailed, job...), ", resumed ")
	onBeam(t, dir, exitFailed, slices.Concat(job, []string{"--output", "unbroken"})...)
	same(t, "the output", tree(t, dir, "out"), tree(t, dir, "unbroken"))
	onCLI(t, dir, 1, "digest", "in", "-o", "cli")
	sameDigest(t, dir, "out/digest", "cli")
	if _, err := os.Stat(filepath.Join(dir, "out/_resume")); err == nil {
		t.Error("the checkpoint outlived the job")
	}
	says(t, onBeam(t, dir, exitFailed, job...), "earlier run")
}

func TestOnlyTheSameJobGoesOn(t *testing.T) {
	dir := t.TempDir()
	texts := abstracts("a", 3)
	write(t, dir, "in/a.jsonl", texts)
	write(t, dir, "never.txt", "carbon\n")
	job := []string{"--job", "emphasis", "--input", "in", "--output", "out", "--never", "never.txt"}
	run := func(status int, more ...string) string {
		t.Helper()
		return onBeam(t, dir, status, slices.Concat(job, more)...)
	}
	says(t, run(exitFailed, "--model", "mistyped"), "cannot load the model") // it has done nothing, and binds no one
	mend := obstruct(t, dir, "out/results/part-000000-00000.jsonl")
	says(t, run(exitFailed), "cannot write out/results")
	mend()

	says(t, run(exitFailed, "--top", "1", "--to", "csv"), "differs from it in Write.Format and Emphasis.Top")
	says(t, run(exitFailed, "--shard_size", "2"), "Read.ShardSize")
	says(t, run(exitFailed, "--model", "best"), "in Model")
	write(t, dir, "never.txt", "gold\n")
	says(t, run(exitFailed), "Emphasis.Never")
	write(t, dir, "never.txt", "carbon\n")
	write(t, dir, "in/0.jsonl", texts)
	says(t, run(exitFailed), "InputFiles")
	check(t, os.Remove(filepath.Join(dir, "in/0.jsonl")))
	write(t, dir, "in/a.jsonl", strings.Replace(texts, "gold", "zinc", 1))
	says(t, run(exitFailed), "the content of in/a.jsonl")

	// Even without the checksum that refuses it, the changed file does not get the saved results.
	check(t, os.Remove(filepath.Join(dir, "out/_resume/input-000000.checksum")))
	says(t, run(0), "read 3, marked 3")
	got, _ := joined(t, dir, "out/results/*")
	same(t, "results", got, onCLI(t, dir, 0, "emphasize", "in/a.jsonl", "--never", "carbon", "--to", "jsonl"))
}

// A runner reports no failure for a job that was cancelled, nor does this one, which runs nothing.
func TestAJobThatIsCancelledKeepsItsShards(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "in.jsonl", abstracts("a", 2))
	job := []string{"--job", "emphasis", "--input", "in.jsonl", "--output", "out"}
	mend := obstruct(t, dir, "out/results/part-000000-00000.jsonl")
	onBeam(t, dir, exitFailed, job...)
	mend()
	write(t, dir, "out/_resume/finished", "") // as Prism may leave it after a failure

	onBeam(t, dir, 0, slices.Concat(job, []string{"--runner", "cancelled"})...)
	says(t, onBeam(t, dir, 0, job...), "read 2, resumed 2, marked 0")
}

func TestNewWeightsUnderTheOldNameDoNotGoOn(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "in.jsonl", abstracts("a", 2))
	job := []string{"--job", "keywords", "--model", "model", "--input", "in.jsonl", "--output", "out", "--top", "2"}
	trainKeywords(t, dir, "gold films")
	mend := obstruct(t, dir, "out/results/part-000000-00000.jsonl")
	says(t, onBeam(t, dir, exitFailed, job...), "cannot write out/results")
	mend()

	check(t, os.Remove(filepath.Join(dir, "model")))
	trainKeywords(t, dir, "glass")
	says(t, onBeam(t, dir, exitFailed, job...), "the content of the model")

	check(t, os.Remove(filepath.Join(dir, "out/_resume/model.checksum")))
	says(t, onBeam(t, dir, 0, job...), "read 2, marked 2")
	got, _ := joined(t, dir, "out/*/*")
	want := onCLI(t, dir, 0, "keywords", "in.jsonl", "--model", "model", "--top", "2", "--to", "jsonl")
	same(t, "results", got, want)
}

func trainKeywords(t *testing.T, dir, keyword string) {
	t.Helper()
	write(t, dir, "labels.jsonl", `{"text":"We grew gold films on glass.","keywords":["`+keyword+`"]}`)
	onCLI(t, dir, 0, "train", "keywords", "--data", "labels.jsonl", "--holdout", "0", "--epochs", "1", "-o", "model")
}
