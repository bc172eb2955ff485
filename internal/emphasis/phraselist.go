package emphasis

import (
	"strings"

	"github.com/salient/salient/internal/sys/memo"
	"github.com/salient/salient/text"
)

var alwaysList, neverList = memo.Last(newPhraseList), memo.Last(newPhraseList)

// phraseList is a trie of the user's words and phrases, with a token on each edge.
type phraseList struct {
	next map[string]*phraseList
	ends bool
}

func newPhraseList(phrases []string) *phraseList {
	root := &phraseList{}
	for _, phrase := range phrases {
		words := text.Words(phrase)
		if len(words) == 0 {
			continue
		}
		phrase = phrase[words[0].Start:words[len(words)-1].End] // "Go!" means the word
		node := root
		for _, token := range text.Tokens(phrase) {
			key := foldToken(token.In(phrase))
			if node.next == nil {
				node.next = map[string]*phraseList{}
			}
			if node.next[key] == nil {
				node.next[key] = &phraseList{}
			}
			node = node.next[key]
		}
		node.ends = true
	}
	return root
}

// find reports, for each word of doc, whether it is part of a listed phrase. It matches the tokens of the text rather
// than doc.Words, so a phrase does not reach over a full stop, and "don't" finds a corpus' "do" and "n't".
func (l *phraseList) find(doc text.Document) []bool {
	found := make([]bool, len(doc.Words))
	if l.next == nil {
		return found
	}
	tokens := text.Tokens(doc.Text)
	keys := make([]string, len(tokens))
	for i, token := range tokens {
		keys[i] = foldToken(token.In(doc.Text))
	}
	word, matchedTo := 0, 0
	for i, token := range tokens {
		if n := l.longestMatch(keys[i:]); n > 0 {
			matchedTo = max(matchedTo, tokens[i+n-1].End)
		}
		for word < len(doc.Words) && doc.Words[word].Start < token.End {
			found[word] = doc.Words[word].Start < matchedTo
			word++
		}
	}
	return found
}

// longestMatch returns the length of the longest phrase that the keys start with, or 0.
func (l *phraseList) longestMatch(keys []string) (length int) {
	node := l
	for i, key := range keys {
		node = node.next[key]
		if node == nil {
			break
		}
		if node.ends {
			length = i + 1
		}
	}
	return length
}

// foldToken hides case, the kind of apostrophe or hyphen, and an abbreviation's full stop.
func foldToken(token string) string {
	return strings.TrimSuffix(strings.ToLower(text.Tidy(token)), ".")
}
