package columns

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
)

// HeaderDepth is how many rows, not counting empty ones, may come before the header or be the header.
const HeaderDepth = 20

// Header returns which of a table's first rows is its header, beneath any title and notes, or -1 if no row names
// a text column.
func Header(rows []Row, asked string) int {
	if _, err := strconv.Atoi(asked); err == nil && len(rows) > 0 && !HasText(rows[0].Cells, asked) {
		asked = "" // a column's number, which the ids further down are likely to equal
	}
	best := -1
	for i, row := range rows {
		if !HasText(row.Cells, asked) {
			continue
		}
		// A row that has the width of one above it is data, in which a word such as "summary" may well stand.
		width := filled(row.Cells)
		isAsWide := func(above Row) bool { return filled(above.Cells) == width }
		if width > 2 && slices.ContainsFunc(rows[:i], isAsWide) {
			continue
		}
		if best < 0 || isBetterHeader(row.Cells, rows[best].Cells, asked) {
			best = i
		}
	}
	return best
}

// isBetterHeader reports whether a later row is more like a header than an earlier one, such as the title "Abstracts".
func isBetterHeader(later, earlier []string, asked string) bool {
	return filled(later) > filled(earlier) && !slices.ContainsFunc(later, isNumber) &&
		(asked != "" || !Outranks(earlier[candidates(earlier)[0]], later[candidates(later)[0]]))
}

// IsPlainHeader reports whether a row is a header beyond doubt: it has several names, one of them the text's.
func IsPlainHeader(cells []string, asked string) bool {
	if filled(cells) < 2 || !HasText(cells, asked) {
		return false
	}
	return asked != "" || !Outranks("abstract", cells[candidates(cells)[0]])
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(cell), 64)
	return err == nil && strings.ContainsAny(cell, "0123456789")
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// layout says what the columns of a table hold.
type layout struct {
	header   []string // as the file has it; nil if it has none
	names    []string // distinct; a column without a name has its number
	text, id int
	spaced   bool // a space follows each delimiter
	standIn  StandIn
}

// newLayout finds the layout from a table's first rows, and returns the rows that are data.
func newLayout(rows []Row, in format.Input, opts format.ReadOptions) (l layout, data []Row, err error) {
	at := Header(rows, opts.TextField)
	if at < 0 || opts.NoHeader {
		at = firstWideRow(rows, opts.NoHeader)
	}
	if errors.Is(rows[at].Err, format.ErrTooWide) && !opts.NoHeader {
		return l, nil, format.At(in.Name, rows[at].Line, rows[at].Err)
	}
	if opts.NoHeader {
		l.names = distinct(make([]string, len(rows[at].Cells)))
		data = rows
	} else {
		l.header = rows[at].Cells
		l.names = distinct(l.header)
		isUnspaced := func(name string) bool { return !strings.HasPrefix(name, " ") }
		l.spaced = len(l.header) > 1 && !slices.ContainsFunc(l.header[1:], isUnspaced)
		data = rows[at+1:]
	}
	if l.id, err = ID(l.names, byNumber(l.names, opts.IDField)); err == nil {
		l.text, err = l.findText(byNumber(l.names, opts.TextField))
	}
	if err != nil {
		return l, nil, format.At(in.Name, rows[at].Line, err)
	}
	if at > 0 && !opts.NoHeader {
		opts.Warn(in.Errorf(rows[at].Line, "this is taken as the header, and what stands above it as a title").Error())
	}
	return l, data, nil
}

// firstWideRow returns the row that sets the columns where none names the text: the first with several filled cells
// or, in a table without a header, the first of the widest.
func firstWideRow(rows []Row, noHeader bool) int {
	best := 0
	for i, row := range rows {
		isFirstOfSeveral := filled(rows[best].Cells) < 2 && filled(row.Cells) > 1
		isWider := len(row.Cells) > len(rows[best].Cells)
		if isFirstOfSeveral || noHeader && isWider {
			best = i
		}
	}
	return best
}

func (l *layout) findText(asked string) (int, error) {
	i, err := Text(l.names, asked)
	switch {
	case err == nil && asked == "" && l.header != nil:
		_, err = Text(l.header, "") // two columns of one name
		return i, err
	case err == nil || asked != "" || HasText(l.names, ""):
		return i, err
	case l.header == nil && len(l.names) == 1:
		return 0, nil
	case l.header == nil:
		return 0, errors.New("there are several columns; give the number of the text's with --text-field")
	}
	return 0, fmt.Errorf("%w, or give --no-header if this row is data", err)
}

// byNumber lets a user name a column by its number.
func byNumber(names []string, asked string) string {
	if n, err := strconv.Atoi(asked); err == nil && n >= 1 && n <= len(names) && !slices.Contains(names, asked) {
		return names[n-1]
	}
	return asked
}

func distinct(header []string) []string {
	names := make([]string, len(header))
	taken := map[string]bool{}
	for i, name := range header {
		if name = strings.TrimSpace(name); name == "" {
			name = strconv.Itoa(i + 1)
		}
		for taken[name] {
			name += "_" + strconv.Itoa(i+1)
		}
		names[i] = name
		taken[name] = true
	}
	return names
}
