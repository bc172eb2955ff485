package syntax

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/salient/salient/internal/ml/tensors"
)

type scores struct{ tags, lemmas, unlabelled, labelled, entityF1 float64 }

// evaluate scores every token, punctuation included, with nothing but the treebank's tokens given. A name counts if its
// ends and its kind are right.
func evaluate(m *Model, trees [][]Token, names []named) (s scores) {
	n := 0.0
	count := func(total *float64, right bool) {
		if right {
			*total++
		}
	}
	for _, tree := range trees {
		for i, got := range must(m.Annotate(formsOf(tree))) {
			n++
			count(&s.tags, got.Tag == tree[i].Tag)
			count(&s.lemmas, got.Lemma == tree[i].Lemma)
			count(&s.unlabelled, got.Head == tree[i].Head)
			count(&s.labelled, got.Head == tree[i].Head && got.Relation == tree[i].Relation)
		}
	}
	var right, all float64
	for _, gold := range names {
		sentence := m.describe(gold.forms)
		sentence.setTags(m.Tags, m.tag(sentence))
		got, want := spansOf(m.recognise(sentence)), spansOf(gold.marks)
		all += float64(len(got) + len(want))
		for span := range got {
			count(&right, want[span])
		}
	}
	return scores{s.tags / n, s.lemmas / n, s.unlabelled / n, s.labelled / n, 2 * right / all}
}

// spansOf returns the set of {start, end, kind}.
func spansOf(marks []mark) map[[3]int]bool {
	spans := map[[3]int]bool{}
	for start, m := range marks {
		if end := start + 1; m != outside && !m.inside() {
			for end < len(marks) && marks[end].inside() {
				end++
			}
			spans[[3]int{start, end, m.kind()}] = true
		}
	}
	return spans
}

func TestAccuracyOnTheTreebank(t *testing.T) {
	data := os.Getenv("SALIENT_DATA")
	if data == "" {
		t.Skip("SALIENT_DATA does not name the corpora")
	}
	treebank, entities := filepath.Join(data, "ud-ewt"), filepath.Join(data, "uner-ewt")
	trained, err := Train(t.Context(), treebank, entities)
	if err != nil {
		t.Fatal(err)
	}
	set, size := tensors.Set{}, 0
	trained.Store(set)
	for _, array := range set {
		size += len(array.Bytes)
	}
	t.Logf("%d bytes", size)
	m := must(Load(set))
	for _, split := range []string{"dev", "test"} {
		trees, names, err := readSplit(treebank, entities, split)
		if err != nil {
			t.Fatal(err)
		}
		s := evaluate(m, trees, names)
		t.Logf("%s: %+.4v", split, s)
		if split == "test" && (s.tags < 0.93 || s.lemmas < 0.95 || s.unlabelled < 0.80 || s.entityF1 < 0.65) {
			t.Error("the bars are 0.93 for tags, 0.95 for lemmas, 0.80 for unlabelled attachment and 0.65 for entities")
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
