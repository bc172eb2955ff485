package syntax

import (
	"context"
	"slices"
)

// childrenOf finds each token's dependents in a finished tree.
func childrenOf(heads []int) *configuration {
	c := newConfiguration(len(heads))
	for i, head := range heads {
		if head != Root && head < i {
			c.of(head).right.add(i)
		}
	}
	for i, head := range slices.Backward(heads) {
		if head > i {
			c.of(head).left.add(i)
		}
	}
	c.heads = heads
	return c
}

// arcFeatures describes the arc from token i to its governor.
func (c *configuration) arcFeatures(f features, s sentence, i int) features {
	head := c.heads[i]
	w := s.at(i)
	h := s.at(head)
	own := c.of(i)
	first := s.at(own.left.outer)
	second := s.at(own.left.inner)
	last := s.at(own.right.outer)
	var rightward atom
	if head < i {
		rightward = 1
	}
	for _, a := range [...]atom{w.lower, w.tag, w.suffixes[2], h.lower, h.tag, first.lower, second.lower, last.tag} {
		f.add(a, rightward)
	}
	f.add(w.tag, h.tag, rightward)
	f.add(w.lower, h.coarse, rightward)
	f.add(w.coarse, h.lower, rightward)
	f.add(w.coarse, h.coarse, rightward, distance(i, head))
	f.add(w.coarse, h.coarse, rightward, first.tag)
	f.add(w.coarse, h.coarse, rightward, second.tag)
	f.add(w.coarse, h.coarse, s.at(c.heads[head]).coarse)
	f.add(w.tag, s.at(i-1).tag)
	f.add(w.tag, s.at(i+1).tag)
	f.add(h.tag, s.at(head-1).lower, rightward)
	return f
}

// label returns indexes of m.Relations, which mean nothing for a root.
func (m *Model) label(s sentence, heads []int) []int {
	var f features
	c := childrenOf(heads)
	relations := make([]int, len(s))
	scores := make([]int32, len(m.Relations))
	for i, head := range heads {
		if head != Root {
			f = c.arcFeatures(f[:0], s, i)
			m.labeller.score(scores, f)
			relations[i] = best(scores, anyClass)
		}
	}
	return relations
}

var labellerSchedule = schedule{epochs: 3, margin: 10, dropout: 25}

func (m *Model) trainLabeller(ctx context.Context, sentences []sentence, trees [][]Token) {
	var f features
	scores := make([]int32, len(m.Relations))
	labellerSchedule.run(ctx, &m.labeller, len(sentences), func(l *learner, _, n int) {
		heads := make([]int, len(trees[n]))
		for i, token := range trees[n] {
			heads[i] = token.Head
		}
		c := childrenOf(heads)
		for i, token := range trees[n] {
			if token.Head != Root {
				gold, _ := slices.BinarySearch(m.Relations, token.Relation)
				f = c.arcFeatures(f[:0], sentences[n], i)
				l.learn(scores, f, anyClass, func(relation int) bool { return relation == gold })
			}
		}
	})
}
