package emphasis

import "github.com/salient/salient/text"

// rules are how the default picks of one style are made.
type rules struct {
	// opens reports whether a word starts a new passage, which has a budget of its own, after one of that length.
	opens func(before, w word, length int) bool
	// budget is how many words of a passage may be stressed before no further pick is made.
	budget func(words int) int
	// floor is the least score of a pick.
	floor float64
	// memory is for how many words a stressed word is not stressed again. With given, nor is one that was only said.
	memory int
	given  bool

	lined   bool // a lone line break parts two points
	bullets bool // short blocks or lines may be parallel items
	phrases bool // neighbours that score alike are one pick
}

// leastShare is the share of the best score beside it that a pick must reach. A weaker one would only weaken the best.
const leastShare = 0.6

func (r rules) standsOut(score, best float64) bool { return score >= max(r.floor, leastShare*best) }

// A passage without an end of its own gets one at the first sentence after usualPassage words, or else at
// longestPassage.
const usualPassage, longestPassage = 150, 200

func isTooLong(before, w word, length int) bool {
	return length >= longestPassage || length >= usualPassage && before.sentence != w.sentence
}

func opensSlide(before, w word, length int) bool {
	return before.slide != w.slide || isTooLong(before, w, length)
}

func opensParagraph(before, w word, length int) bool {
	return w.opensBlock() || isTooLong(before, w, length)
}

// opensUtterance cuts speech between sentences, into passages that are long enough for one pick.
func opensUtterance(before, w word, length int) bool {
	return before.sentence != w.sentence && length >= wordsPerPick || length >= 3*wordsPerPick
}

// wordsPerPick is the rate of stress on long posters, on slides and in speech.
const wordsPerPick = 8

func evenBudget(words int) int { return quota(words, 1.0/wordsPerPick) }

func posterBudget(words int) int {
	switch {
	case words <= 4:
		return 1
	case words <= 10:
		return 2
	}
	return max(3, evenBudget(words))
}

func rulesFor(style text.Style, running bool) rules {
	switch {
	case style == text.Slide:
		return rules{
			opens:  opensSlide,
			budget: func(words int) int { return min(2+words/(2*wordsPerPick), 8) },
			floor:  0.25, memory: longestPassage, given: true, lined: true, bullets: true,
		}
	case style == text.Prose:
		return rules{
			opens:  opensParagraph,
			budget: func(words int) int { return 2 + words/40 },
			floor:  0.35, memory: longestPassage, bullets: true, phrases: true,
		}
	case style == text.Speech:
		return rules{opens: opensUtterance, budget: evenBudget, floor: Prominent, memory: 30, given: true}
	case running:
		return rules{opens: opensUtterance, budget: evenBudget, floor: 0.3, memory: 30}
	}
	return rules{opens: isTooLong, budget: posterBudget, floor: 0.2, memory: 30}
}

// longestPoster is the most words that a bare text may have and still be taken for a poster. The posters that the
// built-in models learnt from have up to 38 tokens.
const longestPoster = 40

// DefaultStyle returns the style of a text whose format suggests none.
func DefaultStyle(doc text.Document, running bool) text.Style {
	if running || len(doc.Words) > longestPoster {
		return text.Prose
	}
	return text.Poster
}
