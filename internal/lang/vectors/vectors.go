// Package vectors reads pretrained word vectors: GloVe, word2vec and fastText files, packed or not, and the sets that
// the EELECTION paper used, from the hub. docs/papers/eelection.md describes the formats and the names.
package vectors

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/salient/salient/internal/ml/tensors"
)

// Table holds a vector for each of its words. It is safe for concurrent use.
type Table struct {
	width int
	words []string
	rows  [][]float32 // views of many blocks, since one growing slice would be held twice whenever it moved
	index map[string]int
}

func newTable(width int) *Table { return &Table{width: width, index: map[string]int{}} }

// add appends words and their values[word,width]. Of a word that comes twice, the first stays, as files are ordered by
// frequency.
func (t *Table) add(words []string, values []float32) {
	for i, word := range words {
		if _, known := t.index[word]; !known {
			t.index[word] = len(t.words)
			t.words = append(t.words, word)
			t.rows = append(t.rows, values[i*t.width:][:t.width:t.width])
		}
	}
}

// Len is the number of words.
func (t *Table) Len() int { return len(t.words) }

// Width is the number of values in a vector.
func (t *Table) Width() int { return t.width }

// Find returns the vector of a word as it is written, else of the word in lower case, else nil. The caller must not
// change it.
func (t *Table) Find(word string) []float32 {
	i, ok := t.index[word]
	if !ok {
		i, ok = t.index[strings.ToLower(word)]
	}
	if !ok {
		return nil
	}
	return t.rows[i]
}

// Checksum hashes the words and their values, so it does not depend on the file's format or on how it was packed.
func (t *Table) Checksum() string {
	h := sha256.New()
	fmt.Fprintf(h, "%d\n", t.width)
	for i, word := range t.words {
		_, _ = io.WriteString(h, word+"\n")
		h.Write(tensors.Of(t.rows[i]).Bytes)
	}
	return fmt.Sprintf("sha256:%x", h.Sum(nil))
}
