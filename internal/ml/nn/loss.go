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

// SoftmaxSetLoss is SoftmaxLoss for labels that leave several classes open: the loss of a row is -log of the sum of
// the probabilities of its possible classes. It says nothing about the order among those.
func (g *Graph) SoftmaxSetLoss(logits *Tensor, possible func(row, class int) bool, weight float32) {
	d := g.slopes(logits, weight)
	for i := range logits.Rows {
		p := d.Row(i)
		copy(p, logits.Row(i))
		kernel.Softmax(p, 1)
		sum := float32(leastProbability)
		for class := range p {
			if possible(i, class) {
				sum += p[class]
			}
		}
		g.loss -= float64(weight) * math.Log(float64(sum))
		for class := range p {
			if possible(i, class) {
				p[class] -= p[class] / sum
			}
		}
	}
}

// leastProbability keeps a logarithm finite.
const leastProbability = 1e-30

// AbsenceLoss is for rows that are something with the probability Sigmoid(gate), and then of a class by the softmax
// of classes. It adds, weighted, the loss of learning that no row is of one of the excluded classes:
// -log(1 - Sigmoid(gate) · Σ p[excluded]). A row may still be of any other class.
func (g *Graph) AbsenceLoss(gates, classes *Tensor, excluded []bool, weight float32) {
	dGates, dClasses := g.slopes(gates, weight), g.slopes(classes, weight)
	for i, gate := range gates.Data {
		p := dClasses.Row(i)
		copy(p, classes.Row(i))
		kernel.Softmax(p, 1)
		var share, rest float64 // of the excluded classes, and of the others
		for class, isExcluded := range excluded {
			if isExcluded {
				share += float64(p[class])
			} else {
				rest += float64(p[class])
			}
		}
		open, closed := Sigmoid(gate), Sigmoid(-gate)
		absent := closed + open*rest + leastProbability
		g.loss -= float64(weight) * math.Log(absent)
		dGates.Data[i] = float32(open * closed * share / absent)
		for class, isExcluded := range excluded {
			if isExcluded {
				p[class] *= float32(open * rest / absent)
			} else {
				p[class] *= float32(-open * share / absent)
			}
		}
	}
}

// NoneLoss is AbsenceLoss for classes that do not exclude each other. It adds, weighted, the loss of learning that a
// row is of none of them: -log(1 - Sigmoid(gate) · (1 - Π Sigmoid(-class))).
func (g *Graph) NoneLoss(gates, classes *Tensor, weight float32) {
	dGates, dClasses := g.slopes(gates, weight), g.slopes(classes, weight)
	for i, gate := range gates.Data {
		none := 1.0
		for _, logit := range classes.Row(i) {
			none *= Sigmoid(-logit)
		}
		open, closed := Sigmoid(gate), Sigmoid(-gate)
		absent := closed + open*none + leastProbability
		g.loss -= float64(weight) * math.Log(absent)
		dGates.Data[i] = float32(open * closed * (1 - none) / absent)
		for class, logit := range classes.Row(i) {
			dClasses.Row(i)[class] = float32(open * none * Sigmoid(logit) / absent)
		}
	}
}

// ListLoss adds to the loss, weighted, the cross-entropy of the targets with a softmax over each group of logits
// (ListNet; Cao et al., 2007). A group counts by the sum of its targets.
func (g *Graph) ListLoss(logits *Tensor, targets []float32, groups []Range, weight float32) {
	d := g.slopes(logits, weight)
	for _, group := range groups {
		if group.Len() == 0 {
			continue
		}
		p, wanted := d.Data[group.Lo:group.Hi], targets[group.Lo:group.Hi]
		copy(p, logits.Data[group.Lo:group.Hi])
		kernel.Softmax(p, 1)
		total := kernel.Sum(wanted)
		for i, target := range wanted {
			g.loss -= float64(weight*target) * math.Log(float64(p[i])+leastProbability)
			p[i] = total*p[i] - target
		}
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
