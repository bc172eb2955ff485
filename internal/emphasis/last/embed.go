package last

import (
	"context"
	"slices"

	"github.com/salient/salient/internal/lang/elmo"
	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/trees"
	"github.com/salient/salient/text"
)

// Embeddings are the base system's features.
type Embeddings struct {
	B22, B12 trees.Dense // the 22nd and the 12th of BERT's 24 layers, summed over the token's pieces
	ELMo     trees.Dense
	Previous trees.Dense // the sum of B22 for the token and for the one before it
	Pieces   trees.Dense // 1 if the token is several pieces
}

// Blocks returns all of them, in the order in which the paper adds them.
func (e Embeddings) Blocks() []trees.Block {
	return []trees.Block{e.Pieces, e.B22, e.ELMo, e.B12, e.Previous}
}

// record is what the pretrained models make of one text: for each token, B22, B12, ELMo and Pieces side by side.
type record []float32

// recordWidth is the length of a token's part of a record.
func (m *Models) recordWidth() int { return 2*m.BERT.Encoder.Width + m.elmoWidth() + 1 }

func (m *Models) elmoWidth() int {
	if m.ELMo != nil {
		return m.ELMo.Width()
	}
	return m.StandIn.Encoder.Width
}

// Embed returns the features of the texts' tokens. If cache names a folder, each text's are made once and kept there.
func (m *Models) Embed(
	ctx context.Context, texts []Text, cache string, progress func(done float64),
) (Embeddings, error) {
	rows, width := 0, m.BERT.Encoder.Width
	for _, t := range texts {
		rows += t.Len()
	}
	block := func(columns int) trees.Dense {
		return trees.Dense{Columns: columns, Values: make([]float32, 0, rows*columns)}
	}
	e := Embeddings{
		B22:      block(width),
		B12:      block(width),
		ELMo:     block(m.elmoWidth()),
		Previous: block(width),
		Pieces:   block(1),
	}

	const textsAtOnce = 64
	done := 0
	for some := range slices.Chunk(texts, textsAtOnce) {
		records, err := m.cached(ctx, some, cache)
		if err != nil {
			return Embeddings{}, err
		}
		for _, r := range records {
			e.add(r, m.recordWidth())
		}
		done += len(some)
		progress(float64(done) / float64(len(texts)))
	}
	return e, nil
}

func (e *Embeddings) add(r record, width int) {
	before := make([]float32, e.B22.Columns)
	for row := range slices.Chunk(r, width) {
		b22 := row[:e.B22.Columns]
		for _, block := range []*trees.Dense{&e.B22, &e.B12, &e.ELMo, &e.Pieces} {
			block.Values = append(block.Values, row[:block.Columns]...)
			row = row[block.Columns:]
		}
		kernel.Add(before, before, b22)
		e.Previous.Values = append(e.Previous.Values, before...)
		copy(before, b22)
	}
}

// compute runs the pretrained models.
func (m *Models) compute(ctx context.Context, texts []Text) ([]record, error) {
	records := make([]record, len(texts))
	width := m.recordWidth()
	bert := m.BERT.Encoder
	for i, t := range texts {
		records[i] = make(record, t.Len()*width)
	}
	cell := func(t, token, from, columns int) []float32 { return records[t][token*width+from:][:columns] }

	// The paper's BERT has 24 layers. In another, the layer at the same share of the depth stands in.
	layer := func(of24 int) int { return max(1, (of24*bert.Layers+12)/24) }
	err := eachPiece(ctx, bert, texts, layer(22), func(t, token, depth, pieces int, state []float32) {
		for i, wanted := range []int{layer(22), layer(12)} {
			if depth == wanted {
				kernel.AddScaled(cell(t, token, i*bert.Width, bert.Width), state, 1)
			}
		}
		if pieces > 1 {
			cell(t, token, width-1, 1)[0] = 1
		}
	})
	if err != nil {
		return nil, err
	}
	elmoCell := func(t, token int) []float32 { return cell(t, token, 2*bert.Width, m.elmoWidth()) }
	if m.ELMo != nil {
		return records, embedByELMo(ctx, m.ELMo, texts, elmoCell)
	}
	// ELMo's embedding is the mean of three layers, of which the first knows no context. So is its stand-in's.
	top := m.StandIn.Encoder.Layers
	return records, eachPiece(ctx, m.StandIn.Encoder, texts, top, func(t, token, depth, pieces int, state []float32) {
		if depth == 0 || depth == top/2 || depth == top {
			kernel.AddScaled(elmoCell(t, token), state, 1/float32(3*pieces))
		}
	})
}

// cut leaves every text of the corpus whole, and reads longer ones about a sentence at a time.
var cut = encoder.Cut{Limit: 96, Aim: 14, RunOn: 96}

// pieceVisitor gets the state of one piece of a token of text t, after depth layers. pieces is how many the token has.
// Calls for different tokens may be concurrent.
type pieceVisitor func(t, token, depth, pieces int, state []float32)

// eachPiece visits every piece of every token, at each depth up to deepest.
func eachPiece(ctx context.Context, e *encoder.Encoder, texts []Text, deepest int, visit pieceVisitor) error {
	docs := make([]text.Document, len(texts))
	for i, t := range texts {
		docs[i] = t.Document
	}
	readings, windows, err := e.ReadAll(ctx, docs, cut)
	if err != nil {
		return err
	}
	// A token belongs to the window whose core has its first piece. Tokens may share a piece, as "ca" and "n't" do.
	type owned struct {
		token  int
		pieces nn.Range
	}
	starting := make([][][]owned, len(texts)) // [text][piece]
	for i, t := range texts {
		starting[i] = make([][]owned, readings[i].Len())
		for j, token := range t.tokens {
			if pieces := readings[i].PiecesIn(token.Span); pieces.Len() > 0 {
				starting[i][pieces.Lo] = append(starting[i][pieces.Lo], owned{j, pieces})
			}
		}
	}
	return e.Infer(ctx, windows, func(g *nn.Graph, b encoder.Batch, _ int) {
		e.States(g, b, deepest, func(depth int, states *nn.Tensor) {
			for i, w := range b.Windows {
				core := w.CorePieces()
				for _, o := range slices.Concat(starting[w.Doc][core.Lo:core.Hi]...) {
					rows := b.Rows(i, o.pieces.Within(w.Pieces()))
					for row := rows.Lo; row < rows.Hi; row++ {
						visit(w.Doc, o.token, depth, rows.Len(), states.Row(row))
					}
				}
			}
		})
	})
}

// embedByELMo fills each token's cell, item by item.
func embedByELMo(ctx context.Context, m *elmo.Model, texts []Text, cell func(t, token int) []float32) error {
	var items [][]string
	for _, t := range texts {
		forms := t.forms()
		for _, item := range t.items() {
			items = append(items, forms[item.Lo:item.Hi])
		}
	}
	layers, err := m.Embed(ctx, items)
	if err != nil {
		return err
	}
	for i, t := range texts {
		for _, item := range t.items() {
			mean := layers[0].Mean()
			for j := range item.Len() {
				copy(cell(i, item.Lo+j), mean.Row(j))
			}
			layers = layers[1:]
		}
	}
	return nil
}
