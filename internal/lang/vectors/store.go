package vectors

import (
	"fmt"
	"math"
	"strings"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/tensors"
)

// Store adds part of the table to a model's tensors, rounded to bytes: its first n words, which are the most frequent,
// and whatever Find returns for some others.
func (t *Table) Store(set tensors.Set, name string, n int, others []string) {
	wanted := map[string]bool{}
	for _, word := range others {
		wanted[word] = true
		wanted[strings.ToLower(word)] = true
	}
	var words []byte
	var values []int8
	var steps []float32
	for i, word := range t.words {
		if (i < n || wanted[word]) && !strings.Contains(word, "\n") {
			words = append(words, word+"\n"...)
			values = append(values, make([]int8, t.width)...)
			steps = append(steps, kernel.Quantize(values[len(values)-t.width:], t.rows[i], math.MaxInt8))
		}
	}
	set[name] = tensors.Of(values, len(steps), t.width)
	set[name+".step"] = tensors.Of(steps, len(steps))
	set[name+".words"] = tensors.Of(words, len(words))
}

// Load reads what Store added.
func Load(set tensors.Set, name string) (*Table, error) {
	damaged := fmt.Errorf("the word vectors in %s are missing or damaged", name)
	words := strings.Split(string(set[name+".words"].Bytes), "\n")
	words = words[:len(words)-1] // each ends in a line break
	shape := set[name].Shape
	ints, ok := set[name].Int8s()
	if !ok || len(ints) == 0 || len(shape) != 2 || shape[0] != len(words) {
		return nil, damaged
	}
	steps := make([]float32, len(words))
	stored, err := set.Get(name+".step", len(words))
	if err != nil || stored.ReadFloats(steps) != nil {
		return nil, damaged
	}
	t, values := newTable(shape[1]), make([]float32, len(ints))
	for i, v := range ints {
		values[i] = steps[i/t.width] * float32(v)
	}
	t.add(words, values)
	return t, nil
}
