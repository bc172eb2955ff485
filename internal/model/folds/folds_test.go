package folds

import (
	"fmt"
	"testing"

	"github.com/salient/salient/text"
)

func TestHoldOutKeepsTwinsTogether(t *testing.T) {
	var docs []text.Document
	for i := range 50 {
		id := fmt.Sprint(i)
		docs = append(
			docs,
			text.Document{ID: id, Text: "Sale number " + id},
			text.Document{ID: id, Text: "SALE, number " + id + "!"},
		)
	}
	kept, held := HoldOut(docs, 0.2, 1)
	if len(kept) != 80 || len(held) != 20 {
		t.Fatalf("kept %d and held %d, want 80 and 20", len(kept), len(held))
	}
	for i := 0; i < len(held); i += 2 {
		if held[i].ID != held[i+1].ID {
			t.Errorf("%q was parted from its twin", held[i].Text)
		}
	}
	if _, other := HoldOut(docs, 0.2, 2); fmt.Sprint(other) == fmt.Sprint(held) {
		t.Error("another seed held out the same texts")
	}
	if kept, _ := HoldOut(docs[:1], 0.9, 1); len(kept) != 1 {
		t.Error("the only text was held out")
	}
}
