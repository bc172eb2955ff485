package syntax

import (
	"context"
	"slices"
)

// The parser is greedy and arc-hybrid, and learns from Goldberg and Nivre's dynamic oracle. The root waits behind the
// last token, and takes the one word that is left on the stack. A second classifier names the arcs of the finished
// tree.

// The moves.
const (
	shift    = iota // the next token goes on the stack
	leftArc         // the top of the stack goes under the next token
	rightArc        // the top of the stack goes under the token beneath it
	moves
)

// none is the index of a token that is not there.
const none = -1

// configuration is a parse under way.
type configuration struct {
	stack    []int
	next     int
	heads    []int
	children []children // [token+1], so that none has none
}

// children are a token's dependents on either side.
type children struct{ left, right side }

type side struct {
	outer, inner int // the farthest and the one before it
	count        atom
}

func (s *side) add(child int) { *s = side{outer: child, inner: s.outer, count: s.count + 1} }

func newConfiguration(n int) *configuration {
	empty := side{outer: none, inner: none}
	return &configuration{
		heads:    slices.Repeat([]int{Root}, n),
		children: slices.Repeat([]children{{empty, empty}}, n+2),
	}
}

func (c *configuration) of(token int) *children { return &c.children[token+1] }

// top returns the token that has depth others above it on the stack.
func (c *configuration) top(depth int) int {
	if depth >= len(c.stack) {
		return none
	}
	return c.stack[len(c.stack)-1-depth]
}

func (c *configuration) done() bool { return c.next == len(c.heads) && len(c.stack) <= 1 }

func (c *configuration) allows(move int) bool {
	if move == rightArc {
		return len(c.stack) > 1
	}
	return c.next < len(c.heads) && (move == shift || len(c.stack) > 0)
}

func (c *configuration) apply(move int) {
	switch top := c.top(0); move {
	case shift:
		c.stack = append(c.stack, c.next)
		c.next++
		return
	case leftArc:
		c.heads[top] = c.next
		c.of(c.next).left.add(top)
	case rightArc:
		c.heads[top] = c.top(1)
		c.of(c.top(1)).right.add(top)
	}
	c.stack = c.stack[:len(c.stack)-1]
}

// costs is the oracle: it counts the arcs of the gold tree that each move would put out of reach.
func (c *configuration) costs(gold []Token) (costs [moves]int) {
	lose := func(move int, lost bool) {
		if lost {
			costs[move]++
		}
	}
	top, under := c.top(0), c.top(1)
	if c.next < len(gold) {
		head := gold[c.next].Head
		for _, i := range c.stack {
			lose(shift, gold[i].Head == c.next || head == i && i != top)
		}
		lose(shift, head == Root && top != none)
	}
	if top == none {
		return costs
	}
	for _, token := range gold[c.next:] {
		lose(leftArc, token.Head == top)
		lose(rightArc, token.Head == top)
	}
	head := gold[top].Head // Root, which is none, if the top is all that the stack holds
	lose(leftArc, head == under || head > c.next)
	lose(rightArc, head >= c.next)
	return costs
}

// distance is exact up to four tokens, and then tells near from far.
func distance(from, to int) atom {
	d := max(to-from, from-to)
	if d > 4 {
		d = min(4+d/5, 7)
	}
	return atom(d)
}

