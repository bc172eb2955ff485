// Package csv reads and writes tables as comma- or tab-separated text.
//
// It has a parser of its own because encoding/csv turns CRLF inside a cell into LF, which would shift every offset
// after it, and because one stray quote makes that parser swallow the rows that follow.
package csv

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
)

var flags = []string{"text-field", "id-field", "delimiter", "no-header", "bom"}

// Commas and Tabs differ in what they write. Both read whichever delimiter the file has.
var (
	Commas = format.Format{
		Name:       "csv",
		Summary:    "a table with commas or semicolons",
		Extensions: []string{".csv"},
		MediaType:  "text/csv; charset=utf-8",
		Sniff:      sniffer(",", ";"),
		Reads:      format.Text,
		Read:       columns.Joining(reader(",")),
		Writes:     format.Text,
		NewWriter:  writerWith(','),
		Flags:      flags,
	}
	Tabs = format.Format{
		Name:       "tsv",
		Summary:    "a table with tabs",
		Extensions: []string{".tsv", ".tab"},
		MediaType:  "text/tab-separated-values; charset=utf-8",
		Sniff:      sniffer("\t"),
		Reads:      format.Text,
		Read:       columns.Joining(reader("\t")),
		Writes:     format.Text,
		NewWriter:  writerWith('\t'),
		Flags:      flags,
	}
)

// oneColumn is the delimiter of a table whose lines are not split. No line holds it.
const oneColumn = "\n"

// sniffer knows a table by Excel's "sep=" line, or by a row of names, one of them the text's, above rows of the same
// width. It is the more wary the less usual the text's name is, and the further down the row stands.
func sniffer(delimiters ...string) func([]byte) bool {
	const titleRows, convincingRows = 4, 2
	return func(head []byte) bool {
		if stated := statedDelimiter(head); stated != "" {
			return (stated == "\t") == (delimiters[0] == "\t")
		}
		for _, d := range delimiters {
			rows := firstRows(head, d)
			at := columns.Header(rows, "")
			if at < 0 || at > titleRows || len(rows[at].Cells) < 2 {
				continue
			}
			names, data := rows[at].Cells, rows[at+1:]
			id, _ := columns.ID(names, "")
			// "Text, and nothing but text" is prose, though it splits into a header.
			if id < 0 && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, " ") }) {
				continue
			}
			fitting := 0
			for fitting < len(data) && len(data[fitting].Cells) == len(names) {
				fitting++
			}
			isPlain := at == 0 && columns.IsPlainHeader(names, "")
			if fitting >= convincingRows || fitting > 0 && (id >= 0 || isPlain) || len(data) == 0 && isPlain {
				return true
			}
		}
		return false
	}
}

func reader(usual string) format.Reader {
	return func(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
		return columns.Records(func(yield func(columns.Row, error) bool) {
			r := bufio.NewReaderSize(in, 1<<16)
			if _, err := r.Peek(1); err != nil && !errors.Is(err, io.EOF) {
				yield(columns.Row{}, err)
				return
			}
			head, _ := r.Peek(r.Buffered())
			stated := statedDelimiter(head)
			p := parser{lines: format.NewLineReader(r, format.MaxFile), delimiter: stated}
			if opts.Delimiter != 0 {
				p.delimiter = string(opts.Delimiter)
			} else if stated == "" {
				p.delimiter = guessDelimiter(head, usual, opts)
			}
			if stated != "" {
				_, _ = p.nextLine() // it is in head
			}
			unguarded(p.rows)(yield)
		}, in, opts)
	}
}

// statedDelimiter reads a first line such as "sep=;", which is meant for Excel.
func statedDelimiter(head []byte) string {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	d, found := strings.CutPrefix(strings.Trim(string(line), "\"\r"), "sep=")
	if !found || utf8.RuneCountInString(d) != 1 {
		return ""
	}
	return d
}

// guessDelimiter returns the delimiter that makes the widest header. Failing a header, it returns the one that gives
// most rows the same width.
func guessDelimiter(head []byte, usual string, opts format.ReadOptions) string {
	best, bestScore := oneColumn, 0
	for _, d := range []string{oneColumn, usual, "\t", ";", ",", "|"} {
		rows := firstRows(head, d)
		score := 0
		if i := columns.Header(rows, opts.TextField); i >= 0 && !opts.NoHeader {
			score = columns.HeaderDepth + len(rows[i].Cells)
		} else {
			widths := map[int]int{}
			for _, row := range rows {
				width := len(row.Cells)
				widths[width]++
				if width > 1 && widths[width] > len(rows)/2 {
					score = widths[width]
				}
			}
		}
		if score > bestScore {
			best, bestScore = d, score
		}
	}
	return best
}

func firstRows(head []byte, delimiter string) (rows []columns.Row) {
	p := parser{lines: format.NewLineReader(bytes.NewReader(head), format.MaxFile), delimiter: delimiter}
	for row := range p.rows {
		if !row.IsEmpty() {
			rows = append(rows, row)
		}
		if len(rows) == columns.HeaderDepth {
			break
		}
	}
	return rows
}
