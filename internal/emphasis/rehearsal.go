package emphasis

import (
	"context"
	_ "embed"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/salient/salient/text"
)

// rehearsalTexts were written by a language model for this purpose, to be of many kinds.
//
//go:embed rehearsal.txt
var rehearsalTexts string

// rehearsal makes as many lines as are wanted out of those few. They need not make sense, since they only show a model
// its own scores.
type rehearsal struct {
	texts     [][]string // as words
	corrected []string   // the words of the corrections
	random    *rand.Rand
}

func newRehearsal(corrections []text.Document, random *rand.Rand) *rehearsal {
	r := &rehearsal{random: random}
	for line := range strings.Lines(rehearsalTexts) {
		r.texts = append(r.texts, strings.Fields(line))
	}
	for _, doc := range corrections {
		for _, w := range doc.Words {
			r.corrected = append(r.corrected, strings.ToLower(w.In(doc.Text)))
		}
	}
	return r
}

// line returns one of the texts, or the start of one with the end of another, or one with a word of the corrections in
// it. The last kind keeps a correction from spreading to every text that has that word.
func (r *rehearsal) line() string {
	words, other := r.texts[r.random.IntN(len(r.texts))], r.texts[r.random.IntN(len(r.texts))]
	cut := 1 + r.random.IntN(len(words))
	switch kind := r.random.IntN(9); {
	case kind == 0:
	case kind <= 4:
		words = slices.Concat(words[:cut], other[r.random.IntN(len(other)):])
	default:
		words = slices.Insert(slices.Clone(words), cut-1, r.corrected[r.random.IntN(len(r.corrected))])
	}
	return strings.Join(words, " ")
}

// lines returns n lines, with the scores that the tagger's output for the style gives them.
func (r *rehearsal) lines(ctx context.Context, n int, tagger *Tagger, style text.Style) ([]text.Document, error) {
	docs := make([]text.Document, n)
	for i := range docs {
		docs[i], _ = withAllWords(text.Document{Text: r.line()})
	}
	tags, err := tagger.Tag(ctx, docs, style)
	for i := range tags {
		for j, tag := range tags[i] {
			docs[i].Words[j].Score = tag.Stress
		}
	}
	return docs, err
}
