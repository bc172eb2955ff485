package brat

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

func files(rec format.Record, _ format.WriteOptions) ([]format.File, error) {
	if rec.Err != nil {
		return nil, nil
	}
	return []format.File{
		{Extension: textExtension, Data: []byte(rec.Text)},
		{Extension: labelExtension, Data: marshal(rec.Document)},
	}, nil
}

// writer writes the .ann file alone.
type writer struct{ w io.Writer }

func newWriter(w io.Writer, _ format.WriteOptions) (format.Writer, error) { return writer{w}, nil }

func (w writer) Write(rec format.Record) error {
	if rec.Err != nil {
		return nil
	}
	_, err := w.w.Write(marshal(rec.Document))
	return err
}

func (writer) Close() error { return nil }

func marshal(doc text.Document) []byte {
	var out []byte
	offsets := text.NewOffsets(doc.Text, text.CodePoints)
	for i, p := range doc.Phrases {
		var places, quotes []string
		for _, f := range fragments(doc.Text, p.Span) {
			places = append(places, fmt.Sprint(offsets.FromBytes(f.Start), offsets.FromBytes(f.End)))
			quotes = append(quotes, f.In(doc.Text))
		}
		quoted := strings.TrimSpace(strings.Join(quotes, " "))
		out = fmt.Appendf(out, "T%d\t%s %s\t%s\n", i+1, typeName(p.Type), strings.Join(places, ";"), quoted)
	}
	directed := 0
	for _, r := range doc.Relations {
		if r.Type == text.SynonymOf {
			out = fmt.Appendf(out, "*\t%s T%d T%d\n", r.Type, r.From+1, r.To+1)
			continue
		}
		directed++
		out = fmt.Appendf(out, "R%d\t%s Arg1:T%d Arg2:T%d\n", directed, typeName(r.Type), r.From+1, r.To+1)
	}
	return out
}

// fragments cuts a span at its line breaks, which a line of a .ann file cannot quote.
func fragments(s string, p text.Span) []text.Span {
	var parts []text.Span
	at := p.Start
	isLineBreak := func(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }
	for line := range strings.FieldsFuncSeq(p.In(s), isLineBreak) {
		at += strings.Index(s[at:], line)
		parts = append(parts, text.Span{Start: at, End: at + len(line)})
		at += len(line)
	}
	if len(parts) == 0 { // it is all line breaks
		return []text.Span{p}
	}
	return parts
}

// typeName spells a type as brat's configuration needs it: one word of letters, digits, dashes and underscores, without
// accents. Other scripts stay, or their names would all become the same.
func typeName(kind string) string {
	var name []rune
	for _, r := range strings.Join(strings.Fields(norm.NFC.String(kind)), "_") {
		base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
		switch {
		case unicode.Is(unicode.Latin, r):
			r = base
		case r != '-' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
			r = '_'
		}
		name = append(name, r)
	}
	return cmp.Or(string(name), "Unknown")
}
