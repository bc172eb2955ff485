package elmo

import (
	"context"

	"github.com/salient/salient/internal/ml/kernel"
)

// lstm is TensorFlow's LSTMCell with a projection. Its gates come in the order input, candidate, forget, output, and
// 1 is added to the forget gate.
type lstm struct {
	input                    linear
	recurrent, projection    kernel.Matrix // [P,4·cells], [cells,P]
	cellClip, projectionClip float32       // 0 for none
}

// state has a row for each sentence.
type state struct{ cells, output kernel.Matrix }

func (l lstm) zeroState(sentences int) state {
	return state{newMatrix(sentences, l.projection.Rows), newMatrix(sentences, l.projection.Cols)}
}

// forward returns the output for each row of x, which is in time order: running says how many rows each step has.
// If ctx ends first, the result is unfinished.
func (l lstm) forward(ctx context.Context, team *kernel.Team, x kernel.Matrix, running []int, s state) kernel.Matrix {
	n, p := l.projection.Rows, l.projection.Cols
	allGates := l.input.apply(team, x)
	gated := newMatrix(running[0], n)
	y := newMatrix(x.Rows, p)
	first := 0
	for _, rows := range running {
		if ctx.Err() != nil {
			break
		}
		gates, output := allGates.Block(first, 0, rows, 4*n), s.output.Block(0, 0, rows, p)
		team.Product(gates, output, l.recurrent, kernel.Accumulate)
		for i := range rows {
			l.updateCells(gated.Row(i), s.cells.Row(i), gates.Row(i))
		}
		team.Product(output, gated.Block(0, 0, rows, n), l.projection, 0)
		for i, v := range output.Data {
			output.Data[i] = clip(v, l.projectionClip)
		}
		kernel.Copy(y.Block(first, 0, rows, p), output)
		first += rows
	}
	return y
}

// updateCells takes one sentence's cells a step further, and writes what their output gates let through into gated.
func (l lstm) updateCells(gated, cells, gates []float32) {
	n := len(cells)
	for j, cell := range cells {
		input := sigmoid(gates[j])
		candidate := tanh(gates[n+j])
		forget := sigmoid(gates[2*n+j] + 1)
		output := sigmoid(gates[3*n+j])
		cells[j] = clip(forget*cell+input*candidate, l.cellClip)
		gated[j] = output * tanh(cells[j])
	}
}

func clip(x, limit float32) float32 {
	if limit <= 0 {
		return x
	}
	return min(max(x, -limit), limit)
}
