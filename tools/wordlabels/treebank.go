package main

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salient/salient/text"
	"github.com/salient/salient/tools/internal/script"
)

// token is a word of the treebank.
type token struct {
	text.Span
	form, class string // class is the universal part of speech
	head        int    // the index of its governor, or -1
	relation    string
	inName      bool // it goes on with the name of the token before
}

type sentence struct {
	id, text string
	tokens   []token
}

// readTreebank returns a split's sentences, but for the few whose tokens are not spelt as in their text.
func readTreebank(data, split string) (sentences []sentence) {
	names := map[string][][]string{}
	for id, rows := range blocks(filepath.Join(data, "uner-ewt", "en_ewt-ud-"+split+".iob2.gz")) {
		names[id.id] = rows
	}
	for s, rows := range blocks(filepath.Join(data, "ud-ewt", "en_ewt-ud-"+split+".conllu.gz")) {
		if s.place(rows) {
			s.addNames(names[s.id])
			sentences = append(sentences, s)
		}
	}
	return sentences
}

// blocks yields each sentence of a file without its tokens, and the columns of those.
func blocks(path string) func(yield func(sentence, [][]string) bool) {
	return func(yield func(sentence, [][]string) bool) {
		var s sentence
		var rows [][]string
		for _, line := range append(script.Lines(path), "") {
			key, value, _ := strings.Cut(line, " = ")
			columns := strings.Split(line, "\t")
			_, notToken := strconv.Atoi(columns[0])
			switch {
			case key == "# sent_id":
				s.id = value
			case key == "# text":
				s.text = value
			case notToken == nil:
				rows = append(rows, columns)
			case line == "" && len(rows) > 0:
				if !yield(s, rows) {
					return
				}
				rows = nil
			}
		}
	}
}

// place finds the tokens in the text, and reports whether all are there.
func (s *sentence) place(rows [][]string) bool {
	at := 0
	for _, columns := range rows {
		form := columns[1]
		skipped := strings.Index(s.text[at:], form)
		head, err := strconv.Atoi(columns[6])
		if skipped < 0 || err != nil {
			return false
		}
		span := text.Span{Start: at + skipped, End: at + skipped + len(form)}
		t := token{Span: span, form: form, class: columns[3], head: head - 1, relation: columns[7]}
		s.tokens = append(s.tokens, t)
		at = span.End
	}
	return true
}

func (s *sentence) addNames(rows [][]string) {
	if len(rows) != len(s.tokens) {
		return
	}
	for i, columns := range rows {
		s.tokens[i].inName = strings.HasPrefix(columns[2], "I-")
	}
}

// words gives each of Salient's words the label of the token that it starts with. Without labels there are no words.
func (s sentence) words(labels []bool) (words []text.Word) {
	if labels == nil {
		return nil
	}
	i := 0
	for _, span := range text.Words(s.text) {
		for i+1 < len(s.tokens) && s.tokens[i].End <= span.Start {
			i++
		}
		word := text.Word{Span: span}
		if labels[i] {
			word.Score = 1
		}
		words = append(words, word)
	}
	return words
}
