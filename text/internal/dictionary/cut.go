package dictionary

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// unknownCost is that of a character that no word covers. It is above that of the rarest word.
const unknownCost = 255

// Cut returns where each word of a run of characters ends, as an index into them. A character is a grapheme, with its
// marks. The cut is the one whose words cost least in all, which is the Viterbi path.
func (d *Dictionary) Cut(characters []string) (ends []int) {
	if d == chineseJapanese {
		return cutIdeographs(d.words(), characters)
	}
	return cutAlphabet(d.words(), characters)
}

// step is the last word of the cheapest way to a place between characters.
type step struct {
	total   int // the cost of the whole way
	start   int
	unknown bool
}

// path has a step for each place between characters.
type path []step

func newPath(characters int) path {
	p := slices.Repeat(path{{total: math.MaxInt / 2}}, characters+1)
	p[0].total = 0
	return p
}

func (p path) offer(start, end, cost int, unknown bool) {
	if total := p[start].total + cost; total < p[end].total {
		p[end] = step{total: total, start: start, unknown: unknown}
	}
}

// ends follows the path back from its end.
func (p path) ends() (ends []int) {
	end := len(p) - 1
	for end > 0 {
		ends = append(ends, end)
		end = p[end].start
	}
	slices.Reverse(ends)
	return ends
}

// katakanaCosts are ICU's, by the length of a run of katakana. Such a run is often a loan word that no list has.
var katakanaCosts = [...]int{1: 984, 408, 240, 204, 252, 300, 372, 480}

func cutIdeographs(words *list, characters []string) []int {
	characters = slices.Clone(characters)
	for i, character := range characters {
		characters[i] = norm.NFKC.String(character) // half-width kana, and radicals
	}
	p := newPath(len(characters))
	for start := range characters {
		words.prefixes(characters[start:], func(length, cost int) { p.offer(start, start+length, cost, false) })
		p.offer(start, start+1, unknownCost, true)
		if length := katakanaRun(characters, start); 0 < length && length < len(katakanaCosts) {
			p.offer(start, start+length, katakanaCosts[length], true)
		}
	}
	return p.ends()
}

// katakanaRun returns the length of the run of katakana that starts at that character, or 0 if none starts there.
func katakanaRun(characters []string, start int) (length int) {
	inRun := func(i int) bool { return 0 <= i && i < len(characters) && isKatakana(firstRune(characters[i])) }
	if inRun(start - 1) {
		return 0
	}
	for inRun(start + length) {
		length++
	}
	return length
}

// cutAlphabet takes the fewest words. One letter is seldom a word in these scripts, so letters that no word covers go
// with the word before them.
func cutAlphabet(words *list, characters []string) (ends []int) {
	p := newPath(len(characters))
	for start := range characters {
		words.prefixes(characters[start:], func(length, cost int) {
			if mayEnd(characters, start+length) {
				p.offer(start, start+length, cost, false)
			}
		})
		p.offer(start, start+1, unknownCost, true)
	}
	for _, end := range p.ends() {
		if len(ends) > 0 && (p[end].unknown || !mayEnd(characters, p[end].start)) {
			ends = ends[:len(ends)-1]
		}
		ends = append(ends, end)
	}
	return ends
}

// mayEnd reports whether a word may end before that character. In Thai and Lao, some vowels are written before their
// consonant and some after it, and Khmer and Burmese stack one consonant beneath another.
func mayEnd(characters []string, end int) bool {
	const leading, following = "เแโใไເແໂໃໄ\u17d2\u1039", "ะาๅະາ"
	if end == len(characters) {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(characters[end-1])
	return !strings.ContainsRune(leading, last) && !strings.ContainsRune(following, firstRune(characters[end]))
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}
