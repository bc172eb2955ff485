package plain

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format/unspaced"
	"github.com/salient/salient/text"
)

// markedText sets s in lines of the report's width. A phrase has its type's colour, and is underlined where it lies
// in another. Without colour, phrases stand in brackets.
func (r *report) markedText(s string, phrases []text.Phrase) string {
	var shown []text.Phrase
	for _, p := range phrases {
		if p.End <= len(s) {
			shown = append(shown, p)
		}
	}
	var b strings.Builder
	column, end := 0, 0
	for _, word := range fields(s) {
		painted, width := r.paintWord(s, word, shown)
		switch gap := s[end:word.Start]; {
		case end == 0:
		case strings.Count(gap, "\n") > 1:
			b.WriteString("\n\n")
			column = 0
		case column+min(len(gap), 1)+width > r.width:
			b.WriteString("\n")
			column = 0
		case gap != "":
			b.WriteString(r.paint(r.styleOf(text.Span{Start: end, End: word.Start}, shown), " "))
			column++
		}
		b.WriteString(painted)
		column, end = column+width, word.End
	}
	return b.String()
}

// paintWord cuts a word wherever a phrase starts or ends, and paints each piece.
func (r *report) paintWord(s string, word text.Span, phrases []text.Phrase) (painted string, width int) {
	at := word.Start
	for at < word.End {
		piece := text.Span{Start: at, End: word.End}
		for _, p := range phrases {
			for _, edge := range [2]int{p.Start, p.End} {
				if edge > at {
					piece.End = min(piece.End, edge)
				}
			}
		}
		shown := Printable(piece.In(s))
		for _, p := range phrases {
			if !r.color && p.Start == piece.Start {
				shown = "[" + shown
			}
			if !r.color && p.End == piece.End {
				shown += "]"
			}
		}
		painted += r.paint(r.styleOf(piece, phrases), shown)
		width += uniseg.StringWidth(shown)
		at = piece.End
	}
	return painted, width
}

// styleOf returns the style of the shortest phrase that holds a piece.
func (r *report) styleOf(piece text.Span, phrases []text.Phrase) string {
	var inner *text.Phrase
	depth := 0
	for i, p := range phrases {
		if p.Contains(piece) {
			depth++
			if inner == nil || p.End-p.Start < inner.End-inner.Start {
				inner = &phrases[i]
			}
		}
	}
	switch depth {
	case 0:
		return ""
	case 1:
		return bold + ";" + r.typeColor(inner.Type)
	}
	return bold + ";" + underline + ";" + r.typeColor(inner.Type)
}

// fields returns the parts of s between which a line may break.
func fields(s string) []text.Span {
	var spans []text.Span
	start := -1
	for i, c := range s + " " {
		if space := unicode.IsSpace(c); space && start >= 0 {
			spans = append(spans, unspaced.Spans(s, text.Span{Start: start, End: i})...)
			start = -1
		} else if !space && start < 0 {
			start = i
		}
	}
	return spans
}
