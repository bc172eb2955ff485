package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

func (r *Report) writePage(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":   func() template.CSS { return template.CSS(pageStyle) },
		"circles": circles, "ticks": ticks, "groups": groups, "number": number, "share": share,
		"hasPaper": hasPaper, "isText": isText, "padded": padded,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}

// group is a heading above some columns.
type group struct {
	Title string
	Span  int
}

// groups returns nil if no column is in one.
func groups(t Table) (groups []group) {
	if !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Group != "" }) {
		return nil
	}
	for i, c := range t.Columns {
		if i == 0 || c.Group != t.Columns[i-1].Group {
			groups = append(groups, group{Title: c.Group})
		}
		groups[len(groups)-1].Span++
	}
	return groups
}

// padded returns a cell for each column.
func padded(t Table, r Row) []Cell {
	return slices.Concat(r.Cells, make([]Cell, len(t.Columns)))[:max(len(r.Cells), len(t.Columns))]
}

func hasPaper(t Table) bool {
	return slices.ContainsFunc(t.Rows, func(r Row) bool {
		return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Paper != nil })
	})
}

func isText(t Table, column int) bool {
	return slices.ContainsFunc(t.Rows, func(r Row) bool { return padded(t, r)[column].Text != "" })
}

func number(value float64, decimals int) string {
	return strings.Replace(strconv.FormatFloat(value, 'f', decimals, 64), "-", "−", 1)
}

func share(count int, row []int) float64 {
	sum := 0
	for _, n := range row {
		sum += n
	}
	return float64(count) / float64(max(1, sum))
}
