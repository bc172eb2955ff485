package emphasis

import "github.com/salient/salient/text"

// rules are how the default picks of one style are made.
type rules struct {
	// opens reports whether a word starts a new passage, which has a budget of its own, after one of that length.
	opens func(before, w word, length int) bool
	// budget is how many words of a passage may be stressed before no further pick is made.
	budget func(words int) int
	// A pick scores at least least, and at least this share of the passage's best score.
	least, share float64
	// memory is for how many words a stressed word is not stressed again. With given, nor is one that was only said.
	memory int
	given  bool

	lined   bool // a lone line break parts two points
	bullets bool // short blocks or lines may be parallel items
	phrases bool // neighbours that score alike are one pick
}

// A passage without an end of its own gets one at the first sentence after usualPassage words, or else at longestPassage.
const usualPassage, longestPassage = 150, 200

func isTooLong(before, w word, length int) bool {
	return length >= longestPassage || length >= usualPassage && before.sentence != w.sentence
}

// inBreaths cuts speech between sentences, into passages that are long enough for one pick.
func inBreaths(before, w word, length int) bool {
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
			opens:  func(before, w word, length int) bool { return before.slide != w.slide || isTooLong(before, w, length) },
			budget: func(words int) int { return min(2+words/(2*wordsPerPick), 8) },
			least:  0.25, share: 0.6, memory: longestPassage, given: true, lined: true, bullets: true,
		}
	case style == text.Prose:
		return rules{
			opens:  func(before, w word, length int) bool { return w.opensBlock() || isTooLong(before, w, length) },
			budget: func(words int) int { return 2 + words/40 },
			least:  0.35, share: 0.6, memory: longestPassage, bullets: true, phrases: true,
		}
	case style == text.Speech:
		return rules{opens: inBreaths, budget: evenBudget, least: Prominent, share: 0.8, memory: 30, given: true}
	case running:
		return rules{opens: inBreaths, budget: evenBudget, least: 0.3, share: 0.6, memory: 30}
	}
	return rules{opens: isTooLong, budget: posterBudget, least: 0.2, share: 0.6, memory: 30}
}

// longestPoster is the most words that a bare text may have and still be taken for a poster. The posters that the built-in
// models learnt from have up to 38 tokens.
const longestPoster = 40

// DefaultStyle returns the style of a text whose format suggests none.
func DefaultStyle(doc text.Document, running bool) text.Style {
	if running || len(doc.Words) > longestPoster {
		return text.Prose
	}
	return text.Poster
}
