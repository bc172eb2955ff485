package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// rebuildAbstract takes a work's abstract from the inverted index in which OpenAlex gives it.
func rebuildAbstract(p *paper.Paper) {
	const name = "abstract_inverted_index"
	index, _ := p.Other.At(name)
	p.Other = slices.DeleteFunc(p.Other, func(f format.Field) bool { return f.Name == name })
	abstract, err := uninvert(index.Value)
	p.Err = err
	if abstract != "" {
		p.Abstract = paper.Prose(abstract)
	}
}

// uninvert returns the text of an index that maps each word to its positions. Sorting them, and not filling an
// array, keeps every word where positions are missing or shared, and makes a huge position harmless.
func uninvert(index json.RawMessage) (string, error) {
	var quoted string
	if json.Unmarshal(index, &quoted) == nil { // null, or the JSON text that exports from a database have
		index = json.RawMessage(quoted)
	}
	if len(index) == 0 {
		return "", nil
	}
	var positions map[string][]json.Number // data frames write 3.0 or "3"
	if json.Unmarshal(index, &positions) != nil {
		return "", errors.New("abstract_inverted_index is not an object of words and lists of positions; " +
			"fetch the work again")
	}
	type word struct {
		text string
		at   float64
	}
	var words []word
	size := 0
	for text, list := range positions {
		size += (len(text) + 1) * len(list)
		if err := format.MaxText.Check("the text", size-1); err != nil {
			return "", err
		}
		for _, number := range list {
			at, _ := number.Float64() // out of range, it is infinite, and still sorts
			words = append(words, word{text, at})
		}
	}
	slices.SortFunc(words, func(a, b word) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return strings.Compare(a.text, b.text)
	})
	var s strings.Builder
	for _, w := range words {
		s.WriteString(w.text + " ")
	}
	return s.String(), nil
}
