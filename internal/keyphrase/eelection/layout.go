package eelection

import (
	"fmt"

	"github.com/salient/salient/internal/ml/tensors"
)

// Layout is how a member reads the phrase itself. Weights suit only the layout that they were trained with, so it is
// stored among them, in models and checkpoints alike.
type Layout byte

// The layouts. Their numbers are stored.
const (
	// PadAfter puts a short phrase in the first of its four slots, and gives the char-CNN four tokens too.
	// Weights that name no layout have this one.
	PadAfter Layout = iota
	// PadBefore follows the authors' code. A short phrase takes the last slots, so that its last word, which is usually
	// its head, is always in the same one. The char-CNN reads as much of the phrase as fits its window.
	PadBefore
)

const layoutTensor = "layout"

func (l Layout) store(set tensors.Set) { set[layoutTensor] = tensors.Of([]byte{byte(l)}, 1) }

func loadLayout(set tensors.Set) (Layout, error) {
	stored, ok := set[layoutTensor]
	if !ok {
		return PadAfter, nil
	}
	if len(stored.Bytes) != 1 || Layout(stored.Bytes[0]) > PadBefore {
		return 0, fmt.Errorf("a member has the unknown layout %v; install a newer Salient", stored.Bytes)
	}
	return Layout(stored.Bytes[0]), nil
}

// place returns the tokens of a phrase that get a slot, and the slot of the first.
func (l Layout) place(phrase []string) (tokens []string, slot int) {
	tokens = phrase[:min(len(phrase), centreTokens)]
	if l == PadAfter {
		return tokens, 0
	}
	return tokens, centreTokens - len(tokens)
}

// spelled returns the tokens of a phrase whose characters the char-CNN reads.
func (l Layout) spelled(phrase []string) []string {
	if l == PadAfter {
		return phrase[:min(len(phrase), centreTokens)]
	}
	return phrase
}
