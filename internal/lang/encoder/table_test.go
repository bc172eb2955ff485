package encoder

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
)

// withLargeTable copies the tiny BERT, with random rows in its table of pieces.
func withLargeTable(t *testing.T, rows int) (dir string) {
	const width = 32
	dir = t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS("testdata/bert")))
	weights, config := filepath.Join(dir, "model.safetensors"), filepath.Join(dir, "config.json")

	set, _, err := tensors.Parse(must(os.ReadFile(weights)))
	words, random := make([]float32, rows*width), rand.New(rand.NewPCG(1, 2))
	for i := range words {
		words[i] = float32(random.NormFloat64())
	}
	must(set, err)["bert."+pretrainedWords] = tensors.Of(words, rows, width)
	var file bytes.Buffer
	must(0, tensors.Write(&file, set, nil))
	must(0, os.WriteFile(weights, file.Bytes(), 0o600))

	size := regexp.MustCompile(`"vocab_size": \d+`)
	must(
		0,
		os.WriteFile(
			config,
			size.ReplaceAll(must(os.ReadFile(config)), fmt.Append(nil, `"vocab_size": `, rows)),
			0o600,
		),
	)
	return dir
}

func TestATableThatIsRoundedInBlocksIsTheSame(t *testing.T) {
	const rows = 2*blockRows + 5
	dir := withLargeTable(t, rows)
	whole, _ := load(dir, nn.Int8)
	inBlocks := must(Open(dir, nn.Int8))
	for row := range rows {
		want, got := make([]float32, whole.Width), make([]float32, whole.Width)
		whole.words.AddRow(want, row)
		inBlocks.words.AddRow(got, row)
		if !slices.Equal(got, want) {
			t.Fatalf("row %d is %v, want %v", row, got, want)
		}
	}
}