// features uses the usual notation: s0 is the top of the stack and b0 the next token of the buffer, s0l is the leftmost
// dependent of s0, and s0l2 the second from the left.
func (c *configuration) features(f features, s sentence) features {
	i0, i1 := c.top(0), c.top(1)
	s0, c0 := s.at(i0), c.of(i0)
	s1, c1 := s.at(i1), c.of(i1)
	s2 := s.at(c.top(2))
	b0, cb := s.at(c.next), c.of(c.next)
	b1 := s.at(c.next + 1)
	b2 := s.at(c.next + 2)
	b3 := s.at(c.next + 3)
	s0l, s0l2 := s.at(c0.left.outer), s.at(c0.left.inner)
	s0r, s0r2 := s.at(c0.right.outer), s.at(c0.right.inner)
	s1l := s.at(c1.left.outer)
	s1r, s1r2 := s.at(c1.right.outer), s.at(c1.right.inner)
	b0l, b0l2 := s.at(cb.left.outer), s.at(cb.left.inner)

	for _, w := range [...]*word{s0, s1, b0, b1} {
		f.each(w.lower, w.tag)
		f.add(w.lower, w.tag)
	}
	f.each(s2.tag, b2.lower, s0l.lower, s0r.lower, s1r.lower, b0l.lower)
	for _, pair := range [...]struct {
		a, b *word
		d    atom
	}{{s0, b0, distance(i0, c.next)}, {s1, s0, distance(i1, i0)}} {
		a, b := pair.a, pair.b
		f.add(a.lower, b.lower)
		f.add(a.lower, b.tag)
		f.add(a.tag, b.lower)
		f.add(a.tag, b.tag)
		f.add(a.lower, a.tag, b.tag)
		f.add(a.tag, b.lower, b.tag)
		f.add(a.usual, b.usual)
		f.add(a.coarse, b.coarse, pair.d)
		f.add(a.lower, pair.d)
		f.add(b.lower, pair.d)
	}
	f.add(b0.tag, b1.tag)
	f.add(b0.lower, b1.lower)
	f.add(b0.tag, b1.tag, b2.tag)
	f.add(s0.tag, b0.tag, b1.tag)
	f.add(s0.coarse, b0.lower, b1.tag)
	f.add(s1.tag, s0.tag, b0.tag)
	f.add(s1.coarse, s0.coarse, b0.lower)
	f.add(s2.tag, s1.tag, s0.tag)
	f.add(b0.coarse, b1.coarse, b2.coarse, b3.coarse)
	f.add(s0.coarse, b0.coarse, b1.coarse, b2.coarse)
	f.add(s1.coarse, s0.coarse, b0.coarse, b1.coarse)
	f.add(s2.coarse, s1.coarse, s0.coarse, b0.coarse)
	for _, child := range [...]*word{s0l, s0r, b0l} {
		f.add(s0.tag, b0.tag, child.tag)
		f.add(s0.coarse, b0.coarse, child.lower)
	}
	for _, child := range [...]*word{s0l, s0r, s1l, s1r} {
		f.add(s1.tag, s0.tag, child.tag)
		f.add(s1.coarse, s0.coarse, child.lower)
	}
	f.add(s1.lower, s0l.lower)
	f.add(s0.lower, s0l.lower)
	f.add(s0.tag, s0l.tag, s0l2.tag)
	f.add(s0.tag, s0r.tag, s0r2.tag)
	f.add(s1.tag, s1r.tag, s1r2.tag)
	f.add(b0.tag, b0l.tag, b0l2.tag)
	f.add(s1.coarse, s1l.tag, s0.coarse, s0l.tag)
	f.add(s0.coarse, s0l.tag, b0.coarse, b0l.tag)
	f.add(s0.tag, c0.left.count)
	f.add(s0.tag, c0.right.count)
	f.add(s1.tag, c1.right.count)
	f.add(b0.tag, cb.left.count)
	f.add(s.at(i0-1).tag, s0.tag, s.at(i0+1).tag)
	f.add(s1.tag, s.at(i1+1).tag, s0.coarse)
	return f
}

// parse returns the heads of a tagged sentence.
func (m *Model) parse(s sentence) []int {
	var f features
	var scores [moves]int32
	c := newConfiguration(len(s))
	for !c.done() {
		f = c.features(f[:0], s)
		m.parser.score(scores[:], f)
		c.apply(best(scores[:], c.allows))
	}
	return c.heads
}

var parserSchedule = schedule{epochs: 10, margin: 30, dropout: 25}

// trainParser follows its own mistakes after the first epoch, so that it learns to recover from them.
func (m *Model) trainParser(ctx context.Context, sentences []sentence, trees [][]Token) {
	var f features
	var scores [moves]int32
	parserSchedule.run(ctx, &m.parser, len(sentences), func(l *learner, epoch, n int) {
		c := newConfiguration(len(trees[n]))
		for !c.done() {
			costs, least := c.costs(trees[n]), len(trees[n])+1
			for move, cost := range costs {
				if c.allows(move) {
					least = min(least, cost)
				}
			}
			right := func(move int) bool { return c.allows(move) && costs[move] == least }
			f = c.features(f[:0], sentences[n])
			l.learn(scores[:], f, c.allows, right)
			if epoch == 0 {
				c.apply(best(scores[:], right))
			} else {
				c.apply(best(scores[:], c.allows))
			}
		}
	})
}
