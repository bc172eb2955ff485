package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/memfs"

	"github.com/salient/salient"
	"github.com/salient/salient/distributed"
	"github.com/salient/salient/distributed/internal/loopback"
	"github.com/salient/salient/text"
)

const ownText = "Zinc oxide was sputtered."

// ownPipeline joins a record of its own making to a Parquet file, on a file system that cannot seek, as the
// object stores cannot. It saves the shards as own.jsonl.
func ownPipeline(ctx context.Context) error {
	beam.Init()
	if err := loopback.Enter(); err != nil {
		return err
	}
	data, err := os.ReadFile("in/c.parquet")
	if err != nil {
		return err
	}
	memfs.Write("memfs://in/c.parquet", data)

	p, s := beam.NewPipelineWithRoot()
	read, _ := distributed.Read(s, "memfs://in/*", distributed.ReadOptions{})
	own := beam.Create(s, distributed.Record{Document: text.Document{ID: "1", Text: ownText}})
	results, _ := distributed.Extract(s, beam.Flatten(s, read, own), salient.Small, salient.KeyphraseOptions{Flat: true})
	distributed.Write(s, "memfs://out/", results, distributed.WriteOptions{})
	words, _ := distributed.Emphasize(s, own, salient.Small, salient.EmphasisOptions{Top: 2})
	distributed.Write(s, "words", words, distributed.WriteOptions{Job: text.Emphasis})
	keywords, _ := distributed.Keywords(s, own, salient.Small, salient.KeywordOptions{Top: 1})
	distributed.Write(s, "keywords", keywords, distributed.WriteOptions{Job: text.Keywords})
	distributed.Digest(s, "digest", results, distributed.DigestOptions{})
	if _, err := beam.Run(ctx, "prism", p); err != nil {
		return err
	}

	shards, err := distributed.Match(ctx, "memfs://out/*")
	if err != nil || len(shards) != 2 {
		return fmt.Errorf("shards %q: %w", shards, err)
	}
	var all []byte
	for _, shard := range shards {
		data, err := filesystem.Read(ctx, memfs.New(ctx), shard)
		if err != nil {
			return err
		}
		all = append(all, data...)
	}
	return os.WriteFile("own.jsonl", all, 0o666)
}

func TestTransformsInAPipelineOfOnesOwn(t *testing.T) {
	dir := corpus(t)
	if said, status := as(t, "library", dir); status != 0 {
		t.Fatal(said)
	}
	got, _ := joined(t, dir, "own.jsonl")
	want := onCLI(t, dir, 0, "keyphrases", filepath.Join("in", "c.parquet"), "--flat", "--to", "jsonl") +
		onCLI(t, dir, 0, "keyphrases", "-t", ownText, "--flat", "--to", "jsonl")
	inOrder := func(lines string) string { return strings.Join(slices.Sorted(strings.Lines(lines)), "") }
	same(t, "results", inOrder(got), inOrder(want))

	got, _ = joined(t, dir, "words/*")
	same(t, "emphasis", got, onCLI(t, dir, 0, "emphasize", "-t", ownText, "--top", "2", "--to", "jsonl"))
	got, _ = joined(t, dir, "keywords/*")
	same(t, "keywords", got, onCLI(t, dir, 0, "keywords", "-t", ownText, "--top", "1", "--to", "jsonl"))
	got, _ = joined(t, dir, "digest/sources.csv")
	says(t, got, "c.parquet,9,0,0,0,9")
}
