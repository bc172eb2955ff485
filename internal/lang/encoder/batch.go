package encoder

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/sys/parallel"
	"github.com/salient/salient/text"
)

// Batch is windows stacked without padding, each between its two special pieces.
type Batch struct {
	Windows []Window
	IDs     []int32
	Texts   []nn.Range // each window's rows
}

// Stack makes a batch.
func (e *Encoder) Stack(windows []Window) Batch {
	b := Batch{Windows: windows, Texts: make([]nn.Range, len(windows))}
	first, last, _ := e.tokenizer.Specials()
	for i, w := range windows {
		pieces, lo := w.Pieces(), len(b.IDs)
		b.IDs = append(slices.Grow(b.IDs, pieces.Len()+2), first)
		for _, piece := range w.pieces[pieces.Lo:pieces.Hi] {
			b.IDs = append(b.IDs, piece.ID)
		}
		b.IDs = append(b.IDs, last)
		b.Texts[i] = nn.Range{Lo: lo, Hi: len(b.IDs)}
	}
	return b
}

// Rows returns the rows of some of window i's pieces.
func (b Batch) Rows(i int, pieces nn.Range) nn.Range {
	return pieces.Shift(b.Texts[i].Lo + 1 - b.Windows[i].Pieces().Lo)
}

// rows is the window's height in a batch.
func (w Window) rows() int { return w.Pieces().Len() + 2 }

// Rows counts the rows of the windows in a batch.
func Rows(windows []Window) (rows int) {
	for _, w := range windows {
		rows += w.rows()
	}
	return rows
}

// ReadAll reads the documents on all cores, and returns their readings and all their windows in order.
func (e *Encoder) ReadAll(ctx context.Context, docs []text.Document, cut Cut) ([]*Reading, []Window, error) {
	readings, windows := make([]*Reading, len(docs)), make([][]Window, len(docs))
	err := parallel.Each(ctx, len(docs), func(i int) {
		readings[i] = e.Read(docs[i].Text)
		windows[i] = e.Windows(readings[i], i, cut)
	})
	return readings, slices.Concat(windows...), err
}

// inferenceRows is enough rows to repay streaming the weights, and few enough for a layer to work in the cache.
const inferenceRows = 128

var (
	soloGraphs = sync.Pool{New: func() any { return nn.NewGraph(1) }}
	teamGraphs = sync.Pool{New: func() any { return nn.NewGraph(min(runtime.GOMAXPROCS(0), 8)) }}
)

// evenCuts returns where each batch starts, and where the last ends. The batches are of about one size, and as many
// as fill the cores, so that none waits for another at the end.
func evenCuts(windows []Window, cores int) []int {
	rows := Rows(windows)
	batches := (rows + cores*inferenceRows - 1) / (cores * inferenceRows) * cores
	batches = max(1, min(batches, 2*rows/inferenceRows))
	var cuts []int
	rowsBefore, lastBatch := 0, -1
	for i, w := range windows {
		batch := (rowsBefore + w.rows()/2) * batches / rows // the one that has the window's middle
		if batch > lastBatch {
			cuts = append(cuts, i)
			lastBatch = batch
		}
		rowsBefore += w.rows()
	}
	return append(cuts, len(windows))
}

// Infer calls do for batches of the windows, perhaps concurrently; first is the index of a batch's first window.
// Many batches get a core each, and a lone one is spread over the cores.
func (e *Encoder) Infer(ctx context.Context, windows []Window, do func(g *nn.Graph, b Batch, first int)) error {
	firsts, graphs := evenCuts(windows, runtime.GOMAXPROCS(0)), &soloGraphs
	if len(firsts) == 2 {
		graphs = &teamGraphs
	}
	return parallel.Each(ctx, len(firsts)-1, func(i int) {
		g := graphs.Get().(*nn.Graph)
		g.Reset(nil)
		do(g, e.Stack(windows[firsts[i]:firsts[i+1]]), firsts[i])
		graphs.Put(g)
	})
}
