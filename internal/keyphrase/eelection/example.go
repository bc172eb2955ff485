package eelection

import (
	"slices"
	"sort"

	"github.com/salient/salient/internal/lang/vectors"
	"github.com/salient/salient/text"
)

// The sizes of the contexts, in tokens.
const (
	centreTokens = 4 // the paper's c
	widestSide   = 5 // its greatest ℓ and r
)

// Example is a phrase among its neighbours.
type Example struct {
	Left, Centre, Right []string // in the order of the text
	// LeftBeyond and RightBeyond count the outer tokens that are in another sentence.
	LeftBeyond, RightBeyond int
	Class                   int // the index of its type, or -1
	// Extra features are for the stacker alone.
	Extra []float32
}

// Examples returns one for each phrase of each document, in order.
func Examples(docs []text.Document, types []string) (examples []Example) {
	for _, doc := range docs {
		s := segmented{doc.Text, text.Tokens(doc.Text), text.Sentences(doc.Text)}
		for _, p := range doc.Phrases {
			e := s.example(p.Span)
			e.Class = slices.Index(types, p.Type)
			examples = append(examples, e)
		}
	}
	return examples
}

// segmented is a text with its tokens and sentences.
type segmented struct {
	text              string
	tokens, sentences []text.Span
}

func (s segmented) example(span text.Span) (e Example) {
	phrase := text.Tidy(span.In(s.text))
	for _, token := range text.Tokens(phrase) {
		e.Centre = append(e.Centre, token.In(phrase))
	}
	first := sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].End > span.Start })
	end := sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].Start >= span.End })
	e.Left, e.LeftBeyond = s.side(s.tokens[max(0, first-widestSide):first], span.Start)
	e.Right, e.RightBeyond = s.side(s.tokens[end:min(len(s.tokens), end+widestSide)], span.End-1)
	return e
}

// side returns the tokens' forms, and how many are outside the sentence at an offset.
func (s segmented) side(tokens []text.Span, offset int) (forms []string, beyond int) {
	for _, token := range tokens {
		forms = append(forms, text.Tidy(token.In(s.text)))
		if s.sentenceAt(token.Start) != s.sentenceAt(offset) {
			beyond++
		}
	}
	return forms, beyond
}

func (s segmented) sentenceAt(offset int) int {
	return sort.Search(len(s.sentences), func(i int) bool { return s.sentences[i].End > offset })
}

// Types lists the types of the documents' phrases, in order.
func Types(docs []text.Document) (types []string) {
	for _, doc := range docs {
		for _, p := range doc.Phrases {
			types = append(types, p.Type)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// Words lists every token of the examples, once.
func Words(examples []Example) (words []string) {
	for _, e := range examples {
		words = append(words, slices.Concat(e.Left, e.Centre, e.Right)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Missing counts the words that a table has no vector for.
func Missing(table *vectors.Table, words []string) (n int) {
	for _, word := range words {
		if table.Find(word) == nil {
			n++
		}
	}
	return n
}

// Context says how much a member sees on either side of a phrase.
type Context struct {
	Side          int    `json:"side"`           // ℓ and r, in tokens
	WholeDocument bool   `json:"whole_document"` // or else it stops at the edges of the sentence
	Layout        Layout `json:"-"`              // is stored with the weights
}

// sides returns as much of the example's context as the member sees.
func (c Context) sides(e Example) (left, right []string) {
	left, right = e.Left, e.Right
	if !c.WholeDocument {
		left, right = left[e.LeftBeyond:], right[:len(right)-e.RightBeyond]
	}
	return left[max(0, len(left)-c.Side):], right[:min(len(right), c.Side)]
}

// slots is ℓ + c + r.
func (c Context) slots() int { return 2*c.Side + centreTokens }

// embed writes the example's vectors into dst[slots,width], which holds zeros. Those stay for padding, which is on the
// far side of a context, and for words without a vector.
func (c Context) embed(dst []float32, e Example, table *vectors.Table) {
	left, right := c.sides(e)
	put := func(slot int, words []string) {
		for i, word := range words {
			copy(dst[(slot+i)*table.Width():], table.Find(word))
		}
	}
	put(c.Side-len(left), left)
	centre, slot := c.Layout.place(e.Centre)
	put(c.Side+slot, centre)
	put(c.Side+centreTokens, right)
}
