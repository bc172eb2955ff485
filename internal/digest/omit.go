package digest

import (
	"strings"

	"github.com/salient/salient/internal/keyphrase"
)

// generic holds words that papers of every field use for their own work. Alone they head any list of terms and say
// nothing; in a longer term, such as "language model", they stay.
const generic = `algorithm analysis application approach architecture baseline behavior behaviour benchmark challenge
	code component data dataset design effect evaluation experiment feature finding framework information input
	material measurement mechanism method methodology model module output paper paradigm performance pipeline problem
	procedure process property result sample scheme solution state strategy structure study system task technique
	theory tool work`

// omitted returns the keys of the terms that the options leave out, in lower case.
func omitted(opts Options) map[string]bool {
	terms := opts.Never
	if !opts.KeepGeneric {
		terms = append(strings.Fields(generic), terms...)
	}
	keys := map[string]bool{}
	for _, term := range terms {
		// Two keys, because capitals tell that NPs is a plural and that SERS is none.
		keys[strings.ToLower(keyphrase.Key(term))], keys[keyphrase.Key(strings.ToLower(term))] = true, true
	}
	return keys
}

func (p *Plan) omits(key string) bool { return p.Omit[strings.ToLower(key)] }
