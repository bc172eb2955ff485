package salient

import (
	"errors"
	"fmt"
)

// ErrOption is wrapped by every error that an option's value causes.
var ErrOption = errors.New("bad option")

// Given says which part of a keyphrase result the caller's documents already hold.
type Given string

// What may be given.
const (
	GivenNothing Given = ""        // find, type and link phrases
	GivenSpans   Given = "spans"   // keep the phrases' spans; type and link them
	GivenPhrases Given = "phrases" // keep spans and types; link them
)

// KeyphraseOptions choose which keyphrases are returned. The zero value returns all that the model finds.
type KeyphraseOptions struct {
	// Top cuts the summary to this many terms. The phrases stay.
	Top int
	// Threshold is the least score of a phrase. Zero means the model's own, which gave its best F1.
	// Given phrases stay whatever they score.
	Threshold float64
	// Given names what the documents already hold.
	Given Given
	// Types keeps only phrases of these types, named in any case.
	Types []string
	// Never drops these phrases, in any case, singular or plural.
	Never []string
	// Flat keeps only the best of phrases that overlap.
	Flat bool
}

// Validate reports the first option that is out of range.
func (o KeyphraseOptions) Validate() error {
	if o.Given != GivenNothing && o.Given != GivenSpans && o.Given != GivenPhrases {
		return fmt.Errorf("%w: given is %q; use %q or %q", ErrOption, o.Given, GivenSpans, GivenPhrases)
	}
	return errors.Join(checkTop(o.Top), checkShare("threshold", o.Threshold))
}

func checkTop(n int) error {
	if n < 0 {
		return fmt.Errorf("%w: top is %d; give 1 or more", ErrOption, n)
	}
	return nil
}

func checkShare(name string, v float64) error {
	if !(v >= 0 && v <= 1) { // also refuses NaN
		return fmt.Errorf("%w: %s is %v; give a number between 0 and 1", ErrOption, name, v)
	}
	return nil
}
