package ris

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

var bibliography = paper.Bibliography{Name: "ris", Compose: compose}

// withWriter makes RIS a format that comes back with keywords.
func withWriter(f format.Format) format.Format {
	f.Writes, f.NewWriter = format.Keywords, bibliography.NewWriter
	f.Read = func(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
		if !paper.KeepsOriginals(opts) {
			return ris.read(in, opts)
		}
		return paper.Records(in, opts, withOriginals(in))
	}
	return f
}

// withOriginals yields each paper once the next has shown where its share of the file ends.
func withOriginals(in format.Input) iter.Seq2[paper.Paper, error] {
	return func(yield func(paper.Paper, error) bool) {
		var kept keptLines
		var held *paper.Paper
		release := func(lines []line) bool {
			held.Original = original(lines, held.Line, in.Encoding)
			return yield(*held, nil)
		}
		for p, err := range ris.papers(in, &kept) {
			if err != nil {
				if held == nil || release(kept.lines) {
					yield(p, err)
				}
				return
			}
			if held != nil && !release(kept.takeBefore(p.Line)) {
				return
			}
			held = &p
		}
		if held != nil {
			release(kept.lines)
		}
	}
}

// keptLines are those of a file that no paper has taken yet.
type keptLines struct {
	lines []line
	size  int
}

type line struct {
	number int
	text   string // with its ending
}

func (l line) size() int {
	const overhead = 24
	return overhead + len(l.text)
}

func (k *keptLines) add(number int, text string) error {
	l := line{number, text}
	k.lines = append(k.lines, l)
	k.size += l.size()
	return format.MaxFile.Check("the record", k.size)
}

func (k *keptLines) takeBefore(number int) []line {
	n, _ := slices.BinarySearchFunc(k.lines, number, func(l line, number int) int { return l.number - number })
	taken := k.lines[:n]
	k.lines = slices.Clone(k.lines[n:])
	for _, l := range taken {
		k.size -= l.size()
	}
	return taken
}

// original puts new keywords after the last field of the record that starts at a line.
func original(lines []line, start int, encoding format.Encoding) *paper.Original {
	var whole strings.Builder
	at := 0 // where the last field ends
	ending := ""
	closed := false
	for _, l := range lines {
		whole.WriteString(l.text)
		content := strings.TrimRight(l.text, "\r\n\x1a")
		tag, _, tagged := ris.cut(content, true)
		closed = closed || l.number >= start && tagged && tag == ris.last
		if !closed && paper.Squeeze(content) != "" {
			at = whole.Len() - len(l.text) + len(content)
			ending = cmp.Or(strings.Trim(l.text[len(content):], "\x1a"), ending)
		}
	}
	with := func(keywords []string) string {
		var added strings.Builder
		for _, k := range keywords {
			added.WriteString(cmp.Or(ending, "\n") + "KW  - " + k)
		}
		return whole.String()[:at] + added.String() + whole.String()[at:]
	}
	return &paper.Original{Format: bibliography.Name, Encoding: encoding, With: with}
}

func compose(p paper.Paper) string {
	var b strings.Builder
	field := func(tag string, values ...string) {
		for _, value := range values {
			if value = paper.Squeeze(value); value != "" {
				b.WriteString(tag + "  - " + value + "\r\n")
			}
		}
	}
	kind, _ := p.Other.At(ris.first)
	wasRIS := len(kind.Texts()) == 1
	if wasRIS {
		field("TY", kind.Texts()...)
	} else if p.Journal != "" || p.DOI != "" {
		field("TY", "JOUR")
	} else {
		field("TY", "GEN")
	}
	field("ID", p.ID)
	field("TI", p.Title)
	field("AU", p.Authors...)
	if year := format.FindYear(p.Date); year != 0 {
		field("PY", strconv.Itoa(year))
	}
	field("T2", p.Journal)
	field("DO", p.DOI)
	field("UR", p.URL())
	field("AB", strings.Join(p.Abstract, " "))
	field("KW", p.Keywords...)
	for _, f := range p.Other { // results keep the tags that a paper has no place for
		isTag := len(f.Name) == 2 && f.Name[0] >= 'A' && strings.Trim(f.Name, tagLetters) == ""
		if wasRIS && isTag && f.Name != ris.first && f.Name != ris.last {
			field(f.Name, f.Texts()...)
		}
	}
	return b.String() + "ER  - \r\n\r\n"
}
