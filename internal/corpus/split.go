package corpus

import (
	"os"
	"path/filepath"

	"github.com/salient/salient/text"
)

var trainingSplits = map[text.Job]struct{ corpus, split string }{
	text.Emphasis:   {"emphasis", "train.txt"},
	text.Keyphrases: {"scienceie", "train"},
}

// TrainingSplit returns what to train a job on. Of a store, or of a corpus with its splits, that is the training
// split alone, so that dev and test are not learnt by accident. An empty path is the environment's store, and any
// other path is returned as it is.
func TrainingSplit(job text.Job, path string) (string, error) {
	t := trainingSplits[job]
	if path == "" {
		c, err := Named(t.corpus)
		if err != nil {
			return "", err
		}
		store, err := Open("")
		if err != nil {
			return "", err
		}
		dir, err := store.Path(c)
		return filepath.Join(dir, t.split), err
	}
	for _, split := range []string{filepath.Join(path, t.corpus, t.split), filepath.Join(path, t.split)} {
		if _, err := os.Stat(split); err == nil {
			return split, nil
		}
	}
	return path, nil
}
