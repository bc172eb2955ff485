package nn

import "github.com/salient/salient/internal/ml/kernel"

// LSTM is one step of a long short-term memory of n units. A row of gates is W·x + U·h + b, as [4n] in the order
// input, forget, candidate, output; before is the last step's c, as [n]. The forget gate starts open: 1 is added to it.
//
//	c = σ(forget + 1) ⊙ before + σ(input) ⊙ tanh(candidate)
//	h = σ(output) ⊙ tanh(c)
func (g *Graph) LSTM(gates, before *Tensor) (h, c *Tensor) {
	rows, n := before.Rows, before.Cols
	h, c = g.New(rows, n), g.New(rows, n)
	active, squashed := g.New(rows, 4*n), g.New(rows, n) // the gates after their activations, and tanh(c)
	quarters := func(m kernel.Matrix, i int) (input, forget, candidate, output []float32) {
		row := m.Row(i)
		return row[:n], row[n:][:n], row[2*n:][:n], row[3*n:][:n]
	}
	for i := range rows {
		rawInput, rawForget, rawCandidate, rawOutput := quarters(gates.Matrix, i)
		input, forget, candidate, output := quarters(active.Matrix, i)
		for j := range n {
			input[j], forget[j] = sigmoid(rawInput[j]), sigmoid(rawForget[j]+1)
			candidate[j], output[j] = tanh(rawCandidate[j]), sigmoid(rawOutput[j])
			c.Data[i*n+j] = forget[j]*before.Data[i*n+j] + input[j]*candidate[j]
		}
		for j, v := range c.Row(i) {
			squashed.Data[i*n+j] = tanh(v)
		}
		kernel.Multiply(h.Row(i), output, squashed.Row(i))
	}
	if !g.records(c, gates, before) {
		return h, c
	}
	h.learns = true
	g.tape = append(g.tape, func() {
		dh := g.grad(h)
		dc := g.grad(c)
		dGates := g.New(rows, 4*n).Matrix
		for i := range rows {
			input, forget, candidate, output := quarters(active.Matrix, i)
			dInput, dForget, dCandidate, dOutput := quarters(dGates, i)
			for j := range n {
				at := i*n + j
				s := squashed.Data[at]
				d := dc.Data[at] + dh.Data[at]*output[j]*(1-s*s)
				dInput[j] = d * candidate[j] * input[j] * (1 - input[j])
				dForget[j] = d * before.Data[at] * forget[j] * (1 - forget[j])
				dCandidate[j] = d * input[j] * (1 - candidate[j]*candidate[j])
				dOutput[j] = dh.Data[at] * s * output[j] * (1 - output[j])
				dc.Data[at] = d * forget[j] // before's gradient takes its place
			}
		}
		g.give(gates, dGates)
		g.give(before, dc)
	})
	return h, c
}
