package dataset

import (
	"fmt"
	"strings"

	"github.com/salient/salient/internal/hub/download"
)

// Corpus is a public data set, kept in the folder of its name.
type Corpus struct {
	Name   string
	About  string
	Credit string // who made and labelled it
	Terms  string
	Repo   string // OWNER/REPOSITORY on GitHub
	parts  []part
}

// part is one file of the source. A zip archive becomes a folder, and a target that ends in .gz is compressed.
type part struct {
	target         string // in the corpus's folder
	commit, source string
	checksum       download.Checksum // of the source
	size           int64             // of the source; 0 if unknown
}

const (
	emphasisCommit  = "83afe550782bb28a353a4c02a04fab92890d647b"
	scienceIECommit = "e24517ea1c00d63b94f999e8028643fd24f67544"
	udCommit        = "15d613d8447b3478787d4c278730a1e48a945efb"
	unerCommit      = "8ed072de2fd24022cc62458997fe96a8fe191ea4"
	// The training split that this project uses is an early one, which still has the tags OTH and B-O.
	unerTrainCommit = "0c7ce0debb13a7d304da656f16309397e8ff36ef"
)

// All returns the corpora that can be downloaded.
func All() []Corpus {
	return []Corpus{{
		Name:   "emphasis",
		About:  "SemEval-2020 Task 10: short texts and the words to stress",
		Credit: "Shirani et al.",
		Terms:  "none stated",
		Repo:   "RiTUAL-UH/SemEval2020_Task10_Emphasis_Selection",
		parts: []part{
			{
				target: "train.txt", commit: emphasisCommit, source: "train_dev_data/train.txt",
				checksum: "d2e91bcb9d1ccd3784044110ab3dff78c8734eb49cb6d1602ceca3e802fba5dc", size: 1896469,
			},
			{
				target: "dev.txt", commit: emphasisCommit, source: "train_dev_data/dev.txt",
				checksum: "7e0b80fce1c5d6bbd5638e57e577c15ac95f06b1bf58972f907bbe5fea4b8dde", size: 254767,
			},
			{
				target: "test_data.txt", commit: emphasisCommit, source: "test_data/test_data.txt",
				checksum: "bb6dbb7b56c6eaa7c4968e6a258083cb25b46a631fd612ab9c0008a98a20c7be", size: 123568,
			},
		},
	}, {
		Name:   "scienceie",
		About:  "SemEval-2017 Task 10: keyphrases and their relations",
		Credit: "Augenstein et al.",
		Terms:  "free for the task's participants; no licence",
		Repo:   "ScienceIE/scienceie.github.io",
		parts: []part{
			{
				target: "train", commit: scienceIECommit, source: "resources/scienceie2017_train.zip",
				checksum: "de5ed7d3c0da062a781dccfc8854943ebe0a3ae1",
			},
			{
				target: "dev", commit: scienceIECommit, source: "resources/scienceie2017_dev.zip",
				checksum: "fbf19bf219a3f01546e4dfcc365836fc7aff935d64d3f44a4dae3f21c41fcc7a",
			},
			{
				target: "test", commit: scienceIECommit, source: "resources/semeval_articles_test.zip",
				checksum: "c52334af6a7fbac9397e8e70e935532daf08b661cad577b7d1fc0a1935a4b13c",
			},
		},
	}, {
		Name:   "ud-ewt",
		About:  "English Web Treebank: lemmas, tags and trees",
		Credit: "Universal Dependencies",
		Terms:  "CC BY-SA 4.0",
		Repo:   "UniversalDependencies/UD_English-EWT",
		parts: []part{
			{
				target: "en_ewt-ud-train.conllu.gz", commit: udCommit, source: "en_ewt-ud-train.conllu",
				checksum: "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b", size: 14203025,
			},
			{
				target: "en_ewt-ud-dev.conllu.gz", commit: udCommit, source: "en_ewt-ud-dev.conllu",
				checksum: "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6", size: 1805545,
			},
			{
				target: "en_ewt-ud-test.conllu.gz", commit: udCommit, source: "en_ewt-ud-test.conllu",
				checksum: "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd", size: 1804515,
			},
		},
	}, {
		Name:   "uner-ewt",
		About:  "Named entities in the text of ud-ewt",
		Credit: "Universal NER",
		Terms:  "CC BY-SA 4.0",
		Repo:   "UniversalNER/UNER_English-EWT",
		parts: []part{
			{
				target: "en_ewt-ud-train.iob2.gz", commit: unerTrainCommit, source: "en_ewt-ud-train.iob2",
				checksum: "2d986b063bb92df99540e37de34b1415eb2a22958b86de3e4698ec3be05e339f", size: 3963291,
			},
			{
				target: "en_ewt-ud-dev.iob2.gz", commit: unerCommit, source: "en_ewt-ud-dev.iob2",
				checksum: "0cafd881cf31d39897b6d588420fab8fbbe4423d271725c59921ac9dd49c0713", size: 620415,
			},
			{
				target: "en_ewt-ud-test.iob2.gz", commit: unerCommit, source: "en_ewt-ud-test.iob2",
				checksum: "821ad826d5f503ac03b4edc3fbc2174f21fbb005ec25863caf2051c434616d6e", size: 623751,
			},
		},
	}}
}

// Names returns the names of all corpora.
func Names() []string {
	var names []string
	for _, c := range All() {
		names = append(names, c.Name)
	}
	return names
}

// Named returns the corpus of that name.
func Named(name string) (Corpus, error) {
	for _, c := range All() {
		if c.Name == name {
			return c, nil
		}
	}
	return Corpus{}, fmt.Errorf("there is no corpus %q; the corpora are %s", name, strings.Join(Names(), ", "))
}
