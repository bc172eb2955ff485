package last

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient/salient/internal/lang/syntax"
	"github.com/salient/salient/internal/ml/trees"
	"github.com/salient/salient/internal/sys/parallel"
)

// Item is the tokens of a short text, or of a sentence in a long one. A lemma is in lower case.
type Item []annotated

type annotated struct{ lemma, tag, governor, entity string }

// Annotate returns the items of all the texts, in order.
func Annotate(ctx context.Context, annotator syntax.Annotator, texts []Text) ([]Item, error) {
	items, errs := make([][]Item, len(texts)), make([]error, len(texts))
	err := parallel.Each(ctx, len(texts), func(i int) {
		tokens, err := annotator.Annotate(texts[i].forms())
		if err != nil {
			errs[i] = fmt.Errorf("text %s: %w", texts[i].ID, err)
			return
		}
		all := make(Item, len(tokens))
		for j, t := range tokens {
			all[j] = annotated{lemma: strings.ToLower(t.Lemma), tag: t.Tag, governor: "ROOT", entity: t.Entity}
			if t.Head != syntax.Root {
				all[j].governor = strings.ToLower(tokens[t.Head].Lemma)
			}
		}
		for _, item := range texts[i].items() {
			items[i] = append(items[i], all[item.Lo:item.Hi])
		}
	})
	return slices.Concat(items...), cmp.Or(err, cmp.Or(errs...))
}

// Features gives the values of one token's contextual features, by name.
type Features func(item Item, target int) map[string]float32

// LR is the lemma, tag, governor and entity code of each token to the left and to the right of the target. A token
// at the distance d adds 1/d, so that one which is far away is nearly the same as none.
func LR(item Item, target int) map[string]float32 {
	values := map[string]float32{}
	for i, t := range item {
		if i == target {
			continue
		}
		side, weight := "R", 1/float32(max(i-target, target-i))
		if i < target {
			side = "L"
		}
		values[side+" lemma "+t.lemma] += weight
		values[side+" tag "+t.tag] += weight
		values[side+" governor "+t.governor] += weight
		if t.entity != "" {
			values[side+" entity "+t.entity] += weight
		}
	}
	return values
}

// REP says, for each pair of tokens with the same lemma, where the target stands in relation to the pair.
func REP(item Item, target int) map[string]float32 {
	places := [...]string{"before", "first", "between", "second", "after"}
	values := map[string]float32{}
	for second, t := range item {
		for first := range second {
			if item[first].lemma == t.lemma {
				place := places[2+cmp.Compare(target, first)+cmp.Compare(target, second)]
				values[place+" "+t.lemma] = 1
			}
		}
	}
	return values
}

// Columns names, in order, the features that enough tokens have to fill a leaf. No tree could use the others.
func (f Features) Columns(items []Item) []string {
	counts := map[string]int{}
	for _, item := range items {
		for target := range item {
			for name := range f(item, target) {
				counts[name]++
			}
		}
	}
	least := ExtendedParams().MinDataInLeaf
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < least })
	return slices.Sorted(maps.Keys(counts))
}

// Block returns the features of every token, in the given columns.
func (f Features) Block(items []Item, columns []string) trees.Sparse {
	block := trees.Sparse{Columns: len(columns)}
	for _, item := range items {
		for target := range item {
			var row []trees.Entry
			for name, value := range f(item, target) {
				if column, ok := slices.BinarySearch(columns, name); ok {
					row = append(row, trees.Entry{Column: int32(column), Value: value})
				}
			}
			slices.SortFunc(row, func(a, b trees.Entry) int { return cmp.Compare(a.Column, b.Column) })
			block.Rows = append(block.Rows, row)
		}
	}
	return block
}
