package nn

import (
	"math"
	"slices"

	"github.com/salient/salient/internal/ml/kernel"
)

// Sigmoid turns a logit into a probability.
func Sigmoid(x float32) float64 { return 1 / (1 + math.Exp(-float64(x))) }

// logistic returns the cross-entropy of a target in 0..1 with Sigmoid(x), and its slope in x.
func logistic(x, target float32) (loss float64, slope float32) {
	loss = float64(max(x, 0)-x*target) + math.Log1p(math.Exp(-math.Abs(float64(x))))
	return loss, float32(Sigmoid(x)) - target
}

// slopes returns the place for a loss to write its gradient with respect to x, before weighting.
func (g *Graph) slopes(x *Tensor, weight float32) kernel.Matrix {
	d := g.Zeros(x.Rows, x.Cols)
	if g.records(d, x) {
		g.tape = append(g.tape, func() { kernel.AddScaled(g.grad(x).Data, d.Data, weight) })
	}
	return d.Matrix
}

// SigmoidLoss adds to the loss, weighted, the binary cross-entropy of each logit with its target in 0..1.
func (g *Graph) SigmoidLoss(logits *Tensor, targets []float32, weight float32) {
	d := g.slopes(logits, weight)
	for i, x := range logits.Data {
		loss, slope := logistic(x, targets[i])
		g.loss += float64(weight) * loss
		d.Data[i] = slope
	}
}

// SoftmaxLoss adds to the loss, weighted, the cross-entropy of each row of logits with its class.
func (g *Graph) SoftmaxLoss(logits *Tensor, classes []int, weight float32) {
	d := g.slopes(logits, weight)
	for i, class := range classes {
		p := d.Row(i)
		copy(p, logits.Row(i))
		kernel.Softmax(p, 1)
		g.loss -= float64(weight) * math.Log(float64(p[class]))
		p[class]--
	}
}

// RankLoss adds to the loss, weighted, a logistic loss on the order of each pair of logits within a group.
// The order i > j counts by the chance that i is chosen and j is not, so the loss is least where SigmoidLoss is,
// but it overlooks a shift of the whole group. A group's pairs share one weight for each member.
func (g *Graph) RankLoss(logits *Tensor, targets []float32, groups []Range, weight float32) {
	d := g.slopes(logits, weight)
	for _, group := range groups {
		for i := group.Lo; i < group.Hi; i++ {
			for j := group.Lo; j < group.Hi; j++ {
				if share := targets[i] * (1 - targets[j]) / float32(group.Len()); share > 0 && i != j {
					loss, slope := logistic(logits.Data[i]-logits.Data[j], 1)
					g.loss += float64(weight*share) * loss
					d.Data[i] += share * slope
					d.Data[j] -= share * slope
				}
			}
		}
	}
}

// Probabilities returns the softmax of a row of logits.
func Probabilities(logits []float32) []float32 {
	p := slices.Clone(logits)
	kernel.Softmax(p, 1)
	return p
}
