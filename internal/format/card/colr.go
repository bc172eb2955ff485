package card

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// A glyph of OpenType's COLR table is a graph of paints: outlines that clip, transforms, and colours or gradients
// at the leaves. It is flattened to a list of layers, which can then be drawn at any size.

// layer is a fill that shows where all of its outlines overlap. They are in ems, with y growing downwards.
type layer struct {
	clips []path
	fill  func(x, y float64) color.RGBA
}

// maxPaints bounds one glyph's graph, which a damaged font could make a ring. Flags with arms take about 2,000.
const maxPaints = 10_000

type flattener struct {
	face   *font.Face
	layers []layer
	paints int
}

// layeredGlyph returns a COLR glyph, unless it takes a kind of paint that is not drawn.
func layeredGlyph(face *font.Face, paint tables.PaintTable) (shape, bool) {
	f := flattener{face: face}
	scale := 1 / float64(face.Upem())
	if len(face.CPAL) == 0 || !f.flatten(paint, affine{xx: scale, yy: -scale}, nil) {
		return shape{}, false
	}
	var at bounds
	for _, l := range f.layers {
		at = at.union(l.clips[0].bounds())
	}
	render := func(size image.Point) image.Image { return drawLayers(f.layers, at, size) }
	return shape{at: at, sprite: render}, at.isGlyphSized()
}

func (f *flattener) flatten(paint tables.PaintTable, m affine, clips []path) bool {
	f.paints++
	if f.paints > maxPaints {
		return false
	}
	if inner, transform, ok := transformOf(paint); ok {
		return f.flatten(inner, m.times(transform), clips)
	}
	switch p := paint.(type) {
	case tables.PaintColrLayersResolved:
		for _, l := range p {
			solid := tables.PaintSolid{PaletteIndex: l.PaletteIndex, Alpha: fixedOne}
			if !f.flatten(tables.PaintGlyph{GlyphID: l.GlyphID, Paint: solid}, m, clips) {
				return false
			}
		}
		return true
	case tables.PaintColrLayers:
		paints, err := f.face.COLR.LayerList.Resolve(p)
		for _, inner := range paints {
			if !f.flatten(inner, m, clips) {
				return false
			}
		}
		return err == nil
	case tables.PaintColrGlyph:
		glyph, ok := f.face.GlyphDataColor(font.GID(p.GlyphID))
		return ok && f.flatten(glyph.Paint, m, clips)
	case tables.PaintGlyph:
		const deepestClip = 8
		outline, _ := f.face.GlyphDataOutline(font.GID(p.GlyphID))
		clips = append(slices.Clip(clips), m.applyTo(outline.Segments))
		return len(clips) <= deepestClip && f.flatten(p.Paint, m, clips)
	case tables.PaintComposite:
		return f.composite(p, m, clips)
	}
	fill := f.fillOf(paint, m.inverse())
	if fill == nil || len(clips) == 0 {
		return false
	}
	f.layers = append(f.layers, layer{clips, fill})
	return true
}

// composite draws the modes that emoji fonts use.
func (f *flattener) composite(p tables.PaintComposite, m affine, clips []path) bool {
	switch p.CompositeMode {
	case tables.CompositeSrcOver:
		return f.flatten(p.BackdropPaint, m, clips) && f.flatten(p.SourcePaint, m, clips)
	case tables.CompositeSoftLight: // the shading of a waving flag, which it can do without
		return f.flatten(p.BackdropPaint, m, clips)
	case tables.CompositeSrcIn: // on a solid colour, the opacity of a group
		solid, ok := p.BackdropPaint.(tables.PaintSolid)
		first := len(f.layers)
		if !ok || !f.flatten(p.SourcePaint, m, clips) {
			return false
		}
		for i := first; i < len(f.layers); i++ {
			fill := f.layers[i].fill
			f.layers[i].fill = func(x, y float64) color.RGBA {
				return blend(color.RGBA{}, fill(x, y), fraction(solid.Alpha))
			}
		}
		return true
	}
	return false
}

