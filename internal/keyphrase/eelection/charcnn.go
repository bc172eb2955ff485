package eelection

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/ml/train"
)

// The char-CNN of Figure 1.
const (
	characterWidth = 32
	towerWidth     = 100
	cnnDropout     = 0.2
	alphabetTensor = "alphabet" // the characters that have an embedding, in order, as UTF-8
)

// The rows of the embedding table that come before the alphabet's.
const (
	padding = iota
	unknown
	firstCharacter
)

func drawCharCNN(m *Member, random *rand.Rand) {
	m.Vectors = NoVectors
	m.Epochs = 15
	m.Batch = 32
	m.Rate = 0.003
	m.Filters = normal(random, 250, 50)
	m.FilterWidth = oneOf(random, 2, 2, 3, 3, 3, 4)
	m.Characters = [3]int{normal(random, 30, 5), normal(random, 50, 10), normal(random, 30, 5)}
}

type charCNN struct {
	Member
	alphabet []rune
	towers   [3]tower // for the left context, the centre and the right context
	softmax  *nn.Linear
}

type tower struct {
	characters      *nn.Tensor // [firstCharacter + alphabet, characterWidth]
	filters, output *nn.Linear
}

func newCharCNN(w *nn.Weights, m Member, classes int) network {
	n := &charCNN{Member: m, alphabet: []rune(string(w.Bytes(alphabetTensor)))}
	for i, name := range []string{"left", "centre", "right"} {
		n.towers[i] = tower{
			characters: w.Matrix(name+".characters", firstCharacter+len(n.alphabet), characterWidth),
			filters:    w.Dense(name+".filters", m.Filters, m.FilterWidth*characterWidth),
			output:     w.Dense(name+".output", towerWidth, m.Filters),
		}
	}
	n.softmax = w.Dense("softmax", classes, len(n.towers)*towerWidth)
	return n.logits
}

func (n *charCNN) logits(g *nn.Graph, examples []Example) *nn.Tensor {
	var outputs []*nn.Tensor
	for i, t := range n.towers {
		var rows, texts []nn.Range
		for _, e := range examples {
			first := len(rows)
			rows = n.appendWindow(rows, e, i)
			texts = append(texts, nn.Range{Lo: first, Hi: len(rows)})
		}
		windows := g.Windows(g.Pick(t.characters, rows), texts, n.FilterWidth)
		pooled := g.ReLU(g.MaxOverTime(t.filters, windows, texts))
		// Dropout before the maximum would raise it in training alone.
		outputs = append(outputs, g.Tanh(g.Linear(t.output, g.Dropout(pooled, cnnDropout))))
	}
	return g.Linear(n.softmax, g.Dropout(g.Concat(outputs...), cnnDropout))
}

// appendWindow adds the rows of the characters that a tower sees. Padding beyond one filter's width could not change a
// maximum, so it is left out.
func (n *charCNN) appendWindow(rows []nn.Range, e Example, tower int) []nn.Range {
	left, right := n.sides(e)
	tokens := [][]string{left, n.Layout.spelled(e.Centre), right}[tower]
	characters := []rune(strings.Join(tokens, " "))
	size := min(len(characters), n.Characters[tower])
	pad := slices.Repeat([]nn.Range{nn.At(padding)}, min(n.Characters[tower]-size, n.FilterWidth))
	if tower == 0 { // the left context keeps its end, which is next to the phrase
		return n.appendCharacters(append(rows, pad...), characters[len(characters)-size:])
	}
	return append(n.appendCharacters(rows, characters[:size]), pad...)
}

func (n *charCNN) appendCharacters(rows []nn.Range, characters []rune) []nn.Range {
	for _, c := range characters {
		row := unknown
		if i, ok := slices.BinarySearch(n.alphabet, c); ok {
			row = firstCharacter + i
		}
		rows = append(rows, nn.At(row))
	}
	return rows
}

// alphabetOf returns the characters that stand in several words. The rest teach the network what an unknown one means.
func alphabetOf(examples []Example) []byte {
	counts, alphabet := map[rune]int{}, []rune{' '}
	for _, c := range strings.Join(Words(examples), "") {
		counts[c]++
		if counts[c] == 2 && c != ' ' {
			alphabet = append(alphabet, c)
		}
	}
	slices.Sort(alphabet)
	return []byte(string(alphabet))
}

func trainCharCNN(ctx context.Context, t training) (tensors.Set, error) {
	w, alphabet := t.freshWeights(), alphabetOf(t.examples)
	w.From = tensors.Set{alphabetTensor: tensors.Of(alphabet, len(alphabet))}
	err := newCharCNN(w, t.Member, t.task.Classes).fit(ctx, w, t, t.plan(train.Adagrad))
	return w.Store(), err
}

func loadCharCNN(m Member, task Task, set tensors.Set) (Classifier, error) {
	if min(m.FilterWidth, slices.Min(m.Characters[:])) < 1 {
		return nil, errors.New("a char-CNN has an empty window")
	}
	w := &nn.Weights{Use: nn.Float32, From: set}
	n := newCharCNN(w, m, task.Classes)
	return n.classify, w.Err
}
