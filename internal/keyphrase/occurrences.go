package keyphrase

import "github.com/salient/salient/text"

// maxSought is the most words in a form that is looked for, which keeps the search linear.
const maxSought = 8

// occurrences counts how often each term stands in the text, marked or not, in any of the forms of its mentions.
// Words are compared by their keys.
func (s summarizer) occurrences(terms []text.Term) []int {
	keys := map[string]string{}
	words := func(passage string) []string {
		runs := alphanumericRuns(passage)
		for i, word := range runs {
			if _, known := keys[word]; !known {
				keys[word] = Key(word)
			}
			runs[i] = keys[word]
		}
		return runs
	}

	// A trie of words, whose root is node 0.
	type edge struct {
		from int
		word string
	}
	next, ends := map[edge]int{}, map[int]int{}
	for term, t := range terms {
		for _, i := range t.Mentions {
			path, node := words(s.mentions[i].form), 0
			if len(path) > maxSought {
				continue
			}
			for _, word := range path {
				e := edge{node, word}
				if next[e] == 0 {
					id := len(next) + 1
					next[e] = id
				}
				node = next[e]
			}
			ends[node] = term
		}
	}

	counts, all := make([]int, len(terms)), words(text.Tidy(s.doc.Text))
	for start := range all {
		node := 0
		for _, word := range all[start:] {
			node = next[edge{node, word}]
			if node == 0 {
				break
			}
			if term, ok := ends[node]; ok {
				counts[term]++
			}
		}
	}
	return counts
}
