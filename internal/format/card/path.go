package card

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	ot "github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

// path is closed outlines, with y growing downwards.
type path []ot.Segment

// shape is a path filled with one colour, or else a picture that fills a rectangle.
type shape struct {
	fill color.RGBA
	path path

	sprite sprite
	at     bounds
}

// moved returns the shape, scaled and then moved by (x, y).
func (s shape) moved(scale, x, y float64) shape {
	moved := shape{fill: s.fill, sprite: s.sprite}
	moved.path.add(s.path, scale, scale, x, y)
	moved.at = bounds{x + scale*s.at.left, y + scale*s.at.top, x + scale*s.at.right, y + scale*s.at.bottom}
	return moved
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

func (b bounds) union(c bounds) bounds {
	return bounds{min(b.left, c.left), min(b.top, c.top), max(b.right, c.right), max(b.bottom, c.bottom)}
}

// pixels rounds the rectangle.
func (b bounds) pixels() image.Rectangle {
	return image.Rect(round(b.left), round(b.top), round(b.right), round(b.bottom))
}

// bounds returns a rectangle that holds the path and the origin.
func (p path) bounds() bounds { return p.widen(bounds{}) }

// pixels returns a rectangle that holds all the pixels that the path touches.
func (p path) pixels() image.Rectangle {
	if len(p) == 0 {
		return image.Rectangle{}
	}
	x, y := float64(p[0].Args[0].X), float64(p[0].Args[0].Y)
	return p.widen(bounds{x, y, x, y}).pixels().Inset(-2)
}

// widen returns a rectangle that holds b and the path.
func (p path) widen(b bounds) bounds {
	for _, s := range p {
		for _, a := range s.ArgsSlice() {
			x, y := float64(a.X), float64(a.Y)
			b = b.union(bounds{x, y, x, y})
		}
	}
	return b
}

// mask returns how much of each pixel of an area the path covers. It leaves out the rows and columns that it misses.
func (p path) mask(area image.Rectangle) *image.Alpha {
	mask := image.NewAlpha(p.pixels().Intersect(area))
	if mask.Rect.Empty() {
		return mask
	}
	var moved path
	moved.add(p, 1, 1, -float64(mask.Rect.Min.X), -float64(mask.Rect.Min.Y))
	r := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	for _, s := range moved {
		switch a := s.Args; s.Op {
		case ot.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(a[0].X, a[0].Y)
		case ot.SegmentOpLineTo:
			r.LineTo(a[0].X, a[0].Y)
		case ot.SegmentOpQuadTo:
			r.QuadTo(a[0].X, a[0].Y, a[1].X, a[1].Y)
		case ot.SegmentOpCubeTo:
			r.CubeTo(a[0].X, a[0].Y, a[1].X, a[1].Y, a[2].X, a[2].Y)
		}
	}
	r.ClosePath()
	r.DrawOp = draw.Src
	r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return mask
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
	hole := rectangle(s.width-inset, inset, 2*inset-s.width, s.height-2*inset) // it runs the other way round
	return append(outer, hole...)
}

func circle(x, y, radius float64) path {
	handle := radius * 4 / 3 * (math.Sqrt2 - 1) // of the cubic curve nearest to a quarter circle
	p := polygon(x+radius, y)
	dx, dy := 1.0, 0.0 // the direction in which a quarter starts
	for range 4 {
		p = append(p, ot.Segment{Op: ot.SegmentOpCubeTo, Args: [3]ot.SegmentPoint{
			point(x+radius*dx-handle*dy, y+radius*dy+handle*dx),
			point(x-radius*dy+handle*dx, y+radius*dx+handle*dy),
			point(x-radius*dy, y+radius*dx),
		}})
		dx, dy = -dy, dx
	}
	return p
}
