package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format"
)

const (
	marginRows  = 3    // the most rows of a running head or foot
	marginShare = 0.2  // of the page's height, in which they lie
	rimShare    = 0.07 // and in which little else does
)

var pageNumber = format.LazyRegexp(`^[-–—\[( ]*(?:(?i:page|p\.) ?)?` +
	`(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d{1,5})?[-–—\]) ]*$`)

// trait is something that a running head shares with those of other pages: at one height, either the same words or
// a number that rises with the page.
type trait struct {
	height int // in steps of 4 points
	words  string
	offset int // the printed page number less the page's index, if there are no words
}

// withoutMargins returns each page's rows without running heads and feet, page numbers and line numbers.
func withoutMargins(pages []Page, em float64) [][]row {
	seen := map[trait]int{}
	for number, p := range pages {
		for i, r := range p.rows {
			if i < marginRows || i >= len(p.rows)-marginRows {
				for _, t := range traits(r, number) {
					seen[t]++
				}
			}
		}
	}
	needed := min(3, max(2, len(pages)/3))

	bodies := make([][]row, len(pages))
	for number, p := range pages {
		inMargin := func(r row) bool {
			edge := min(r.baseline(), p.height-r.baseline()) / p.height
			switch s := r.text(); {
			case edge > marginShare, r[0].size > 1.5*em, edge > rimShare && r[0].size > 1.15*em: // a heading
				return false
			case pageNumber().MatchString(s), edge < rimShare && r[0].size < 0.95*em:
				return true
			}
			return slices.ContainsFunc(traits(r, number), func(t trait) bool {
				count := 0
				for _, step := range []int{-1, 0, 1} {
					count += seen[trait{height: t.height + step, words: t.words, offset: t.offset}]
				}
				return count >= needed
			})
		}
		rows := withoutLineNumbers(p.rows, em)
		gap := max(1.6*em, 1.2*usualSpacing(rows))
		for range 2 { // the head, then the foot
			rows = rows[marginEnd(rows, gap, inMargin):]
			slices.Reverse(rows)
		}
		bodies[number] = rows
	}
	return bodies
}

// marginEnd counts the first rows that are in the margin and that a gap sets apart from the rest.
func marginEnd(rows []row, gap float64, inMargin func(row) bool) int {
	end := 0
	for i := range min(marginRows, len(rows)-1) {
		if !inMargin(rows[i]) {
			break
		}
		if math.Abs(rows[i+1].baseline()-rows[i].baseline()) > gap {
			end = i + 1
		}
	}
	return end
}

// usualSpacing returns the median distance between rows, or 0 if they are too few to have a usual one.
func usualSpacing(rows []row) float64 {
	if len(rows) < 8 {
		return 0
	}
	distances := make([]float64, len(rows)-1)
	for i := range distances {
		distances[i] = rows[i+1].baseline() - rows[i].baseline()
	}
	slices.Sort(distances)
	return distances[len(distances)/2]
}

func traits(r row, page int) []trait {
	height, s := int(r.baseline()/4), r.text()
	var found []trait
	if words := strings.Map(onlyLetters, s); words != "" {
		found = append(found, trait{height: height, words: words})
	}
	for _, end := range slices.Compact([]string{r[0].text, r[len(r)-1].text}) {
		if n, err := strconv.Atoi(end); err == nil {
			found = append(found, trait{height: height, offset: n - page})
		}
	}
	return found
}

func onlyLetters(r rune) rune {
	if !unicode.IsLetter(r) {
		return -1
	}
	return unicode.ToLower(r)
}

// withoutLineNumbers returns a copy of the rows without the numbers that a manuscript has down its margins.
func withoutLineNumbers(rows []row, em float64) []row {
	left, right := math.Inf(1), math.Inf(-1)
	for _, r := range rows {
		for _, f := range r {
			if isWide(f, em) {
				left, right = min(left, f.left), max(right, f.right)
			}
		}
	}
	numbers := map[int]bool{}
	kept := make([]row, 0, len(rows))
	for _, r := range rows {
		r = slices.DeleteFunc(slices.Clone(r), func(f fragment) bool {
			n, err := strconv.Atoi(f.text)
			outside := err == nil && left < right && (f.right < left || f.left > right)
			if outside {
				numbers[n] = true
			}
			return outside
		})
		if len(r) > 0 {
			kept = append(kept, r)
		}
	}
	successive := 0
	for n := range numbers {
		if numbers[n+1] || numbers[n+5] {
			successive++
		}
	}
	if successive < 4 {
		return slices.Clone(rows)
	}
	return kept
}
