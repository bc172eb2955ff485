package syntax

import (
	"context"
	"slices"
)

// The tagger goes from left to right, and sees the two tags that it chose last.

// tagFeatures describes token i, given the tags before it.
func tagFeatures(f features, s sentence, tags []int, i int) features {
	var t1, t2 atom
	if i > 0 {
		t1 = atom(tags[i-1] + 1)
	}
	if i > 1 {
		t2 = atom(tags[i-2] + 1)
	}
	w := s.at(i)
	l1, l2 := s.at(i-1), s.at(i-2) // the words to its left
	r1, r2 := s.at(i+1), s.at(i+2) // and to its right
	f.each(w.form, w.lower, w.shape, w.usual, t1)
	f.each(l1.lower, l2.lower, r1.lower, r2.lower, r1.usual, l1.suffixes[2], r1.suffixes[2])
	f.each(w.prefixes[:]...)
	f.each(w.suffixes[:]...)
	f.add(t1, t2)
	f.add(t1, w.lower)
	f.add(t1, w.usual)
	f.add(t1, r1.usual)
	f.add(t1, w.suffixes[1])
	f.add(l1.lower, w.lower)
	f.add(w.lower, r1.lower)
	f.add(w.lower, r1.usual)
	f.add(w.usual, r1.usual)
	f.add(w.usual, w.shape)
	f.add(r1.usual, r2.usual)
	f.add(l1.shape, w.shape)
	f.add(w.shape, r1.shape)
	f.add(w.shape, w.suffixes[0])
	return f
}

// tag returns indexes of m.Tags.
func (m *Model) tag(s sentence) []int {
	var f features
	tags, scores := make([]int, len(s)), make([]int32, len(m.Tags))
	for i := range s {
		f = tagFeatures(f[:0], s, tags, i)
		m.tagger.score(scores, f)
		tags[i] = best(scores, anyClass)
	}
	return tags
}

var taggerSchedule = schedule{epochs: 5, margin: 20, dropout: 40}

// trainTagger leaves the sentences with the tags that were guessed in the second epoch. Those are wrong about as often
// as tags of new text, so the parser learns how far to trust them, at none of the cost of cross-validation.
func (m *Model) trainTagger(ctx context.Context, sentences []sentence, trees [][]Token) {
	var f features
	scores := make([]int32, len(m.Tags))
	taggerSchedule.run(ctx, &m.tagger, len(sentences), func(l *learner, epoch, n int) {
		s := sentences[n]
		tags := make([]int, len(s))
		for i, token := range trees[n] {
			gold, _ := slices.BinarySearch(m.Tags, token.Tag)
			f = tagFeatures(f[:0], s, tags, i)
			l.learn(scores, f, anyClass, func(tag int) bool { return tag == gold })
			tags[i] = best(scores, anyClass)
		}
		if epoch == 1 {
			s.setTags(m.Tags, tags)
		}
	})
}
