package subword

import (
	"slices"
	"sync"
	"unicode/utf8"
)

// class is a set of facts about a character.
//
// The reference draws them from several versions of Unicode, none of them Go's. They are therefore recorded in
// classes.go, which also keeps a model's input the same when Go moves to a new version.
type class uint8

const (
	space     class = 1 << iota
	control         // BERT's cleaning removes it
	ideograph       // BERT makes it a word of its own
	punctuation
	accent     // a non-spacing mark
	decomposes // NFD changes it
	letter
	number
)

var asciiClasses = sync.OnceValue(func() (classes *[utf8.RuneSelf]class) {
	classes = new([utf8.RuneSelf]class)
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
})

func classOf(r rune) class {
	after, _ := slices.BinarySearch(classRuns[:], uint32(r+1)<<8)
	return class(classRuns[after-1])
}
