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
	all, y, gated := l.input.apply(team, x), newMatrix(x.Rows, p), newMatrix(running[0], n)
	for first := 0; len(running) > 0 && ctx.Err() == nil; first, running = first+running[0], running[1:] {
		rows := running[0]
		gates, output := all.Block(first, 0, rows, 4*n), s.output.Block(0, 0, rows, p)
		team.Product(gates, output, l.recurrent, kernel.Accumulate)
		for i := range rows {
			g, cells, out := gates.Row(i), s.cells.Row(i), gated.Row(i)
			for j, c := range cells {
				cells[j] = clip(sigmoid(g[2*n+j]+1)*c+sigmoid(g[j])*tanh(g[n+j]), l.cellClip)
				out[j] = sigmoid(g[3*n+j]) * tanh(cells[j])
			}
		}
		team.Product(output, gated.Block(0, 0, rows, n), l.projection, 0)
		for i, v := range output.Data {
			output.Data[i] = clip(v, l.projectionClip)
		}
		kernel.Copy(y.Block(first, 0, rows, p), output)
	}
	return y
}

func clip(x, limit float32) float32 {
	if limit <= 0 {
		return x
	}
	return min(max(x, -limit), limit)
}
