package syntax

import (
	"math"
	"math/rand/v2"
)

// atom is the hash of something that a feature can mention, such as a word or its tag. Zero stands for nothing.
type atom uint64

// atomOf is FNV-1a. The hashes of hash/maphash differ from run to run, so weights could not be stored under them.
func atomOf(s string) atom {
	h := atom(14695981039346656037)
	for i := range len(s) {
		h = (h ^ atom(s[i])) * 1099511628211
	}
	return h
}

// features are the hashes that describe one decision.
type features []uint64

// add appends the conjunction of some atoms. A feature is also known by its place in the list, so a template needs no
// name, but has to be added for every decision.
func (f *features) add(atoms ...atom) {
	const golden = 0x9e3779b97f4a7c15
	h := uint64(len(*f)+1) * golden
	for _, a := range atoms {
		h = (h ^ h>>29 ^ uint64(a)) * golden
	}
	*f = append(*f, h)
}

// each adds every atom as a feature of its own.
func (f *features) each(atoms ...atom) {
	for _, a := range atoms {
		f.add(a)
	}
}

// classifier is a linear model. A feature's weights for all classes lie side by side, from wherever its hash points.
// Runs may overlap, which costs little, as most features have a weight for few classes. All arithmetic is in integers,
// so that every processor gets the same results.
type classifier struct {
	weights       []int16 // [1<<bits + classes]
	bits, classes int
}

func (c *classifier) start(feature uint64) int { return int(feature >> (64 - c.bits)) }

// score sets dst[class] to the sum of the features' weights.
func (c *classifier) score(dst []int32, f features) {
	clear(dst)
	for _, feature := range f {
		for class, w := range c.weights[c.start(feature):][:len(dst)] {
			dst[class] += int32(w)
		}
	}
}

// best returns the first class with the highest score among those that are allowed, or -1 if none is.
func best(scores []int32, allowed func(class int) bool) int {
	found := -1
	for class, score := range scores {
		if (found < 0 || score > scores[found]) && allowed(class) {
			found = class
		}
	}
	return found
}

func anyClass(int) bool { return true }

// learner trains a classifier as an averaged perceptron with a margin.
type learner struct {
	*classifier
	schedule
	random *rand.PCG
	step   int64
	sums   []int64 // of each change times its step, so that a weight's mean over all steps is weight − sum/step
}

// dropOut hides some of the features.
func (l *learner) dropOut(f features) features {
	n, bits := 0, uint64(0)
	for i, feature := range f {
		if i%8 == 0 {
			bits = l.random.Uint64()
		}
		f[n] = feature
		if bits&255 >= l.dropout {
			n++
		}
		bits >>= 8
	}
	return f[:n]
}

// learn scores an example, and moves the weights unless the best right class beats every other allowed one by the
// margin.
func (l *learner) learn(scores []int32, f features, allowed, right func(class int) bool) {
	f = l.dropOut(f)
	l.score(scores, f)
	good := best(scores, right)
	bad := best(scores, func(class int) bool { return allowed(class) && !right(class) })
	l.step++
	if good >= 0 && bad >= 0 && scores[good]-scores[bad] <= l.margin {
		l.update(f, good, 1)
		l.update(f, bad, -1)
	}
}

func (l *learner) update(f features, class int, change int16) {
	for _, feature := range f {
		i := l.start(feature) + class
		l.weights[i] += change
		l.sums[i] += l.step * int64(change)
	}
}

// average replaces the weights by their means, scaled to fill a byte.
func (l *learner) average() {
	most := int64(1)
	for i, w := range l.weights {
		l.sums[i] = int64(w)*l.step - l.sums[i]
		most = max(most, l.sums[i], -l.sums[i])
	}
	for i, sum := range l.sums {
		l.weights[i] = int16(math.Round(float64(sum*math.MaxInt8) / float64(most)))
	}
}
