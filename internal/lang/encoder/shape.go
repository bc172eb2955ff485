package encoder

import (
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/ml/nn"
)

// A piece's shape is its token's case, which an uncased encoder cannot see, and its place, which WordPiece hides.
const (
	afterSpace = iota
	attached
	continuing
	places
)

// Shapes is the number of shapes that a piece can have.
const Shapes = 6 * places

// Shapes returns each row's shape, as a row of a table that has one for each. The special pieces have none.
func (b Batch) Shapes() []nn.Range {
	shapes := make([]nn.Range, len(b.IDs))
	for i, w := range b.Windows {
		for _, token := range w.Tokens[w.Seen.Lo:w.Seen.Hi] {
			rows, shape := b.Rows(i, token.Pieces), shapeOf(token)
			for row := rows.Lo; row < rows.Hi; row++ {
				shapes[row] = nn.At(shape)
				shape = shape/places*places + continuing
			}
		}
	}
	return shapes
}

// Lengths is the number of lengths that tokens are told apart by.
const Lengths = 16

// Lengths returns the length in characters of each row's token, as a row of a table. People stress long words, and a
// piece does not show how long it is.
func (b Batch) Lengths() []nn.Range {
	lengths := make([]nn.Range, len(b.IDs))
	for i, w := range b.Windows {
		for _, token := range w.Tokens[w.Seen.Lo:w.Seen.Hi] {
			rows := b.Rows(i, token.Pieces)
			for row := rows.Lo; row < rows.Hi; row++ {
				lengths[row] = nn.At(min(utf8.RuneCountInString(token.Form), Lengths-1))
			}
		}
	}
	return lengths
}

// LineStarts returns row 0 for the first piece of each line, and no row for the others. Tokenizers drop line breaks.
func (b Batch) LineStarts() []nn.Range {
	starts := make([]nn.Range, len(b.IDs))
	for i, w := range b.Windows {
		for _, token := range w.Tokens[w.Seen.Lo:w.Seen.Hi] {
			if token.OpensLine {
				starts[b.Rows(i, token.Pieces).Lo] = nn.At(0)
			}
		}
	}
	return starts
}

// shapeOf returns the shape of the token's first piece.
func shapeOf(token Token) int {
	var upper, laterUpper, lower, digit bool
	for i, r := range token.Form {
		upper = upper || unicode.IsUpper(r)
		laterUpper = laterUpper || i > 0 && unicode.IsUpper(r)
		lower = lower || unicode.IsLower(r)
		digit = digit || unicode.IsDigit(r)
	}
	kind := 0 // oxide, or punctuation
	switch {
	case digit && (upper || lower): // TiO2
		kind = 1
	case digit:
		kind = 2
	case upper && !lower: // ALD
		kind = 3
	case laterUpper: // CNTs
		kind = 4
	case upper:
		kind = 5
	}
	if token.Spaced {
		return kind*places + afterSpace
	}
	return kind*places + attached
}
