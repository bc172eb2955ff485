package emphasis

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/porter"

	"github.com/salient/salient/text"
)

// The closed classes of words that the picks need to know. Open classes are the heads' affair.

type wordSet map[string]bool

func newWordSet(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// negations also has the contractions as people type them without an apostrophe.
var negations = newWordSet(`not no never nothing nobody none neither nor nowhere without cannot noone no-one
	hardly barely scarcely rarely seldom
	dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt cant couldnt wont wouldnt shouldnt mustnt aint`)

// IsNegation reports whether a word negates what follows it.
func IsNegation(word string) bool { return isNegation(fold(word)) }

func isNegation(folded string) bool {
	return negations[folded] || strings.HasSuffix(folded, "n't") || foreignNegations[folded]
}

// foreignNegations are those of other languages that stand before what they negate, and that are no English words.
var foreignNegations = newWordSet(`ne aucun aucune nunca jamás nadie ningún ninguna não nem ninguém non nessun
	nicht kein keine keinen keinem keiner nie niemals niemand ohne niet geen nooit inte aldrig не ні никогда нельзя без
	لا لم لن ليس नहीं मत 不 不要 不能 不会 不是 不得 别 別 没 沒 没有 沒有 永不 绝不 从不 请勿 ไม่ อย่า ห้าม 안 못`)

// negativeEndings follow what they negate, in Japanese.
var negativeEndings = newWordSet(`ない なく なか なかっ なけれ ません ませ ず`)

// particles can end a phrasal verb.
var particles = newWordSet(`up down out off on in over away back around about along aside apart ahead forward through
	together behind by round`)

// IsParticle reports whether a word can end a phrasal verb.
func IsParticle(word string) bool { return particles[fold(word)] }

// fold hides case, and the kind of apostrophe or hyphen.
func fold(word string) string { return strings.ToLower(text.Tidy(word)) }

// reversers are verbs that turn the next word into its opposite, as in "stop smoking".
var reversers = newWordSet(`stop stops stopped avoid avoids avoided quit quits refuse refuses refused fail fails failed
	prevent prevents prevented lack lacks lacked`)

// auxiliaries are the verbs that "not" follows when it negates a clause.
var auxiliaries = newWordSet(`am is are was were be been being do does did have has had will would shall should can
	could may might must need dare i'm i'd i'll i've you're you'd you'll you've he's she's it's that's there's we're
	we'd we'll we've they're they'd they'll they've let's`)

// fillers are the other words that carry no meaning of their own. Words such as "all" and "only" are not among them,
// since "not all" and "not only" say something else than "not".
var fillers = newWordSet(`a an the this that these those my your his her its our their i you he she it we they me him us
	them to of in on at by for from with as into and or but so if than then there who which what ever even really
	very too any yet`)

func isFunctionWord(folded string) bool { return auxiliaries[folded] || fillers[folded] }

// measures go on with a number whatever the heads say, since the treebank has few of them.
var measures = newWordSet(`hundred thousand million billion trillion percent per-cent k bn mg g kg lb lbs oz ml l mm cm
	m km ft mph ms s min h hz khz mhz ghz kb mb gb tb v w kw mw kwh °c °f µg µm nm a.m. p.m. pm usd eur gbp`)

// stem hides a word's ending, so that "call" and "called" are one word.
func stem(folded string) string {
	if len(folded) <= 2 { // as in Porter's own program, which keeps "is" apart from "I"
		return folded
	}
	word := snowballstem.NewEnv(folded)
	porter.Stem(word)
	return word.Current()
}

// neverContrasted are the function words, besides the auxiliaries, that a voice does not set against another.
var neverContrasted = newWordSet(`a an the and or but so as it of than then there`)
