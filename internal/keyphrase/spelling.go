package keyphrase

import (
	"strings"
	"sync"
)

// american gives a word in lower case the spelling that it has in the United States. It may also change words that
// have only one spelling, which does no harm to a key as long as two words never become one.
func american(word string) string {
	word = britishStems().Replace(word)
	for _, rule := range britishEndings {
		const shortestStem = 3 // prise is no prize
		if stem, ok := strings.CutSuffix(word, rule[0]); ok && len(stem) >= shortestStem {
			return stem + rule[1]
		}
	}
	return word
}

var britishEndings = [...][2]string{
	{"isation", "ization"}, {"ise", "ize"}, {"ised", "ized"}, {"ising", "izing"}, {"iser", "izer"},
	{"isable", "izable"}, {"yse", "yze"}, {"ysed", "yzed"}, {"ysing", "yzing"}, {"yser", "yzer"},
	{"elling", "eling"}, {"elled", "eled"}, {"eller", "eler"}, {"ogue", "og"},
}

var britishStems = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(strings.Fields(`
		colour color  behaviour behavior  vapour vapor  tumour tumor  humour humor  avour avor  labour labor
		neighbour neighbor  harbour harbor  odour odor  honour honor  armour armor  igour igor
		centred centered  centre center  metre meter  litre liter  fibre fiber  theatre theater  titre titer
		haem hem  aemi emi  paed ped  oesoph esoph  oestr estr  oedem edem  anaesth anesth  palaeo paleo  aetiol etiol
		archaeo archeo  faec fec  foet fet  rrhoea rrhea  gynaec gynec  caes ces  coeliac celiac  manoeuvre maneuver
		sulph sulf  aluminium aluminum  grey gray  mould mold  moult molt  plough plow  ageing aging  artefact artifact
		programmed programmed  programmer programmer  programme program  defence defense  licence license
		signall signal  fuell fuel  judgement judgment`)...)
})

// withoutPossessive makes Ross's, Ross' and Ross one word.
func withoutPossessive(word string) string {
	if stem, ok := strings.CutSuffix(word, "'s"); ok && stem != "" {
		return stem
	}
	if strings.HasSuffix(word, "s'") {
		return word[:len(word)-1]
	}
	return word
}
