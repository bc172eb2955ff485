// Command unlabelled prints, as JSONL, the texts on which the first release teaches small the style of posters.
//
//	go run ./tools/unlabelled DATA
//
// The quotations in the emphasis corpus come from the same places as the unlabelled ones. So a text is left out if
// it holds a development or test text, or shares a run of words with one.
package main

import (
	"encoding/json"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/salient/salient/tools/internal/script"
)

// source is a file, how many of its texts to take, and how to find the text in a line.
type source struct {
	file  string
	count int
	text  func(line string) string
}

var sources = []source{
	{"unlabelled/short-quotable.txt.gz", 2000, poster},
	{"unlabelled/short-wikiquote.txt.gz", 11000, poster},
	{"unlabelled/short-commonvoice.txt.gz", 7000, poster},
	{"unlabelled/arxiv-cs.jsonl.gz", 700, field("title")},
	{"ud-ewt/en_ewt-ud-train.conllu.gz", 3300, webSentence},
}

// poster takes the full stop from one line in four, as posters and slides do.
func poster(line string) string {
	if len(line)%4 == 0 {
		return strings.TrimSuffix(line, ".")
	}
	return line
}

func field(name string) func(string) string {
	return func(line string) string {
		var record map[string]any
		script.Check(json.Unmarshal([]byte(line), &record))
		s, _ := record[name].(string)
		return s
	}
}

func webSentence(line string) string {
	if s, ok := strings.CutPrefix(line, "# text = "); ok && strings.Contains(s, " ") && len(s) < 120 {
		return s
	}
	return ""
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: unlabelled DATA")
	}
	data := os.Args[1]
	out := json.NewEncoder(os.Stdout)
	random := rand.New(rand.NewPCG(1, 2))
	reported := reportedRuns(data)
	for _, s := range sources {
		all := script.Lines(filepath.Join(data, s.file))
		var taken, barred int
		for _, i := range random.Perm(len(all)) {
			switch t := s.text(all[i]); {
			case t == "" || taken == s.count:
			case shares(reported, t):
				barred++
			default:
				script.Check(out.Encode(map[string]string{"text": t}))
				taken++
			}
		}
		log.Printf("%s: took %d texts, and left out %d that are like reported ones", s.file, taken, barred)
	}
}

// run is how many words in a row make two texts alike.
const run = 5

var detokenizer = strings.NewReplacer(" n't", "n't", " '", "'", "-LRB-", "", "-RRB-", "")

// reportedRuns returns every run of words in the development and test texts, and the whole of the shorter texts.
func reportedRuns(data string) map[string]bool {
	runs := map[string]bool{}
	for _, file := range []string{"dev.txt", "test_data.txt"} {
		var tokens []string
		for _, line := range append(script.Lines(filepath.Join(data, "emphasis", file)), "") {
			if columns := strings.Split(line, "\t"); len(columns) > 1 {
				tokens = append(tokens, columns[1])
				continue
			}
			w := words(detokenizer.Replace(strings.Join(tokens, " ")))
			for i := 0; i == 0 || i+run <= len(w); i++ {
				runs[strings.Join(w[i:min(i+run, len(w))], " ")] = true
			}
			tokens = nil
		}
	}
	return runs
}

// shares reports whether s has one of the runs. A run of one or two words counts only if it is all of s.
func shares(runs map[string]bool, s string) bool {
	w := words(s)
	for i := range w {
		for j := i + 3; j <= min(i+run, len(w)); j++ {
			if runs[strings.Join(w[i:j], " ")] {
				return true
			}
		}
	}
	return runs[strings.Join(w, " ")]
}

// words overlooks case, punctuation and apostrophes.
func words(s string) []string {
	s = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(s))
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
