package semeval

import (
	"fmt"
	"io"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// The task's scorer sorts scores as strings, so they must all have one length, and enough digits to stay apart.
const decimals = 12

// writer makes a submission.
type writer struct {
	w    io.Writer
	warn func(string)
}

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	return writer{w, opts.Warn}, nil
}

func (w writer) Write(rec format.Record) error {
	if rec.Err != nil {
		return nil
	}
	if len(rec.Words) == 0 {
		w.warn(fmt.Sprintf("text %s has no words, so a submission cannot show it; --to jsonl keeps empty texts",
			rec.ID))
		return nil
	}
	tokens, _ := rec.Source.([]token)
	if len(tokens) != len(rec.Words) {
		tokens = tokensOf(rec.Document)
	}
	var out []byte
	for i, t := range tokens {
		out = fmt.Appendf(out, "%s\t%s\t%.*f\n", t.id, t.form, decimals, min(1, max(0, rec.Words[i].Score)))
	}
	_, err := w.w.Write(append(out, '\n'))
	return err
}

func (writer) Close() error { return nil }

// tokensOf numbers the words of a document that came from another format.
func tokensOf(doc text.Document) []token {
	id := strings.ReplaceAll(text.Tidy(doc.ID), " ", "_")
	tokens := make([]token, len(doc.Words))
	for i, word := range doc.Words {
		tokens[i] = token{fmt.Sprintf("%s_%d", id, i), text.Tidy(word.Text)}
	}
	return tokens
}
