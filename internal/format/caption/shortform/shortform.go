// Package shortform cuts speech into the captions of a vertical video: a few large words at a time, which are measured
// in their font so that they stay inside the frame. Package ass writes them.
package shortform

import (
	"errors"
	"fmt"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/typeset"
	"github.com/salient/salient/text"
)

// Cue is one or two lines that show for a time.
type Cue struct {
	Start, End time.Duration
	Lines      [][]Word
	Scale      float64 // 1, or less where the lines would be too wide
}

// Word is a word with its punctuation, or a piece of one that is too long for any line.
type Word struct {
	Text       string // as it is shown
	Start, End time.Duration
	Stressed   bool
	Joined     bool // to the word before, with no space
	Speaker    string

	written      string  // as the transcript has it
	width        float64 // in pixels
	endsSentence bool
	endsSource   bool // it ends a cue of the input, which gave no times for its words
}

// Cues returns the speech of a track, with the document's marks.
func (d Design) Cues(doc text.Document, track *caption.Track, warn func(string)) ([]Cue, error) {
	spoken := track.Words()
	for _, w := range spoken {
		if w.Start == caption.Unknown {
			return nil, caption.ErrNoTimes
		}
	}
	r := newMeasurer(d.Font)
	var words []Word
	var space float64
	err := format.CatchPanic(func() error {
		words = d.set(doc.Text, track.Marks(doc), inOrder(spoken), r)
		space = r.width(" ")*d.Em + d.WordSpacing
		return nil
	})
	if err != nil {
		return nil, errors.Join(typeset.ErrFont, err)
	}
	if len(r.missing) > 0 {
		warn(fmt.Sprintf("the font lacks %s, which the player takes from another font or leaves out; "+
			"give a font that has all characters with --font", typeset.ListRunes(r.missing)))
	}
	closeGapsAfterArticles(words)
	cues := phraser{words: words, width: d.lineWidth(), space: space}.cues()
	schedule(cues)
	return cues, nil
}
