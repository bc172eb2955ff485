package markdown

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/webpage"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/unspaced"
	"github.com/salient/salient/text"
)

type writer struct {
	w       io.Writer
	marks   format.Marks
	started bool
}

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	return &writer{w: w, marks: opts.Marks}, nil
}

func (w *writer) Write(rec format.Record) error {
	if rec.Err != nil {
		return nil
	}
	summary := ""
	if w.marks == format.Spans {
		summary = summaryTable(rec.Summary)
	}
	file, isMarkdown := rec.Source.(source)
	converted := ""
	if !isMarkdown {
		var err error
		if converted, err = fromOtherFormat(rec); err != nil {
			return format.At(rec.File, rec.Line, err)
		}
	}
	if w.started {
		if _, err := io.WriteString(w.w, "\n"); err != nil {
			return err
		}
	}
	w.started = true
	if !isMarkdown {
		_, err := io.WriteString(w.w, converted+"\n"+summary)
		return err
	}
	if summary != "" && !strings.HasSuffix(file.Original, "\n") {
		summary = "\n" + summary
	}
	return file.Save(w.w, append(file.marks(rec.Document), splice.Insert(len(file.Original), summary)))
}

// marks returns the edits that put a document's marks in the file.
func (s source) marks(doc text.Document) []splice.Edit {
	var ranges []splice.Range
	for _, r := range s.Ranges(s.Marks(doc)) {
		r.Span = clearOfDelimiters(s.Original, r.Span)
		if !r.Style.Stressed && r.Start < r.End {
			ranges = append(ranges, r)
		}
	}
	return embolden(s.Original, ranges, s.hasStrayStars)
}

// fromOtherFormat returns a record from another format as Markdown.
func fromOtherFormat(rec format.Record) (string, error) {
	if page, ok := rec.Source.(webpage.Renderer); ok {
		body, err := webpage.Tree(page, rec.Document)
		if err != nil {
			return "", err
		}
		return fromHTML(body), nil
	}
	escaped, ranges := escapeText(rec.Text, splice.MarksOf(rec))
	return string(splice.Apply(escaped, embolden(escaped, ranges, false))), nil
}

func (w *writer) Close() error { return nil }

func summaryTable(terms []text.Term) string {
	if len(terms) == 0 {
		return ""
	}
	cell := func(s string) string {
		escaped, _ := escapeText(strings.Join(strings.Fields(s), " "), nil)
		return escaped
	}
	var out strings.Builder
	out.WriteString("\n| Keyphrase | Type | Score | Mentions |\n| --- | --- | ---: | ---: |\n")
	for _, term := range terms {
		fmt.Fprintf(&out, "| %s | %s | %.2f | %d |\n", cell(term.Text), cell(term.Type), term.Score, len(term.Mentions))
	}
	return out.String()
}

// embolden returns the edits that put "**" around each range where that is sure to render, and HTML tags elsewhere.
func embolden(src string, ranges []splice.Range, hasStrayStars bool) []splice.Edit {
	lastEnd := -1
	return splice.Wrap(ranges, func(r splice.Range) (before, after string) {
		touchesLast := r.Start == lastEnd // which would make one run of four asterisks
		lastEnd = r.End
		if touchesLast || !takesStars(src, r.Span, hasStrayStars) {
			return webpage.Open, webpage.Close
		}
		return "**", "**"
	})
}

// takesStars reports whether CommonMark's flanking rules make an opener of "**" before a span, and a closer after it.
// Versions of CommonMark differ on whether a symbol is punctuation, so this leans on neither.
func takesStars(src string, at text.Span, hasStrayStars bool) bool {
	prev, first, last, next := edges(src, at)
	onlyOpens := !unicode.IsSpace(first) && (isBlank(prev) || isPunct(prev) && isWordy(first))
	// In a script without spaces, the first pair stands between letters. So it could also close, if anything were open.
	betweenLetters := isWordy(prev) && isWordy(first) && (unspaced.Is(prev) || unspaced.Is(first))
	opens := onlyOpens || betweenLetters && !hasStrayStars
	closes := !unicode.IsSpace(last) && (isBlank(next) || isPunct(next) || isWordy(last))
	return opens && closes && prev != '*' && next != '*' && !strings.Contains(at.In(src), "*")
}

// clearOfDelimiters returns a span less the words at its ends beside which a tag could change the meaning of the
// author's own characters, which depends on their neighbours. It may be empty.
func clearOfDelimiters(src string, at text.Span) text.Span {
	for at.Start < at.End {
		prev, first, last, next := edges(src, at)
		// A dollar sign opens or closes maths by what touches it. A price such as $5 does neither.
		isLoose := strings.ContainsRune("*_~", first) || first == '$' && !startsPrice(at.In(src))
		switch {
		case isLoose || strings.ContainsRune(`*_~$\`, prev):
			_, rest, _ := strings.Cut(at.In(src), " ")
			at.Start = at.End - len(rest)
		case strings.ContainsRune(`*_~$\`, last) || strings.ContainsRune("*_~$@", next): // @ would start a mention
			at.End = at.Start + max(0, strings.LastIndexByte(at.In(src), ' '))
		default:
			return at
		}
	}
	return at
}

func startsPrice(s string) bool {
	return len(s) > 1 && s[0] == '$' && '0' <= s[1] && s[1] <= '9'
}

// edges returns the characters on both sides of both ends of a span. The ends of src count as spaces.
func edges(src string, at text.Span) (prev, first, last, next rune) {
	prev, next = ' ', ' '
	if at.Start > 0 {
		prev, _ = utf8.DecodeLastRuneInString(src[:at.Start])
	}
	if at.End < len(src) {
		next, _ = utf8.DecodeRuneInString(src[at.End:])
	}
	first, _ = utf8.DecodeRuneInString(at.In(src))
	last, _ = utf8.DecodeLastRuneInString(at.In(src))
	return prev, first, last, next
}

func isBlank(r rune) bool { return r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Zs, r) }
func isPunct(r rune) bool { return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) }
func isWordy(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }
