package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
)

// The plotting area of a chart, in the units of its viewBox, which page.html sets to 240 by 110.
const left, right, top, bottom = 40, 226, 10, 88

// chart is a term's share of each year's documents, on an axis that starts at zero.
type chart struct {
	Line, Area string // SVG points
	Dots       []dot
	Ceiling    string // the share at the top of the axis
	From, To   int
	Change     string
}

type dot struct {
	X, Y float64
	Tip  string
}

// newChart returns nil if there are too few years to draw a line.
func newChart(t digest.Term, years []digest.Year) *chart {
	if len(years) < 2 {
		return nil
	}
	shares := each(years, func(y digest.Year) float64 { return float64(t.In(y.Year)) / float64(y.Documents) })
	ceiling := 0.0
	for _, s := range shares {
		ceiling = max(ceiling, s)
	}
	ceiling = roundUp(ceiling)
	c := &chart{From: years[0].Year, To: years[len(years)-1].Year, Ceiling: fmt.Sprintf("%.3g%%", 100*ceiling), Change: change(t, years)}
	for i, y := range years {
		n := t.In(y.Year)
		c.Dots = append(c.Dots, dot{
			X:   math.Round(left + (right-left)*float64(y.Year-c.From)/float64(c.To-c.From)),
			Y:   math.Round(bottom - (bottom-top)*shares[i]/ceiling),
			Tip: fmt.Sprintf("%d: %s of %s (%s)", y.Year, format.Commas(n), counted(y.Documents, "document"), percent(n, y.Documents)),
		})
	}
	c.Line = strings.Join(each(c.Dots, func(d dot) string { return fmt.Sprintf("%g,%g", d.X, d.Y) }), " ")
	c.Area = fmt.Sprintf("%d,%d %s %d,%d", left, bottom, c.Line, right, bottom)
	return c
}

// roundUp returns the next round number at or above a share.
func roundUp(share float64) float64 {
	if share == 0 {
		return 0.01
	}
	scale := math.Pow10(int(math.Floor(math.Log10(share))))
	for _, step := range []float64{1, 1.5, 2, 3, 4, 5, 6, 8} {
		if share <= step*scale {
			return step * scale
		}
	}
	return 10 * scale
}

// column is a bar of the chart of documents by year.
type column struct {
	X, Y, Width, Height float64
	Tip                 string
}

// columnsOf lays the years out in the same plotting area, with gaps for years that have no documents.
func columnsOf(years []digest.Year) (bars []column, most int) {
	for _, y := range years {
		most = max(most, y.Documents)
	}
	step := (right - left) / float64(years[len(years)-1].Year-years[0].Year+1)
	tenths := func(x float64) float64 { return math.Round(10*x) / 10 }
	return each(years, func(y digest.Year) column {
		height := tenths(max(1, (bottom-top)*float64(y.Documents)/float64(most)))
		return column{
			X: tenths(left + step*(float64(y.Year-years[0].Year)+0.1)), Y: tenths(bottom - height), Width: tenths(0.8 * step), Height: height,
			Tip: fmt.Sprintf("%d: %s", y.Year, counted(y.Documents, "document")),
		}
	}), most
}
