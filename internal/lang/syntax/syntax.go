// Package syntax gives the words of an English text their lemmas, part-of-speech tags, governors and entity codes, as
// Stanford CoreNLP did for the LAST paper.
//
// A [Model] does that by itself: it is four averaged perceptrons on hashed features and a table of endings, trained
// from the English Web Treebank. A [Parsed] looks it up in the CoNLL-U that another program wrote. Both take the
// caller's tokens as they are, and return one [Token] for each.
package syntax

import "slices"

// Token is a word and what is known about it.
type Token struct {
	Form     string
	Lemma    string
	Tag      string // Penn Treebank's, such as NNS
	Head     int    // the index of its governor among the tokens, or Root
	Relation string // to its governor: Universal Dependencies', without a subtype, such as nsubj
	Entity   string // PER, ORG, LOC or another program's code, without B- or I-; "" outside a name
}

// Root is the Head of a word that has no governor. A text has one such word for each sentence.
const Root = -1

// Annotator annotates the tokens of a text, which may have any number of sentences. It is safe for concurrent use.
type Annotator interface {
	Annotate(words []string) ([]Token, error)
}

// project carries annotation over to other tokens. owners[i] is the index of the word that parts[i] lies in, and
// firsts[w] that of the part in which word w starts. A word of several parts is annotated as the part nearest to the
// root.
func project(parts []Token, owners, firsts []int, words []string) []Token {
	depths := depthsOf(parts)
	tokens, chosen := make([]Token, len(words)), slices.Clone(firsts)
	for i, w := range owners {
		if depths[i] < depths[chosen[w]] {
			chosen[w] = i
		}
	}
	for w, i := range chosen {
		tokens[w] = parts[i]
		tokens[w].Form = words[w]
		if head := parts[i].Head; owners[i] != w { // the rest of a part that an earlier word began
			tokens[w].Head, tokens[w].Relation = owners[i], "goeswith"
		} else if head != Root {
			tokens[w].Head = owners[head]
		}
	}
	return tokens
}

// depthsOf counts the arcs between each token and its root, or returns nil if heads form a cycle.
func depthsOf(tokens []Token) []int {
	depths := make([]int, len(tokens))
	for i := range tokens {
		for at := tokens[i].Head; at != Root; at = tokens[at].Head {
			depths[i]++
			if depths[i] >= len(tokens) {
				return nil
			}
			if at < i {
				depths[i] += depths[at]
				break
			}
		}
	}
	return depths
}
