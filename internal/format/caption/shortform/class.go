package shortform

import (
	"strings"
	"unicode"
)

// class says how strongly an English word leans on the one after it.
type class int

const (
	content    class = iota
	object           // a pronoun, which leans on the word before it
	subject          // a pronoun or an auxiliary
	opener           // a preposition or a conjunction, with which a phrase starts
	determiner       // other than an article
	article
)

// endCost is what it costs to end a cue on a word of each class. Nothing outweighs an article.
var endCost = map[class]float64{subject: 1, opener: 2.5, determiner: 4, article: 200}

var classes = func() map[string]class {
	all := map[string]class{}
	for c, list := range map[class]string{
		object:     "me him us them",
		article:    "a an the",
		determiner: "my your our their its every each",
		opener: "of to in on at by for from with into onto about than as " +
			"and or but nor if because when while until unless although which who whose where",
		subject: "i we they he she i'm i'll i've we're we'll we've you're you'll you've they're it's very not that " +
			"am is are was were will would can could should must don't doesn't didn't won't can't",
	} {
		for word := range strings.FieldsSeq(list) {
			all[word] = c
		}
	}
	return all
}()

func (w Word) class() class {
	word := strings.TrimLeftFunc(strings.ToLower(w.written), unicode.IsPunct)
	if strings.TrimRightFunc(word, unicode.IsPunct) == "the" {
		return article
	}
	// Any other word leans on nothing if punctuation follows it, as in "plan A." and "what for?".
	return classes[strings.ReplaceAll(word, "’", "'")]
}
