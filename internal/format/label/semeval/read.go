package semeval

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

var errNoScore = errors.New("the token has no score; use a labelled file (the task's test labels were never published)")

func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		var b block
		lines := format.NewLineReader(in, format.MaxText)
		first, afterBlank := true, false
		for line, err := range lines.All() {
			if err != nil {
				yield(format.Record{}, format.At(in.Name, lines.Number, err))
				return
			}
			cols := columns(string(line))
			if cols[0] == "" {
				afterBlank = !first
				continue
			}
			if afterBlank && !b.goesOnWith(cols[0]) {
				if !yield(b.record(), nil) {
					return
				}
				b = block{}
			}
			b.add(in, lines.Number, cols, opts.Labels)
			if first && errors.Is(b.rec.Err, errNoScore) { // the test file: one message serves for all its texts
				yield(format.Record{}, b.rec.Err)
				return
			}
			first, afterBlank = false, false
		}
		if b.rec.Line > 0 {
			yield(b.record(), nil)
		}
	}
}

// block gathers the lines of one text.
type block struct {
	rec    format.Record
	tokens []token
	scores []float64
	size   int
}

// goesOnWith reports whether a token's id is the next of this text, so that a blank line before it is a stray one.
func (b *block) goesOnWith(tokenID string) bool {
	return len(b.tokens) > 0 && tokenID == fmt.Sprint(b.rec.ID, "_", len(b.tokens))
}

func (b *block) add(in format.Input, n int, cols []string, labelled bool) {
	if b.rec.Line == 0 {
		b.rec.ID = textID(cols[0])
		b.rec.File = in.Name
		b.rec.Line = n
	}
	if b.rec.Err == nil {
		b.rec.Err = format.At(in.Name, n, b.addToken(cols, labelled))
	}
}

func (b *block) addToken(cols []string, labelled bool) (err error) {
	if len(cols) < 2 || strings.TrimSpace(cols[1]) == "" {
		return errors.New("the line has no token; write an id, a tab and the token")
	}
	if id := textID(cols[0]); id != cols[0] && id != b.rec.ID {
		return fmt.Errorf("token %s stands in text %s; put a blank line between texts", cols[0], b.rec.ID)
	}
	score := 0.0
	if labelled {
		if score, err = parseScore(cols); err != nil {
			return err
		}
	}
	b.tokens = append(b.tokens, token{cols[0], cols[1]})
	b.scores = append(b.scores, score)
	b.size += len(cols[1]) + 1
	return format.MaxText.Check("the text", b.size)
}

func parseScore(cols []string) (float64, error) {
	var field string
	switch len(cols) {
	case 2:
		return 0, errNoScore
	case 3:
		field = cols[2]
	case 5, 6:
		field = cols[4]
	default:
		return 0, fmt.Errorf("the line has %d columns; a submission has 3 and the corpus 6", len(cols))
	}
	score, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
	if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
		return 0, fmt.Errorf("the score is %q; write a number such as 0.25", field)
	}
	return score, nil
}

func (b *block) record() format.Record {
	rec := b.rec
	if rec.Err == nil {
		rec.Text, rec.Words = naturalForm(b.tokens)
		for i, score := range b.scores {
			rec.Words[i].Score = score
		}
		rec.Source = b.tokens
		rec.Style = text.Poster
		if _, _, ofSlide := slideID(b.tokens[0].id); ofSlide {
			rec.Style = text.Slide
		}
	}
	return rec
}
