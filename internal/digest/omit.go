package digest

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/internal/keyphrase"
)

// genericNouns are what papers of every field call their own work. Alone they head any list of terms and say
// nothing; in a longer term, such as "language model", they stay.
const genericNouns = `ablation-study algorithm analysis application approach architecture baseline behavior behaviour
	benchmark case-study challenge code component data dataset design effect evaluation evidence experiment feature
	finding framework information input material measurement mechanism method methodology metric model
	model-performance module observation output paper paradigm performance pipeline platform problem procedure process
	property result sample scheme solution source-code state state-of-the-art strategy structure study system task
	technique theory tool work`

// genericModifiers leave such a noun as empty as it was: "novel framework", "extensive experiments". Words that
// also make real terms are not among them: "Standard Model", "effective theory", "current measurements".
const genericModifiers = `baseline benchmark comparative comprehensive conventional empirical evaluation existing
	experimental extensive general new novel our previous prior promising proposed qualitative quantitative real-world
	recent simple state-of-the-art systematic theoretical traditional unified various`

// stockPhrases are how abstracts lead up to their task. A model takes them for the task itself.
var stockPhrases = regexp.MustCompile(`^(address|bridge|close|fill|overcome|solve|tackle)(this|these|the|that)` +
	`(gap|challenge|issue|limitation|problem)s?$`)

// everydayWords stand in the prose of every field, and are terms in a few: "current work", but "a current of 5 mA".
// Since a term is counted wherever it stands, one stray mark would put such a word near the top of its list.
const everydayWords = `account area aspect base case change class condition context control core current degree factor
	field fine-grained focus form function ground group high-quality impact increase interest issue key large-scale
	level light line number open-source order pair part perspective point potential power present range rate region
	role scale set shift source step support target term time type use value view way`

// documentsPerChoice is how many papers may have an everyday word for each one that chooses it as a term.
const documentsPerChoice = 10

// keysOf returns the keys of a list of words.
func keysOf(list string) func() []string {
	return sync.OnceValue(func() (keys []string) {
		for word := range strings.FieldsSeq(list) {
			keys = append(keys, keyphrase.Key(word))
		}
		return keys
	})
}

var (
	nounKeys     = keysOf(genericNouns)
	modifierKeys = keysOf(genericModifiers)
	everydayKeys = keysOf(everydayWords)
)

// isGeneric reports whether a key, in lower case, is a stock phrase, or a generic noun after any number of generic
// modifiers.
func isGeneric(key string) bool {
	if stockPhrases.MatchString(key) || slices.Contains(nounKeys(), key) {
		return true
	}
	return slices.ContainsFunc(modifierKeys(), func(modifier string) bool {
		rest, found := strings.CutPrefix(key, modifier)
		return found && isGeneric(rest)
	})
}

// isEveryday reports whether a term is an everyday word that few of the papers which have it choose as a term.
func (p *Plan) isEveryday(key string, t *TermCounts) bool {
	return !p.Options.KeepGeneric && t.Documents > documentsPerChoice*t.chosen() && slices.Contains(everydayKeys(), key)
}

// omitted returns the keys of the terms that the user leaves out, in lower case, with all that they abbreviate.
func omitted(never []string, definitions Table) map[string]bool {
	keys := keyphrase.Exclude(never)
	named := maps.Clone(keys)
	for short, longs := range definitions {
		if named[strings.ToLower(short)] {
			for long := range longs {
				keys[strings.ToLower(long)] = true
			}
		}
	}
	return keys
}

func (p *Plan) omits(key string) bool {
	key = strings.ToLower(key)
	return p.Omit[key] || !p.Options.KeepGeneric && isGeneric(key)
}
