package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/trend"
	"github.com/salient/salient/internal/format"
)

// The plotting area of a chart, in the units of its viewBox, which page.html sets to 240 by 110.
const (
	plotLeft, plotRight   = 40, 226
	plotTop, plotBottom   = 10, 88
	plotWidth, plotHeight = plotRight - plotLeft, plotBottom - plotTop
)

// chart is a term's share of each period's documents, on an axis that starts at zero.
type chart struct {
	Line, Area string // SVG points
	Dots       []dot
	Ceiling    string // the share at the top of the axis
	From, To   string
	Shares     string
}

type dot struct {
	X, Y float64
	Tip  string
}

// newChart returns nil if there are too few periods to draw a line.
func newChart(t digest.Term, periods []trend.Period) *chart {
	if len(periods) < 2 {
		return nil
	}
	with, percents := t.ByPeriod(periods), shares(t, periods)
	share := func(i int) float64 { return float64(with[i]) / float64(periods[i].Documents) }
	ceiling := 0.0
	for i := range periods {
		ceiling = max(ceiling, share(i))
	}
	ceiling = roundUp(ceiling)
	last := len(periods) - 1
	c := &chart{
		From: periods[0].String(), To: periods[last].String(),
		Ceiling: fmt.Sprintf("%.3g%%", 100*ceiling), Shares: strings.Join(percents, arrow),
	}
	for i, period := range periods {
		c.Dots = append(c.Dots, dot{
			X: math.Round(plotLeft + plotWidth*float64(i)/float64(last)),
			Y: math.Round(plotBottom - plotHeight*share(i)/ceiling),
			Tip: fmt.Sprintf("%s: %s of %s (%s)",
				period, format.Commas(with[i]), format.Commas(period.Documents), percents[i]),
		})
	}
	c.Line = strings.Join(each(c.Dots, func(d dot) string { return fmt.Sprintf("%g,%g", d.X, d.Y) }), " ")
	c.Area = fmt.Sprintf("%d,%d %s %d,%d", plotLeft, plotBottom, c.Line, plotRight, plotBottom)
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
	step := plotWidth / float64(years[len(years)-1].Year-years[0].Year+1)
	return each(years, func(y digest.Year) column {
		height := tenths(max(1, plotHeight*float64(y.Documents)/float64(most)))
		return column{
			X: tenths(plotLeft + step*(float64(y.Year-years[0].Year)+0.1)), Y: tenths(plotBottom - height),
			Width: tenths(0.8 * step), Height: height,
			Tip: fmt.Sprintf("%d: %s", y.Year, counted(y.Documents, "document")),
		}
	}), most
}
