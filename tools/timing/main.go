// Command timing is Salient's side of tools/peers.py. Its argument is the small model's folder. Each line of its
// input is a JSON request, {"work", "texts"}, and it answers with the seconds that the work took.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

func main() {
	requests := json.NewDecoder(os.Stdin)
	for {
		var request struct {
			Work  string
			Texts []string
		}
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		docs := make([]text.Document, len(request.Texts))
		for i, s := range request.Texts {
			docs[i].Text = s
		}
		took, err := measure(context.Background(), request.Work, docs)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(took.Seconds())
	}
}

func measure(ctx context.Context, work string, docs []text.Document) (time.Duration, error) {
	small, err := salient.Load(ctx, salient.Small)
	start := time.Now()
	switch {
	case err != nil:
	case work == "one by one":
		for i := 0; i < len(docs) && err == nil; i++ {
			_, err = small.Emphasize(ctx, docs[i].Text, salient.EmphasisOptions{})
		}
	case work == "emphasize":
		_, err = small.EmphasizeAll(ctx, docs, salient.EmphasisOptions{})
	case work == "extract":
		_, err = small.ExtractAll(ctx, docs, salient.KeyphraseOptions{})
	case work == "encode":
		return encode(ctx, docs)
	case work == "train":
		return fineTune(ctx, docs)
	default:
		err = fmt.Errorf("no work %q", work)
	}
	return time.Since(start), err
}

// encode times the keyphrase model without its heads.
func encode(ctx context.Context, docs []text.Document) (time.Duration, error) {
	var shards [][]byte
	for _, name := range []string{model.PhrasesPart, "shared"} {
		shard, err := os.ReadFile(filepath.Join(os.Args[1], name+".safetensors"))
		if err != nil {
			return 0, err
		}
		shards = append(shards, shard)
	}
	file, err := model.Trusted(shards...)
	if err != nil {
		return 0, err
	}
	part, ok := file.Part(model.PhrasesPart)
	if !ok || part.Body == nil {
		return 0, fmt.Errorf("%s has no backbone for keyphrases", os.Args[1])
	}
	e, err := encoder.New(&nn.Weights{From: part.Tensors}, part.Body.Encoder)
	if err != nil {
		return 0, err
	}
	runtime.GC()
	start := time.Now()
	_, windows, err := e.ReadAll(ctx, docs, part.Body.Cut)
	if err == nil {
		err = e.Infer(ctx, windows, func(g *nn.Graph, b encoder.Batch, _ int) { e.Encode(g, b.IDs, b.Texts, nil) })
	}
	return time.Since(start), err
}

// fineTune times the second of two epochs, so that loading and first allocations do not count.
func fineTune(ctx context.Context, docs []text.Document) (time.Duration, error) {
	for i, doc := range docs {
		for j, span := range text.Words(doc.Text) {
			docs[i].Words = append(docs[i].Words, text.Word{Span: span, Score: float64(j % 2)})
		}
	}
	var ends [3]time.Time
	_, err := salient.Train(ctx, text.Emphasis, docs, salient.TrainOptions{
		Epochs:   2,
		Progress: func(p salient.Progress) { ends[p.Epoch] = time.Now() },
	})
	return ends[2].Sub(ends[1]), err
}
