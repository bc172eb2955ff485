package dataset

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/salient/salient/text"
)

func TestOnlyTheTrainingSplitIsLearnt(t *testing.T) {
	store := t.TempDir()
	split, own := filepath.Join(store, "scienceie", "train"), filepath.Join(store, "scienceie", "dev")
	for _, dir := range []string{split, own} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{store: split, filepath.Dir(split): split, split: split, own: own} {
		if got, err := TrainingSplit(text.Keyphrases, path); got != want || err != nil {
			t.Errorf("%s gave %s (%v), want %s", path, got, err, want)
		}
	}
}
