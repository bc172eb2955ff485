package layout

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format"
)

// Word is a run of characters without a space in it.
type Word struct {
	Text                  string
	Left, Right, Baseline float64
	Size                  float64 // of its type
	Spaced                bool    // a space is known to come before it, however narrow the gap
}

// Page holds the text of one page, in a form that takes little more memory than the text.
type Page struct {
	height float64
	rows   []row
}

// fragment is a run of words on one line with no wide gap in it, so it never crosses from one column to the next.
type fragment struct {
	text                  string
	left, right, baseline float64
	size                  float64
	firstWord             float64 // its width
}

// row holds the fragments at one height, from left to right.
type row []fragment

func (r row) baseline() float64 { return r[0].baseline }

// NewPage groups words into rows. They may come in any order, but are best in that in which they were drawn.
func NewPage(height float64, words []Word) Page {
	var fragments []fragment
	for run := range runs(words, func(run []Word, next Word) bool { return !follows(run[len(run)-1], next) }) {
		if f := newFragment(run); f.text != "" {
			fragments = append(fragments, f)
		}
	}
	return Page{height: height, rows: groupRows(fragments)}
}

// runs cuts items into runs of neighbours. A run ends where endsBefore says so of it and the next item.
func runs[S ~[]E, E any](items S, endsBefore func(run S, next E) bool) iter.Seq[S] {
	return func(yield func(S) bool) {
		start := 0
		for end := 1; end <= len(items); end++ {
			if end < len(items) && !endsBefore(items[start:end], items[end]) {
				continue
			}
			if !yield(items[start:end:end]) {
				return
			}
			start = end
		}
	}
}

// follows reports whether b comes next after a on its line. It may be a superscript or a subscript.
func follows(a, b Word) bool {
	em, gap := max(a.Size, b.Size), b.Left-a.Right
	return math.Abs(a.Baseline-b.Baseline) < 0.6*em && b.Left > a.Left && -em < gap && gap < 0.8*em
}

func newFragment(words []Word) fragment {
	f := fragment{left: words[0].Left, right: words[len(words)-1].Right, firstWord: words[0].Right - words[0].Left}
	var s strings.Builder
	var sizes tally
	for i, w := range words {
		if i > 0 && (w.Spaced || w.Left-words[i-1].Right > 0.1*w.Size || isCallout(words[i-1], w)) {
			s.WriteByte(' ')
		}
		s.WriteString(w.Text)
		if sizes.add(w.Size, len(w.Text)) {
			f.size, f.baseline = sizes.mode, w.Baseline
		}
	}
	f.text = spell(s.String())
	return f
}

// isCallout reports whether one of two neighbours is the raised mark of a citation or a footnote, and so no part of
// the other.
func isCallout(a, b Word) bool {
	raised := func(mark, w Word) bool { return w.Baseline-mark.Baseline > 0.2*w.Size && mark.Size < 0.9*w.Size }
	return (raised(a, b) || raised(b, a)) && CalloutEdge(a.Text+b.Text) == len(a.Text)
}

// footnoteStart leaves out isotopes and shells, such as 13C and 235U.
var footnoteStart = format.LazyRegexp(`^(\d{1,2}|[a-h])(?:\p{Lu}\p{Ll}{2}|(?:We|It|In|As)$)`)

// CalloutEdge returns where a word meets what would be a citation's or a footnote's mark if it were raised, as in
// "graphene12,13" and "1Department", or else 0. Units and formulas, such as cm2 and Fe3+, have too few small letters,
// and addresses have a slash. A caller that measures the two parts as words of their own has them set apart.
func CalloutEdge(word string) int {
	const minLetters = 4
	if match := footnoteStart().FindStringSubmatch(word); match != nil {
		return len(match[1])
	}
	stem := strings.TrimRight(word, "0123456789,.;–−-")
	digit := strings.IndexAny(word[len(stem):], "0123456789")
	smallLetters := len(stem) - len(strings.TrimRightFunc(stem, unicode.IsLower))
	if digit < 0 || digit > 1 || strings.Contains(stem, "/") || smallLetters < minLetters {
		return 0
	}
	return len(stem) + digit
}

func groupRows(fragments []fragment) []row {
	slices.SortStableFunc(fragments, func(a, b fragment) int { return cmp.Compare(a.baseline, b.baseline) })
	isBelow := func(r row, next fragment) bool { return next.baseline-r.baseline() > 0.5*min(r[0].size, next.size) }
	var rows []row
	for r := range runs(row(fragments), isBelow) {
		slices.SortStableFunc(r, func(a, b fragment) int { return cmp.Compare(a.left, b.left) })
		rows = append(rows, r)
	}
	return rows
}

// tally finds the commonest of some lengths, to a quarter of a point.
type tally struct {
	weights map[float64]int
	mode    float64
}

// add reports whether the length is now the commonest.
func (t *tally) add(length float64, weight int) bool {
	if t.weights == nil {
		t.weights = map[float64]int{}
	}
	length = math.Round(4*length) / 4
	t.weights[length] += weight
	if t.weights[length] > t.weights[t.mode] {
		t.mode = length
	}
	return t.mode == length
}

func sameSize(a, b float64) bool { return math.Abs(a-b) <= 0.07*max(a, b) }
