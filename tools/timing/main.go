// Command timing is Salient's side of tools/peers.py. Each line of its input is a JSON request, {"work", "texts"},
// and it answers with the seconds that the work took.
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
	"slices"
	"strings"
	"time"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

func main() {
	ctx := context.Background()
	models, err := load(ctx)
	if err != nil {
		log.Fatal(err)
	}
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
		took, err := models.measure(ctx, request.Work, docs)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(took.Seconds())
	}
}

// models is Small, whole and in parts.
type models struct {
	small, withoutKeywords *salient.Model
	phrases                model.Part
}

func load(ctx context.Context) (m models, err error) {
	if m.small, err = salient.Load(ctx, salient.Small); err != nil {
		return m, err
	}
	dir, err := os.MkdirTemp("", "timing")
	if err != nil {
		return m, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "model")
	if err := m.small.Save(path); err != nil {
		return m, err
	}
	file, err := model.Open(path)
	if err != nil {
		return m, err
	}
	m.phrases, _ = file.Part(model.PhrasesPart)
	isKeywords := func(h model.StoredHead) bool { return h.Name == keyword.Kind.Name }
	m.phrases.Heads = slices.DeleteFunc(m.phrases.Heads, isKeywords)
	if err := model.NewFile(m.phrases).Save(path); err != nil {
		return m, err
	}
	m.withoutKeywords, err = salient.Load(ctx, path)
	return m, err
}

func (m models) measure(ctx context.Context, work string, docs []text.Document) (took time.Duration, err error) {
	start := time.Now()
	switch work {
	case "one by one":
		for i := 0; i < len(docs) && err == nil; i++ {
			_, err = m.small.Emphasize(ctx, docs[i].Text, salient.EmphasisOptions{})
		}
	case "emphasize":
		_, err = m.small.EmphasizeAll(ctx, docs, salient.EmphasisOptions{})
	case "extract":
		_, err = m.withoutKeywords.ExtractAll(ctx, docs, salient.KeyphraseOptions{})
	case "both":
		_, err = m.small.ExtractAll(ctx, docs, salient.KeyphraseOptions{})
	case "keywords":
		_, err = m.small.KeywordsAll(ctx, docs, salient.KeywordOptions{})
	case "3 labels":
		_, err = m.small.ExtractAll(ctx, docs, salient.KeyphraseOptions{Labels: labels()[:3]})
	case "100 labels":
		_, err = m.small.ExtractAll(ctx, docs, salient.KeyphraseOptions{Labels: labels()})
	case "encode":
		return encode(ctx, m.phrases, docs)
	case "train":
		return fineTune(ctx, docs)
	default:
		err = fmt.Errorf("no work %q", work)
	}
	return time.Since(start), err
}

// labels returns a hundred names of types.
func labels() (names []string) {
	fields := strings.Fields("physical chemical biological medical legal financial musical military digital")
	kinds := strings.Fields("material method property device person place event product unit theory")
	names = slices.Clone(kinds)
	for _, field := range fields {
		for _, kind := range kinds {
			names = append(names, field+" "+kind)
		}
	}
	return names
}

// encode times a part's encoder without its heads.
func encode(ctx context.Context, part model.Part, docs []text.Document) (time.Duration, error) {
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
