package card

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/go-text/typesetting/font/opentype/tables"
)

// fixedOne is 1 in OpenType's numbers of 2 and 14 bits.
const fixedOne = 1 << 14

func fraction(v tables.Fixed214) float64 { return float64(v) / fixedOne }

// fillOf returns the colour of a leaf of a COLR glyph at each point, or nil for a kind of leaf that is not drawn.
// The map leads from those points to the paint's own.
func (f *flattener) fillOf(paint tables.PaintTable, m affine) func(x, y float64) color.RGBA {
	switch p := paint.(type) {
	case tables.PaintSolid:
		c := f.paletteColor(p.PaletteIndex, p.Alpha)
		return func(float64, float64) color.RGBA { return c }
	case tables.PaintLinearGradient:
		colorAt := f.colorLine(p.ColorLine)
		x0, y0 := float64(p.X0), float64(p.Y0)
		// The colour is the same along the line from point 0 to point 2, so only the distance across it counts.
		across := func(x, y float64) float64 { return (x-x0)*(float64(p.Y2)-y0) - (y-y0)*(float64(p.X2)-x0) }
		length := across(float64(p.X1), float64(p.Y1))
		return func(x, y float64) color.RGBA { return colorAt(across(m.apply(x, y)) / length) }
	case tables.PaintRadialGradient:
		colorAt := f.colorLine(p.ColorLine)
		return func(x, y float64) color.RGBA {
			x, y = m.apply(x, y)
			return colorAt(radialPosition(p, x, y))
		}
	}
	return nil
}

// radialPosition returns the largest t for which the circle that is t of the way from the gradient's first circle to
// its second passes through a point. It is NaN if there is none.
func radialPosition(p tables.PaintRadialGradient, x, y float64) float64 {
	x, y = x-float64(p.X0), y-float64(p.Y0)
	dx, dy := float64(p.X1)-float64(p.X0), float64(p.Y1)-float64(p.Y0)
	r, dr := float64(p.Radius0), float64(p.Radius1)-float64(p.Radius0)
	// a·t² − 2b·t + c = 0
	a := dx*dx + dy*dy - dr*dr
	b := x*dx + y*dy + r*dr
	c := x*x + y*y - r*r
	if a == 0 {
		return c / (2 * b)
	}
	root := math.Sqrt(b*b - a*c)
	return max((b+root)/a, (b-root)/a)
}

// colorLine returns the colour at each position along a gradient.
func (f *flattener) colorLine(line tables.ColorLine) func(t float64) color.RGBA {
	stops := slices.SortedStableFunc(slices.Values(line.ColorStops), func(a, b tables.ColorStop) int {
		return cmp.Compare(a.StopOffset, b.StopOffset)
	})
	colors := make([]color.RGBA, len(stops))
	for i, stop := range stops {
		colors[i] = f.paletteColor(stop.PaletteIndex, stop.Alpha)
	}
	return func(t float64) color.RGBA {
		if len(stops) == 0 || math.IsNaN(t) {
			return color.RGBA{}
		}
		switch line.Extend {
		case tables.ExtendRepeat:
			t -= math.Floor(t)
		case tables.ExtendReflect:
			t = math.Abs(t - 2*math.Round(t/2))
		}
		next := slices.IndexFunc(stops, func(s tables.ColorStop) bool { return fraction(s.StopOffset) > t })
		switch next {
		case 0:
			return colors[0]
		case -1:
			return colors[len(colors)-1]
		}
		start, end := fraction(stops[next-1].StopOffset), fraction(stops[next].StopOffset)
		return blend(colors[next-1], colors[next], (t-start)/(end-start))
	}
}

func (f *flattener) paletteColor(index uint16, alpha tables.Fixed214) color.RGBA {
	entry := tables.ColorRecord{Alpha: 0xff} // an index past the palette asks for the text's colour
	if int(index) < len(f.face.CPAL[0]) {
		entry = f.face.CPAL[0][index]
	}
	opacity := float64(entry.Alpha) / 0xff * fraction(alpha)
	return blend(color.RGBA{}, color.RGBA{entry.Red, entry.Green, entry.Blue, 0xff}, opacity)
}

// blend returns the colour that is a share of the way from a to b.
func blend(a, b color.RGBA, share float64) color.RGBA {
	share = min(max(share, 0), 1)
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-share) + float64(b)*share + 0.5) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), mix(a.A, b.A)}
}
