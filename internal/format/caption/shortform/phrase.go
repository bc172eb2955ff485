package shortform

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format/unspaced"
)

const (
	mostWords = 4
	// longPause is a silence that no cue stays on for.
	longPause = time.Second
)

// countCost is what a cue costs by the number of its words. All costs are on one scale, on which a cut in the middle
// of a phrase is about 1.
var countCost = [mostWords + 1]float64{1: 6, 2: 0.4, 3: 0, 4: 0.3}

// What a cue costs for running on over something.
const (
	overSource   = 1
	overComma    = 2
	overSentence = 5
	overSilence  = 6 // for each second
	overTurn     = 40
)

// What a cue or a line costs for ending in some place. The classes of words add their own.
const (
	insidePhrase = 0.7
	insideUnit   = 1.5 // a name, a stressed phrase, "told me", or a number and what it counts
	insideWord   = 3
)

// What a cue costs for its look.
const (
	secondLine = 0.2
	shrinking  = 9 // for each whole of its size
	tooBrief   = 8 // for each second that its speech is short of shortestCue
)

// phraser cuts words into cues. Its lengths are in pixels.
type phraser struct {
	words        []Word
	width, space float64
}

// cues returns the cuts with the least sum of costs.
func (p phraser) cues() []Cue {
	cost := make([]float64, len(p.words)+1) // of the best cues that end before each word
	from := make([]int, len(p.words)+1)
	for end := 1; end <= len(p.words); end++ {
		cost[end] = math.Inf(1)
		for start := max(0, end-mostWords); start < end; start++ {
			if sum := cost[start] + p.cost(start, end); sum < cost[end] {
				cost[end], from[end] = sum, start
			}
		}
	}
	var cues []Cue
	end := len(p.words)
	for end > 0 {
		cue, _ := p.arrange(p.words[from[end]:end])
		cues = append(cues, cue)
		end = from[end]
	}
	slices.Reverse(cues)
	return cues
}

func (p phraser) cost(start, end int) float64 {
	words := p.words[start:end]
	_, cost := p.arrange(words)
	cost += countCost[len(words)]
	for i := 1; i < len(words); i++ {
		cost += joinCost(words[i-1], words[i])
	}
	if end < len(p.words) {
		cost += cutCost(p.words[end-1], p.words[end])
		cost += tooBrief * max(0, shortestCue-(p.words[end].Start-words[0].Start)).Seconds()
	}
	return cost
}

// arrange sets words on one line or on two, whichever costs less.
func (p phraser) arrange(words []Word) (Cue, float64) {
	cue := Cue{Start: words[0].Start, End: words[len(words)-1].End, Lines: [][]Word{words}}
	cue.Scale = min(1, p.width/p.measure(words))
	least := shrinking * (1 - cue.Scale)
	for i := 1; i < len(words); i++ {
		if least <= 0 {
			break
		}
		upper, lower := p.measure(words[:i]), p.measure(words[i:])
		scale := min(1, p.width/max(upper, lower))
		uneven := math.Abs(upper-lower) / p.width
		awkward := min(cutCost(words[i-1], words[i]), 2) - joinCost(words[i-1], words[i])
		if cost := secondLine + shrinking*(1-scale) + 0.3*uneven + 0.1*max(awkward, -1); cost < least {
			cue.Lines, cue.Scale = [][]Word{words[:i], words[i:]}, scale
			least = cost
		}
	}
	return cue, least
}

func (p phraser) measure(line []Word) (width float64) {
	for i, w := range line {
		width += w.width
		if i > 0 && !w.Joined {
			width += p.space
		}
	}
	return width
}

// joinCost is what it costs to show two neighbours in one cue.
func joinCost(a, b Word) float64 {
	silence := b.Start - a.End
	cost := overSilence * silence.Seconds()
	switch {
	case a.Speaker != b.Speaker, silence >= longPause:
		return overTurn
	case a.endsSentence:
		cost += overSentence
	case a.endsClause():
		cost += overComma
	case a.endsSource:
		cost += overSource
	}
	return cost
}

// cutCost is what it costs to part two neighbours.
func cutCost(a, b Word) float64 {
	cost := endCost[a.class()]
	isName := startsUpper(a.written) && startsUpper(b.written) && b.class() == content
	isNumber := strings.ContainsFunc(a.written, unicode.IsDigit)
	switch {
	case a.endsSentence || a.endsClause():
	case b.Joined && !unspaced.Between(a.written, b.written):
		cost += insideWord
	case unspaced.IsParticle(b.written):
		cost += insideUnit
	case b.class() == opener:
	case isName || isNumber || b.class() == object || a.Stressed && b.Stressed:
		cost += insideUnit
	case b.class() == content:
		cost += insidePhrase
	default:
		cost += insidePhrase / 2
	}
	return cost
}

func (w Word) endsClause() bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(w.written, `"'”’)`))
	return strings.ContainsRune(",;:—–…，、；：", last)
}

func startsUpper(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}
