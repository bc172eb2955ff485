// Command wordlabels prints, as JSONL, the labels from which the small model learns which words belong together.
//
//	go run ./tools/wordlabels units|phrasal|negation|terms SPLIT DATA
//
// The first three come from the annotators' trees and names in ud-ewt and uner-ewt, and teach the heads of those names.
// The terms that textbooks set in bold come from prose-bold, and teach the head "units" too. A word's score is 1 or 0,
// and a word about which the source says nothing is left out.
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"github.com/salient/salient/text"
	"github.com/salient/salient/tools/internal/script"
)

func main() {
	log.SetFlags(0)
	const usage = "usage: wordlabels units|phrasal|negation|terms SPLIT DATA"
	if len(os.Args) != 4 {
		log.Fatal(usage)
	}
	name := os.Args[1]
	split := os.Args[2]
	data := os.Args[3]
	switch label := labellers[name]; {
	case name == "terms":
		printTerms(filepath.Join(data, "prose-bold", split+".jsonl.gz"))
	case label != nil:
		for _, s := range readTreebank(data, split) {
			printRecord(s.text, s.words(label(s)))
		}
	default:
		log.Fatal(usage)
	}
}

var out = json.NewEncoder(os.Stdout)

// printRecord passes over a text without labelled words.
func printRecord(s string, words []text.Word) {
	offsets := text.NewOffsets(s, text.CodePoints)
	var labels []map[string]any
	for _, w := range words {
		labels = append(labels, map[string]any{
			"start": offsets.FromBytes(w.Start), "end": offsets.FromBytes(w.End), "score": w.Score,
		})
	}
	if len(labels) > 0 {
		script.Check(out.Encode(map[string]any{"text": s, "words": labels}))
	}
}
