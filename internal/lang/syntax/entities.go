package syntax

import (
	"context"
	"math"
	"slices"
)

// The recogniser is a structured perceptron. It scores the marks of each token and of each pair of neighbours, and
// Viterbi's algorithm finds the best sequence that is well formed.

// entityKinds are those of Universal NER.
func entityKinds() []string { return []string{"LOC", "ORG", "PER"} }

// mark is a token's place in a name: outside, or the beginning and then the inside of each kind in turn.
type mark int

const outside mark = 0

func marks(kinds int) int { return 1 + 2*kinds }

func beginning(kind int) mark { return mark(1 + 2*kind) }

func (m mark) kind() int { return (int(m) - 1) >> 1 }

func (m mark) inside() bool { return m != outside && m%2 == 0 }

// transition is the feature of coming after a mark.
func (m mark) transition() features {
	var f features
	f.add(atomOf("after"), atom(m))
	return f
}

// named is a sentence with its names marked.
type named struct {
	forms []string
	marks []mark
}

// add appends a word of a name of that kind, or of none if the kind is negative. It may go on with the last word's
// name.
func (n *named) add(form string, kind int, goesOn bool) {
	m := outside
	if kind >= 0 {
		m = beginning(kind)
		if goesOn && len(n.marks) > 0 && n.marks[len(n.marks)-1].kind() == kind {
			m++
		}
	}
	n.forms, n.marks = append(n.forms, form), append(n.marks, m)
}

func nameFeatures(f features, s sentence, i int) features {
	w := s.at(i)
	l1, l2 := s.at(i-1), s.at(i-2) // the words to its left
	r1, r2 := s.at(i+1), s.at(i+2) // and to its right
	f.each(w.form, w.lower, w.shape, w.tag, w.usual)
	f.each(l1.lower, l2.lower, r1.lower, r2.lower, l1.tag, r1.tag, l1.shape, r1.shape)
	f.each(w.prefixes[1:]...)
	f.each(w.suffixes[:]...)
	f.add(w.usual, w.shape)
	f.add(w.usual, w.tag)
	f.add(l1.lower, w.lower)
	f.add(w.lower, r1.lower)
	f.add(l1.lower, w.tag)
	f.add(w.tag, r1.lower)
	f.add(l1.lower, w.usual)
	f.add(l2.lower, l1.lower)
	f.add(l1.tag, w.tag, r1.tag)
	f.add(l1.shape, w.shape, r1.shape)
	f.add(l1.usual, l1.shape)
	f.add(r1.usual, r1.shape)

	// The words at and beyond the ends of a run of proper nouns say much about all of it.
	proper := atomOf("NNP")
	first, last := i, i
	for w.tag == proper && s.at(first-1).tag == proper {
		first--
	}
	for w.tag == proper && s.at(last+1).tag == proper {
		last++
	}
	f.each(s[first].lower, s[last].lower, s[last].usual, s.at(first-1).lower, s.at(last+1).lower)
	f.add(s[first].usual, s[last].usual, distance(first, last))
	return f
}

// viterbi returns the best marks, given scores[token][mark], which it overwrites.
func viterbi(c *classifier, scores [][]int32) []mark {
	const impossible = math.MinInt32 / 2
	after := make([][]int32, c.classes)
	for from := range mark(c.classes) {
		after[from] = make([]int32, c.classes)
		c.score(after[from], from.transition())
	}
	before := slices.Repeat([]int32{impossible}, c.classes) // the best score of a path to each mark of the last token
	before[outside] = 0
	origins := make([]mark, len(scores)*c.classes)
	for i, own := range scores {
		for to := range mark(c.classes) {
			most := int32(impossible)
			for from := range mark(c.classes) {
				wellFormed := !to.inside() || from.kind() == to.kind()
				if score := before[from] + after[from][to]; wellFormed && score > most {
					most, origins[i*c.classes+int(to)] = score, from
				}
			}
			own[to] += most
		}
		before = own
	}
	path, at := make([]mark, len(scores)), mark(best(before, anyClass))
	for i := range slices.Backward(path) {
		path[i], at = at, origins[i*c.classes+int(at)]
	}
	return path
}

func (m *Model) recognise(s sentence) []mark {
	var f features
	scores := make([][]int32, len(s))
	for i := range s {
		f, scores[i] = nameFeatures(f[:0], s, i), make([]int32, m.recogniser.classes)
		m.recogniser.score(scores[i], f)
	}
	return viterbi(&m.recogniser, scores)
}

var recogniserSchedule = schedule{epochs: 10, margin: 40, dropout: 70}

// nameMargins is how many times the margin a name has to win by over no name. Names are rare, and new ones
// easily overlooked.
const nameMargins = 3

func (m *Model) trainRecogniser(ctx context.Context, names []named) {
	sentences := make([]sentence, len(names))
	for n := range names {
		if ctx.Err() != nil {
			return
		}
		sentences[n] = m.describe(names[n].forms)
		sentences[n].setTags(m.Tags, m.tag(sentences[n]))
	}
	var f []features
	var scores [][]int32
	recogniserSchedule.run(ctx, &m.recogniser, len(names), func(l *learner, _, n int) {
		s, gold := sentences[n], names[n].marks
		for len(f) < len(s) {
			f, scores = append(f, nil), append(scores, make([]int32, l.classes))
		}
		for i, right := range gold {
			f[i] = l.dropOut(nameFeatures(f[i][:0], s, i))
			l.score(scores[i], f[i])
			scores[i][right] -= l.margin
			if right != outside {
				scores[i][outside] += (nameMargins - 1) * l.margin
			}
		}
		l.step++
		lastRight, lastGuess := outside, outside
		for i, guess := range viterbi(l.classifier, scores[:len(s)]) {
			if guess != gold[i] {
				l.update(f[i], int(gold[i]), 1)
				l.update(f[i], int(guess), -1)
			}
			if guess != gold[i] || lastGuess != lastRight {
				l.update(lastRight.transition(), int(gold[i]), 1)
				l.update(lastGuess.transition(), int(guess), -1)
			}
			lastRight, lastGuess = gold[i], guess
		}
	})
}
