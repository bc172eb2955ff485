package salient

import (
	"errors"
	"fmt"

	"github.com/salient/salient/text"
)

// ErrOption is wrapped by every error that an option's value causes.
var ErrOption = errors.New("bad option")

// optionError returns an error that wraps ErrOption.
func optionError(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrOption, fmt.Sprintf(format, args...))
}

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
	// Labels name the types to look for, such as "disease" or "cell line", in place of the model's own. A phrase's
	// Type is then one of them, as it is written here. There may be up to 1,000, of up to 100 bytes each.
	Labels []string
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
		return optionError("given is %q; use %q or %q", o.Given, GivenSpans, GivenPhrases)
	}
	if len(o.Labels) > 0 && o.Given == GivenPhrases {
		return optionError("phrases that are given keep their types, so labels would do nothing; " +
			"give only their spans")
	}
	return errors.Join(checkTop(o.Top), checkShare("threshold", o.Threshold), checkLabels(o.Labels))
}

// KeywordOptions choose a document's keywords. The zero value returns the best ten.
type KeywordOptions struct {
	// Top is the most keywords that a document gets.
	Top int
	// Never drops these keywords, in any case, singular or plural. The next best take their places.
	Never []string
}

// Validate reports the first option that is out of range.
func (o KeywordOptions) Validate() error { return checkTop(o.Top) }

func checkLabels(labels []string) error {
	const most, longest = 1000, 100
	if len(labels) > most {
		return optionError("there are %d labels, and at most %d are taken; give fewer", len(labels), most)
	}
	for i, label := range labels {
		if !text.IsWord(text.Tidy(label)) {
			return optionError("label %d is empty, or has no letter or digit; give a name such as \"disease\"", i+1)
		}
		if len(label) > longest {
			return optionError("the label %.30q… has %d bytes, and at most %d are taken; name the type in a few words",
				label, len(label), longest)
		}
	}
	return nil
}

func checkTop(n int) error {
	if n < 0 {
		return optionError("top is %d; give 1 or more", n)
	}
	return nil
}

func checkShare(name string, v float64) error {
	if !(v >= 0 && v <= 1) { // also refuses NaN
		return optionError("%s is %v; give a number between 0 and 1", name, v)
	}
	return nil
}
