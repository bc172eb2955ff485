package last

import (
	"regexp"
	"slices"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// Text is a document cut into tokens as the task's corpus is, with punctuation marks and clitics on their own.
type Text struct {
	text.Document
	tokens []token
}

type token struct {
	text.Span
	word int // the index in Words of the word that it is part of, or -1
}

var clitic = regexp.MustCompile(`(?i)\pL(n['’]t|['’](?:s|m|d|re|ve|ll))$`)

// Read cuts documents into tokens. It keeps to their Words, and adds what stands between them.
func Read(docs []text.Document) []Text {
	texts := make([]Text, len(docs))
	for i, doc := range docs {
		t, end := Text{Document: doc}, 0
		addUpTo := func(start int) {
			for _, span := range text.Tokens(doc.Text[end:max(end, start)]) {
				t.tokens = append(t.tokens, token{text.Span{Start: end + span.Start, End: end + span.End}, -1})
			}
		}
		for j, word := range doc.Words {
			addUpTo(word.Start)
			if at := clitic.FindStringSubmatchIndex(word.In(doc.Text)); at != nil {
				t.tokens = append(t.tokens, token{text.Span{Start: word.Start, End: word.Start + at[2]}, j})
				word.Start += at[2]
			}
			t.tokens = append(t.tokens, token{word.Span, j})
			end = max(end, word.End)
		}
		addUpTo(len(doc.Text))
		texts[i] = t
	}
	return texts
}

// Len is the number of tokens.
func (t Text) Len() int { return len(t.tokens) }

func (t Text) forms() []string {
	forms := make([]string, len(t.tokens))
	for i, token := range t.tokens {
		forms[i] = token.In(t.Text)
	}
	return forms
}

// longestItem is a little over the most tokens that a text of the corpus has.
const longestItem = 64

// items returns the ranges of tokens that are each other's context: all of a short text, and each sentence of a long
// one.
func (t Text) items() (items []nn.Range) {
	var sentences []text.Span
	if t.Len() > longestItem {
		sentences = text.Sentences(t.Text)
	}
	for i, token := range t.tokens {
		starts := i == 0 || items[len(items)-1].Len() == longestItem
		for len(sentences) > 0 && sentences[0].Start <= token.Start {
			sentences = sentences[1:]
			starts = true
		}
		if starts {
			items = append(items, nn.At(i))
		}
		items[len(items)-1].Hi = i + 1
	}
	return items
}

// Labels returns each token's score.
func Labels(texts []Text) (labels []float32) {
	for _, t := range texts {
		for _, token := range t.tokens {
			var score float64
			if token.word >= 0 {
				score = t.Words[token.word].Score
			}
			labels = append(labels, float32(score))
		}
	}
	return labels
}

// Scored returns copies of the documents, in which each word has the best of its tokens' predictions.
func Scored(texts []Text, predictions []float32) []text.Document {
	docs := make([]text.Document, len(texts))
	for i, t := range texts {
		docs[i] = t.Document
		docs[i].Words = slices.Clone(t.Words)
		for j := range docs[i].Words {
			docs[i].Words[j].Score = 0
		}
		for j, token := range t.tokens {
			if token.word >= 0 {
				word := &docs[i].Words[token.word]
				word.Score = max(word.Score, intoUnit(float64(predictions[j])))
			}
		}
		predictions = predictions[t.Len():]
	}
	return docs
}

// intoUnit brings a regression's value into 0..1. Values near and beyond the ends are squeezed and not cut, so that
// they keep their order.
func intoUnit(x float64) float64 {
	const margin = 0.01
	switch {
	case x < margin:
		return margin * margin / (2*margin - x)
	case x > 1-margin:
		return 1 - intoUnit(1-x)
	}
	return x
}
