package card

import (
	"encoding/json"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// authorFields are the fields that may name who said a text, the likeliest first.
var authorFields = []string{"attribution", "author", "authors", "authorname", "quoteauthor"}

// dashed matches a line that starts with a dash, and holds what follows. A hyphen before a digit is a minus.
var dashed = regexp.MustCompile(`^\s*(?:[—–―]+\s*|-{2,}\s*|-\s+|-(?:\b(\D)|(\pL)))(.*?)\s*$`)

// afterDash returns what follows the dash with which a line starts, or nothing if it starts with none.
func afterDash(line string) string {
	if match := dashed.FindStringSubmatch(line); match != nil {
		return strings.Join(match[1:], "")
	}
	return ""
}

// attribution returns a record's text without the line that says who said it, and that line as it is set, if any.
func attribution(rec format.Record) (quote, credit string) {
	quote, name := cutAttribution(rec.Text)
	if name == "" {
		name = authorOf(rec.Meta)
	}
	if name == "" {
		return quote, ""
	}
	return quote, "— " + name
}

// cutAttribution cuts off a last line that starts with a dash, unless that is an item of a list or a turn in a
// dialogue.
func cutAttribution(s string) (quote, name string) {
	const mostWords = 20
	trimmed := strings.TrimRightFunc(s, unicode.IsSpace)
	lastBreak := strings.LastIndexAny(trimmed, "\r\n")
	if lastBreak < 0 {
		return s, ""
	}
	quote = strings.TrimRightFunc(trimmed[:lastBreak], unicode.IsSpace)
	name = afterDash(trimmed[lastBreak+1:])
	lineBefore := quote[strings.LastIndexAny(quote, "\r\n")+1:]
	inList := afterDash(lineBefore) != "" || strings.HasSuffix(quote, ":")
	if name == "" || quote == "" || inList || len(strings.Fields(name)) > mostWords {
		return s, ""
	}
	return quote, name
}

func authorOf(meta json.RawMessage) string {
	fields := format.FieldsOf(meta)
	for _, wanted := range authorFields {
		for _, field := range fields {
			if format.FoldName(field.Name) != wanted {
				continue
			}
			if name := namesIn(field); name != "" {
				return name
			}
		}
	}
	return ""
}

// namesIn returns a field's name, or its list of names, on one line.
func namesIn(field format.Field) string {
	const mostNames = 3
	var names []string
	if json.Unmarshal(field.Value, &names) != nil && field.Value[0] == '"' {
		names = []string{field.Text()}
	}
	line := strings.Join(names, ", ")
	if len(names) > mostNames {
		line = names[0] + " et al."
	}
	return strings.TrimLeft(strings.Join(strings.Fields(line), " "), "—–―-, ")
}

// setAsideAttributions keeps the picks from being spent on the lines that name authors.
func setAsideAttributions(records iter.Seq2[format.Record, error]) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		for rec, err := range joinAttributions(records) {
			if quote, name := cutAttribution(rec.Text); name != "" {
				if rec.Words == nil {
					rec.Words = format.Stress(rec.Text, nil)
				}
				rec.Words = slices.DeleteFunc(rec.Words, func(w text.Word) bool { return w.End > len(quote) })
			}
			if !yield(rec, err) {
				return
			}
		}
	}
}

// joinAttributions gives a line of plain text the attribution on the next line, which would else be a card of its own.
func joinAttributions(records iter.Seq2[format.Record, error]) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		var held []format.Record // a line, and then any lines of the same file that start with a dash
		release := func() bool {
			if len(held) == 2 { // more are a list
				joined := held[0].Text + "\n" + held[1].Text
				if _, name := cutAttribution(joined); name != "" {
					held[0].Text = joined
					held = held[:1]
				}
			}
			lines := held
			held = nil
			for _, rec := range lines {
				if !yield(rec, nil) {
					return false
				}
			}
			return true
		}
		for rec, err := range records {
			isLine := err == nil && rec.Err == nil && rec.Format != nil && rec.Format.Name == "text"
			isDashed := isLine && afterDash(rec.Text) != ""
			continues := isDashed && len(held) > 0 && len(held) <= 2 && held[0].File == rec.File
			if !continues && !release() {
				return
			}
			if isLine {
				held = append(held, rec)
			} else if !yield(rec, err) {
				return
			}
		}
		release()
	}
}
