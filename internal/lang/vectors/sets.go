package vectors

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/ml/tensors"
)

// Set is a set of vectors on the hub.
type Set struct {
	Name   string
	Repo   string
	pin    string // the revision, with its "@", unless the user names another
	member string // of gloveArchive; without one, the repository is laid out as sentence-transformers does it
}

// Sets returns the five sets of the EELECTION paper. [Open] knows each by its Name, and those that have a repository
// to themselves by that too. Either may end in "@" and a revision.
func Sets() []Set {
	const averaged = "sentence-transformers/average_word_embeddings_"
	return []Set{
		{Name: "glove-50", Repo: "stanfordnlp/glove", member: "glove.6B.50d.txt", pin: gloveCommit},
		{Name: "glove-100", Repo: "stanfordnlp/glove", member: "glove.6B.100d.txt", pin: gloveCommit},
		{Name: "glove-300", Repo: averaged + "glove.6B.300d"},
		{Name: "levy", Repo: averaged + "levy_dependency"},
		{Name: "komninos", Repo: averaged + "komninos"},
	}
}

const (
	gloveCommit    = "@1db2080b2d94def6e5b0386a523102f9d8849e9d"
	gloveArchive   = "glove.6B.zip"
	vocabularyFile = "0_WordEmbeddings/whitespacetokenizer_config.json"
	weightsFile    = "0_WordEmbeddings/model.safetensors"
	weightsTensor  = "emb_layer.weight"
)

// setNamed returns the revision with its "@".
func setNamed(name string) (set Set, revision string, ok bool) {
	id, _, _ := strings.Cut(name, "@")
	for _, set := range Sets() {
		if id == set.Name || id == set.Repo && set.member == "" {
			return set, cmp.Or(name[len(id):], set.pin), true
		}
	}
	return Set{}, "", false
}

func (s Set) open(ctx context.Context, client *hub.Client, revision string) (*Table, error) {
	files := []string{vocabularyFile, weightsFile}
	if s.member != "" {
		files = []string{gloveArchive}
	}
	dir, err := client.Fetch(ctx, s.Repo+revision, files...)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the vectors %s: %w; or name a file of vectors", s.Name, err)
	case s.member != "":
		return openFile(ctx, filepath.Join(dir, gloveArchive), s.member)
	}
	table, err := readEmbeddingLayer(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the vectors in %s: %w", dir, err)
	}
	return table, nil
}

// readEmbeddingLayer reads sentence-transformers' WordEmbeddings: a list of words, and a row of weights for each.
func readEmbeddingLayer(dir string) (table *Table, err error) {
	data, err := os.ReadFile(filepath.Join(dir, vocabularyFile))
	if err != nil {
		return nil, err
	}
	var tokenizer struct{ Vocab []string }
	if err := json.Unmarshal(data, &tokenizer); err != nil {
		return nil, fmt.Errorf("%s: %w", vocabularyFile, err)
	}
	err = tensors.Use(filepath.Join(dir, weightsFile), func(set tensors.Set, _ map[string]string) error {
		weights := set[weightsTensor]
		if len(weights.Shape) != 2 || weights.Shape[0] != len(tokenizer.Vocab) || weights.Len() == 0 {
			return fmt.Errorf("there are %d words, and the tensor %s has shape %v",
				len(tokenizer.Vocab), weightsTensor, weights.Shape)
		}
		values := make([]float32, weights.Len())
		table = newTable(weights.Shape[1])
		table.add(tokenizer.Vocab, values)
		return weights.ReadFloats(values)
	})
	return table, err
}