func drawLayers(layers []layer, at bounds, size image.Point) image.Image {
	img := image.NewRGBA(image.Rectangle{Max: size})
	scaleX := float64(size.X) / (at.right - at.left)
	scaleY := float64(size.Y) / (at.bottom - at.top)
	for _, l := range layers {
		area := img.Rect
		var mask *image.Alpha
		for _, clip := range l.clips {
			var outline path
			outline.add(clip, scaleX, scaleY, -at.left*scaleX, -at.top*scaleY)
			inner := outline.mask(area)
			area = inner.Rect
			if mask != nil {
				draw.DrawMask(inner, area, inner, area.Min, mask, area.Min, draw.Src)
			}
			mask = inner
		}
		fill := image.NewRGBA(area)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				fill.SetRGBA(x, y, l.fill(at.left+(float64(x)+0.5)/scaleX, at.top+(float64(y)+0.5)/scaleY))
			}
		}
		draw.DrawMask(img, area, fill, area.Min, mask, area.Min, draw.Over)
	}
	return img
}

// affine maps (x, y) to (xx·x + xy·y + dx, yx·x + yy·y + dy).
type affine struct{ xx, yx, xy, yy, dx, dy float64 }

func (m affine) apply(x, y float64) (float64, float64) {
	return m.xx*x + m.xy*y + m.dx, m.yx*x + m.yy*y + m.dy
}

func (m affine) applyTo(p path) path {
	p = slices.Clone(p)
	for i := range p {
		for j, a := range p[i].ArgsSlice() {
			p[i].Args[j] = point(m.apply(float64(a.X), float64(a.Y)))
		}
	}
	return p
}

// times returns the map that applies n, and then m.
func (m affine) times(n affine) affine {
	dx, dy := m.apply(n.dx, n.dy)
	return affine{m.xx*n.xx + m.xy*n.yx, m.yx*n.xx + m.yy*n.yx, m.xx*n.xy + m.xy*n.yy, m.yx*n.xy + m.yy*n.yy, dx, dy}
}

func (m affine) inverse() affine {
	det := m.xx*m.yy - m.xy*m.yx
	inverse := affine{xx: m.yy / det, yx: -m.yx / det, xy: -m.xy / det, yy: m.xx / det}
	inverse.dx, inverse.dy = inverse.apply(-m.dx, -m.dy)
	return inverse
}

// around returns a map without translation as it is about a centre.
func (m affine) around(centreX, centreY int16) affine {
	x, y := m.apply(float64(centreX), float64(centreY))
	m.dx, m.dy = float64(centreX)-x, float64(centreY)-y
	return m
}

// transformOf returns what a paint transforms, and how, if it is a transform.
func transformOf(paint tables.PaintTable) (tables.PaintTable, affine, bool) {
	scaling := func(x, y tables.Fixed214) affine { return affine{xx: fraction(x), yy: fraction(y)} }
	rotation := func(halfTurns tables.Fixed214) affine {
		sin, cos := math.Sincos(fraction(halfTurns) * math.Pi)
		return affine{xx: cos, yx: sin, xy: -sin, yy: cos}
	}
	switch p := paint.(type) {
	case tables.PaintTransform:
		t := p.Transform
		m := affine{float64(t.Xx), float64(t.Yx), float64(t.Xy), float64(t.Yy), float64(t.Dx), float64(t.Dy)}
		return p.Paint, m, true
	case tables.PaintTranslate:
		return p.Paint, affine{xx: 1, yy: 1, dx: float64(p.Dx), dy: float64(p.Dy)}, true
	case tables.PaintScale:
		return p.Paint, scaling(p.ScaleX, p.ScaleY), true
	case tables.PaintScaleAroundCenter:
		return p.Paint, scaling(p.ScaleX, p.ScaleY).around(p.CenterX, p.CenterY), true
	case tables.PaintScaleUniform:
		return p.Paint, scaling(p.Scale, p.Scale), true
	case tables.PaintScaleUniformAroundCenter:
		return p.Paint, scaling(p.Scale, p.Scale).around(p.CenterX, p.CenterY), true
	case tables.PaintRotate:
		return p.Paint, rotation(p.Angle), true
	case tables.PaintRotateAroundCenter:
		return p.Paint, rotation(p.Angle).around(p.CenterX, p.CenterY), true
	}
	return nil, affine{}, false
}
