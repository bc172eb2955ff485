package dataset

import (
	"fmt"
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
	t, hasCorpus := trainingSplits[job]
	switch {
	case !hasCorpus && path == "":
		return "", fmt.Errorf("there is no default corpus for %s; name the labelled texts with --data", job)
	case !hasCorpus:
		return path, nil
	case path == "":
		dir, err := Find("", t.corpus)
		return filepath.Join(dir, t.split), err
	}
	for _, split := range []string{filepath.Join(path, t.corpus, t.split), filepath.Join(path, t.split)} {
		if _, err := os.Stat(split); err == nil {
			return split, nil
		}
	}
	return path, nil
}

// Find returns the folder of the named corpus in the store that Open gives for dir.
func Find(dir, name string) (string, error) {
	c, err := Named(name)
	if err != nil {
		return "", err
	}
	store, err := Open(dir)
	if err != nil {
		return "", err
	}
	return store.Path(c)
}

// Treebank finds the two corpora that a tagger and parser learn from.
func Treebank(dir string) (ud, uner string, err error) {
	if ud, err = Find(dir, "ud-ewt"); err == nil {
		uner, err = Find(dir, "uner-ewt")
	}
	return ud, uner, err
}
