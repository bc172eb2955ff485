// Command teach adds a model's phrases to records that have keywords, and prints them as JSONL. A run that learns the
// keywords then learns the phrases too, from the same pass of its encoder.
//
//	go run ./tools/teach MODEL FILE
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/text"
)

// threshold is low, since a phrase's score is learnt as its probability.
const threshold = 0.05

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: teach MODEL FILE")
	}
	if err := teach(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func teach(ctx context.Context, name, path string) error {
	teacher, err := salient.Load(ctx, name)
	if err != nil {
		return err
	}
	opts := format.ReadOptions{Context: ctx, Marks: format.Keywords, Labels: true}
	sources, err := registry.List(path, nil, opts)
	if err != nil {
		return err
	}
	for rec, err := range registry.Records(sources, nil, opts) {
		if err != nil {
			return err
		}
		taught, err := teacher.Extract(ctx, rec.Text, salient.KeyphraseOptions{Threshold: threshold})
		if errors.Is(err, salient.ErrLanguage) {
			continue
		}
		if err != nil {
			return err
		}
		rec.Phrases, rec.Relations = taught.Phrases, taught.Relations
		fmt.Printf("%s\n", jsonl.Marshal(rec, format.Spans, text.CodePoints))
	}
	return nil
}
