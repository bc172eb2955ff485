package syntax

import (
	"context"
	"fmt"
	"index/suffixarray"
	"slices"
	"strings"
)

// Parsed is the annotator that answers from another program's output. That program may have cut the text into other
// tokens and sentences, so a text is found by its characters alone.
type Parsed struct {
	path      string
	sentences [][]Token
	tokens    []Token // of all sentences; Head indexes this slice
	starts    []int   // of each token in the index's text, and then the text's end
	breaks    []int   // the same for sentences
	index     *suffixarray.Index
}

// OpenCoNLLU reads a CoNLL-U file, which may be gzipped, as CoreNLP and Stanza write it.
func OpenCoNLLU(path string) (*Parsed, error) {
	sentences, err := readFile(path, readCoNLLU)
	if err != nil {
		return nil, err
	}
	p := &Parsed{path: path, sentences: sentences, starts: []int{0}, breaks: []int{0}}
	var characters []byte
	for _, sentence := range sentences {
		first := len(p.tokens)
		for _, token := range sentence {
			if token.Head != Root {
				token.Head += first
			}
			characters = append(characters, bare(token.Form)...)
			p.tokens, p.starts = append(p.tokens, token), append(p.starts, len(characters))
		}
		p.breaks = append(p.breaks, len(characters))
	}
	p.index = suffixarray.New(characters)
	return p, nil
}

// Imitate trains a Model on the file, to stand in for its program on texts that the file lacks.
func (p *Parsed) Imitate(ctx context.Context) (*Model, error) {
	kinds, names := entityKinds(), make([]named, len(p.sentences))
	for i, sentence := range p.sentences {
		for _, token := range sentence {
			names[i].add(token.Form, slices.Index(kinds, token.Entity), true)
		}
	}
	return train(ctx, p.sentences, names)
}

// bare is what all tokenizers leave of a token.
func bare(form string) string { return strings.Join(strings.Fields(plain(form)), "") }

// Annotate fails for a text that the file lacks.
func (p *Parsed) Annotate(words []string) ([]Token, error) {
	if len(words) == 0 {
		return []Token{}, nil
	}
	var characters []byte
	starts := make([]int, len(words))
	for w, word := range words {
		starts[w] = len(characters)
		characters = append(characters, bare(word)...)
	}
	at, ok := p.find(characters)
	if !ok {
		return nil, fmt.Errorf("%s lacks the text %.80q; annotate that text too, and add it to the file",
			p.path, strings.Join(words, " "))
	}
	first, last := containing(p.starts, at), containing(p.starts, at+len(characters)-1)
	parts := slices.Clone(p.tokens[first : last+1])
	owners, firsts := make([]int, len(parts)), make([]int, len(words))
	for i := range parts {
		owners[i] = containing(starts, p.starts[first+i]-at)
		if head := parts[i].Head; head >= first && head <= last {
			parts[i].Head -= first
		} else {
			parts[i].Head = Root
		}
	}
	for w, start := range starts {
		firsts[w] = min(containing(p.starts, at+start), last) - first
	}
	return project(parts, owners, firsts, words), nil
}

// find returns where the characters stand as whole tokens: the first place at which they are whole sentences too,
// else the first of all.
func (p *Parsed) find(characters []byte) (at int, ok bool) {
	places := p.index.Lookup(characters, -1)
	slices.Sort(places)
	for _, edges := range [][]int{p.breaks, p.starts} {
		for _, at := range places {
			_, starts := slices.BinarySearch(edges, at)
			_, ends := slices.BinarySearch(edges, at+len(characters))
			if starts && ends {
				return at, true
			}
		}
	}
	return 0, false
}

// containing returns the index of the last start that is not beyond the offset.
func containing(starts []int, offset int) int {
	i, _ := slices.BinarySearch(starts, offset+1)
	return i - 1
}
