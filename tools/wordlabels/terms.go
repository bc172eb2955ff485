package main

import (
	"encoding/json"

	"github.com/salient/salient/text"
	"github.com/salient/salient/tools/internal/script"
)

// longestTerm is the most words that a key term may have and still count as one unit.
const longestTerm = 4

// printTerms prints each sentence that has a key term. The term's first word and the word after it start new units,
// and its other words go on with one.
func printTerms(path string) {
	for _, line := range script.Lines(path) {
		var record struct {
			Text, Kind string
			Marked     [][2]int
		}
		script.Check(json.Unmarshal([]byte(line), &record))
		if record.Kind != "key term" {
			continue
		}
		offsets := text.NewOffsets(record.Text, text.CodePoints)
		for _, sentence := range text.Sentences(record.Text) {
			var words []text.Word
			for _, mark := range record.Marked {
				start, _ := offsets.ToBytes(mark[0])
				end, _ := offsets.ToBytes(mark[1])
				term := text.Span{Start: start - sentence.Start, End: end - sentence.Start}
				words = appendTerm(words, text.Words(sentence.In(record.Text)), term)
			}
			printRecord(sentence.In(record.Text), words)
		}
	}
}

func appendTerm(labelled []text.Word, words []text.Span, term text.Span) []text.Word {
	var added []text.Word
	for i, span := range words {
		inside, follows := span.Overlaps(term), i > 0 && words[i-1].Overlaps(term)
		repeated := len(labelled) > 0 && span.Start <= labelled[len(labelled)-1].Start
		switch {
		case repeated:
		case inside && follows:
			added = append(added, text.Word{Span: span, Score: 1})
		case inside || follows:
			added = append(added, text.Word{Span: span})
		}
	}
	if len(added) > longestTerm+1 {
		return labelled
	}
	return append(labelled, added...)
}
