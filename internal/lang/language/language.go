// Package language tells text that is plainly not in English, so that a model which knows only English can refuse it.
//
// A wrong refusal is worse than a miss, and a detector of languages names one for any string of letters, be it a
// formula or a list of species. So the words are counted first, which also clears nearly all English at little cost,
// and the detector is asked only about what looks like another language's sentences.
package language

import "github.com/abadojack/whatlanggo"

// These were chosen on the training splits of the corpora in docs/guides/languages.md.
const (
	// A text in the Latin script needs leastForeign words that are not English, and more for each one that is.
	leastForeign      = 4
	foreignPerEnglish = 3
	// A text in another script needs leastOtherScript words, and more for each one in the Latin script.
	leastOtherScript    = 3
	otherScriptPerLatin = 2
	// leastInProse is the share of the foreign words that must stand in clauses, and not in lists or formulas.
	leastInProse = 0.25
	// leastConfidence is how sure the detector must be that some language fits better than English.
	leastConfidence = 0.3
)

// IsForeign reports whether s is plainly not in English. It is false for a text that is too short to tell.
func IsForeign(s string) bool {
	c := countWords(s)
	return c.isForeign()
}

// AllEnglish reports whether a corpus is in English: most of its words are, and hardly any of its texts is foreign.
// It asks for more than IsForeign's silence, since each of a corpus's texts may be too short to tell.
func AllEnglish(texts []string) bool {
	const strayShare = 0.01 // real corpora have a few texts that do not belong
	var english, others, foreignTexts int
	for _, s := range texts {
		c := countWords(s)
		english += c.all.english
		others += c.all.foreign + c.all.otherScript
		if c.isForeign() {
			foreignTexts++
		}
	}
	return english > others && float64(foreignTexts) < strayShare*float64(len(texts))
}

func (c *census) isForeign() bool {
	if frame := c.unquoted; frame.english > 0 && frame.english >= frame.foreign+frame.otherScript {
		return false // English that quotes another language, at whatever length
	}
	caution := 1
	if c.inCapitals {
		caution = 2 // names cannot be told from other words
	}
	if c.all.otherScript >= caution*leastOtherScript+otherScriptPerLatin*c.all.latin {
		return true
	}
	return c.all.foreign >= caution*leastForeign+foreignPerEnglish*c.all.english &&
		float64(c.inProse) >= leastInProse*float64(c.all.foreign) &&
		fitsAnotherLanguage(string(c.prose))
}

// fitsAnotherLanguage sets the best language against English alone. The detector's first confidence is low wherever two
// others are alike, as Spanish and Portuguese are.
func fitsAnotherLanguage(s string) bool {
	best := whatlanggo.DetectLang(s)
	if best == whatlanggo.Eng {
		return false
	}
	pair := map[whatlanggo.Lang]bool{whatlanggo.Eng: true, best: true}
	found := whatlanggo.DetectWithOptions(s, whatlanggo.Options{Whitelist: pair})
	return found.Lang == best && found.Confidence >= leastConfidence
}
