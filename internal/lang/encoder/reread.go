package encoder

import (
	"sort"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// rereadCut takes another encoder's window whole, unless this one needs far more pieces for it.
var rereadCut = Cut{Limit: 384, Aim: 200, RunOn: 384}

// Reread makes a batch of the text of another encoder's windows. It also returns the rows that stand in the place of
// each token that those windows see.
func (e *Encoder) Reread(others []Window) (batch Batch, rows []nn.Range) {
	var windows []Window
	firsts := make([]int, len(others)+1) // of each other window's own
	for i, other := range others {
		windows = append(windows, e.Windows(e.Read(other.Form(other.Seen)), i, rereadCut)...)
		firsts[i+1] = len(windows)
	}
	batch = e.Stack(windows)

	for i, other := range others {
		start := other.cleaned(other.SpanOf(other.Seen)).Start
		for _, token := range other.Tokens[other.Seen.Lo:other.Seen.Hi] {
			span := other.cleaned(token.Span)
			span = text.Span{Start: span.Start - start, End: span.End - start}
			rows = append(rows, batch.rowsAt(nn.Range{Lo: firsts[i], Hi: firsts[i+1]}, span))
		}
	}
	return batch, rows
}

// rowsAt returns the rows of a span of one text, which has that range of the batch's windows.
func (b Batch) rowsAt(among nn.Range, span text.Span) nn.Range {
	if among.Len() == 0 {
		return nn.Range{}
	}
	pieces := b.Windows[among.Lo].PiecesIn(span)
	i := among.Lo + sort.Search(among.Len()-1, func(j int) bool {
		return b.Windows[among.Lo+j].CorePieces().Hi > pieces.Lo
	})
	return b.Rows(i, pieces.Within(b.Windows[i].Pieces()))
}
