// Package folds parts texts into those that a model learns from and those that it is judged on.
package folds

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/salient/salient/text"
)

// HoldOut sets aside a random share of the texts, rounded down. Twins, which differ only in case and punctuation,
// stay on one side, or the held-out score would flatter the model. Both parts keep their order.
func HoldOut(docs []text.Document, share float64, seed uint64) (kept, held []text.Document) {
	rank, groups := shuffleTwins(docs, seed)
	n := int(math.Floor(share*float64(groups) + 1e-9))
	for i, doc := range docs {
		if rank[i] < n {
			held = append(held, doc)
		} else {
			kept = append(kept, doc)
		}
	}
	return kept, held
}

// Deal deals the texts into k folds for cross-validation, and returns the fold of each. Twins share a fold.
func Deal(docs []text.Document, k int, seed uint64) ([]int, error) {
	folds, groups := shuffleTwins(docs, seed)
	if k < 2 || k > groups {
		return nil, fmt.Errorf("%d different texts cannot be cut into %d folds; "+
			"there must be two folds or more, and a text for each", groups, k)
	}
	for i := range folds {
		folds[i] %= k
	}
	return folds, nil
}

// Split returns the items outside a fold and those in it, in their order.
func Split[T any](items []T, folds []int, fold int) (outside, inside []T) {
	for i, item := range items {
		if folds[i] == fold {
			inside = append(inside, item)
		} else {
			outside = append(outside, item)
		}
	}
	return outside, inside
}

// Join undoes Split: it puts the items of each fold back in the order of all.
func Join[T any](inside [][]T, folds []int) []T {
	items, used := make([]T, len(folds)), make([]int, len(inside))
	for i, fold := range folds {
		items[i] = inside[fold][used[fold]]
		used[fold]++
	}
	return items
}

// Twins groups the documents' indexes by their text, ignoring case and punctuation, in order of first appearance.
func Twins(docs []text.Document) (groups [][]int) {
	groupOf := map[string]int{}
	for i, doc := range docs {
		key := twinKey(doc.Text)
		if _, seen := groupOf[key]; !seen {
			groupOf[key], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[key]] = append(groups[groupOf[key]], i)
	}
	return groups
}

// shuffleTwins puts the groups of twins in a random order, and returns the place of each document's group in it.
func shuffleTwins(docs []text.Document, seed uint64) (rank []int, groups int) {
	twins := Twins(docs)
	rank = make([]int, len(docs))
	for group, place := range rand.New(rand.NewPCG(seed, 0)).Perm(len(twins)) {
		for _, i := range twins[group] {
			rank[i] = place
		}
	}
	return rank, len(twins)
}

func twinKey(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// Apart parts documents into those that have no twin among the others, and those that have. Both keep their order.
func Apart(docs, others []text.Document) (own, shared []text.Document) {
	taken := make(map[string]bool, len(others))
	for _, other := range others {
		taken[twinKey(other.Text)] = true
	}
	for _, doc := range docs {
		if taken[twinKey(doc.Text)] {
			shared = append(shared, doc)
		} else {
			own = append(own, doc)
		}
	}
	return own, shared
}
