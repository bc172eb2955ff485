package card

import (
	"image/color"
	"math"

	ot "github.com/go-text/typesetting/font/opentype"
)

// path is closed outlines, with y growing downwards.
type path []ot.Segment

// shape is a path filled with one colour.
type shape struct {
	fill color.RGBA
	path path
}

func point(x, y float64) ot.SegmentPoint { return ot.SegmentPoint{X: float32(x), Y: float32(y)} }

// add appends q, scaled and then moved by (x, y).
func (p *path) add(q path, scaleX, scaleY, x, y float64) {
	for _, s := range q {
		for i, a := range s.ArgsSlice() {
			s.Args[i] = point(x+scaleX*float64(a.X), y+scaleY*float64(a.Y))
		}
		*p = append(*p, s)
	}
}

// bounds is a rectangle.
type bounds struct{ left, top, right, bottom float64 }

// bounds returns a rectangle that holds the path and the origin.
func (p path) bounds() (b bounds) {
	for _, s := range p {
		for _, a := range s.ArgsSlice() {
			x, y := float64(a.X), float64(a.Y)
			b = bounds{min(b.left, x), min(b.top, y), max(b.right, x), max(b.bottom, y)}
		}
	}
	return b
}

// polygon takes x and y in turn.
func polygon(xy ...float64) path {
	var p path
	for i := 0; i < len(xy); i += 2 {
		p = append(p, ot.Segment{Op: ot.SegmentOpLineTo, Args: [3]ot.SegmentPoint{point(xy[i], xy[i+1])}})
	}
	p[0].Op = ot.SegmentOpMoveTo
	return p
}

func rectangle(x, y, width, height float64) path {
	return polygon(x, y, x+width, y, x+width, y+height, x, y+height)
}

// frame is a border that runs at a distance inside a card's edge.
func frame(s size, inset, thickness float64) path {
	outer := rectangle(inset, inset, s.width-2*inset, s.height-2*inset)
	inset += thickness
	return append(outer, rectangle(s.width-inset, inset, 2*inset-s.width, s.height-2*inset)...) // the other way round, so a hole
}

func circle(x, y, radius float64) path {
	handle := radius * 4 / 3 * (math.Sqrt2 - 1) // of the cubic curve nearest to a quarter circle
	p := polygon(x+radius, y)
	for dx, dy, i := 1.0, 0.0, 0; i < 4; dx, dy, i = -dy, dx, i+1 {
		p = append(p, ot.Segment{Op: ot.SegmentOpCubeTo, Args: [3]ot.SegmentPoint{
			point(x+radius*dx-handle*dy, y+radius*dy+handle*dx),
			point(x-radius*dy+handle*dx, y+radius*dx+handle*dy),
			point(x-radius*dy, y+radius*dx),
		}})
	}
	return p
}
