package dataset

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/salient/salient/text"
)

// IsPublicTrainingSplit reports whether path is the training split of a job's public corpus, as it lies in a store.
func IsPublicTrainingSplit(job text.Job, path string) bool {
	t, ok := trainingSplits[job]
	path, _ = filepath.Abs(path) // without a working folder, no file can be opened either
	corpus, split := filepath.Base(filepath.Dir(path)), filepath.Base(path)
	return ok && corpus == t.corpus && split == t.split && TestSplit(path) != ""
}

// TestSplit returns the test split beside a training split, or "" if there is none.
func TestSplit(training string) string { return sibling(training, "test", "test_data") }

// DevelopmentSplit returns the development split beside a training split, or "" if there is none.
func DevelopmentSplit(training string) string { return sibling(training, "dev") }

func sibling(training string, stems ...string) string {
	dir, name := filepath.Split(filepath.Clean(training))
	ext, isTraining := strings.CutPrefix(name, "train")
	if !isTraining || ext != filepath.Ext(name) {
		return ""
	}
	for _, stem := range stems {
		path := filepath.Join(dir, stem+ext)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
