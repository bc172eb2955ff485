package semeval

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
)

func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		var b block
		lines := format.NewLineReader(in, format.MaxText)
		for {
			line, err := lines.Next()
			ended := errors.Is(err, io.EOF)
			if err != nil && !ended {
				yield(format.Record{}, format.At(in.Name, lines.Number, err))
				return
			}
			if len(bytes.TrimSpace(line)) > 0 {
				b.add(in, lines.Number, string(line), opts.Labels)
				continue
			}
			if b.rec.Line > 0 && !yield(b.record(), nil) || ended {
				return
			}
			b = block{}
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

func (b *block) add(in format.Input, n int, line string, labelled bool) {
	cols := columns(line)
	if b.rec.Line == 0 {
		b.rec.ID, b.rec.File, b.rec.Line = textID(cols[0]), in.Name, n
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
	b.tokens, b.scores = append(b.tokens, token{cols[0], cols[1]}), append(b.scores, score)
	b.size += len(cols[1]) + 1
	return format.MaxText.Check("the text", b.size)
}

func parseScore(cols []string) (float64, error) {
	var field string
	switch len(cols) {
	case 2:
		return 0, errors.New("the token has no score; use a labelled file (the task's test labels were never published)")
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
	}
	return rec
}
