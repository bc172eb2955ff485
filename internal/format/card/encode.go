package card

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"math"
	"strconv"

	ot "github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

// writeSVG puts the text in the title, which is what a screen reader says for an image.
func writeSVG(w io.Writer, p picture) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" role="img"><title>`, p.size.width, p.size.height)
	_ = xml.EscapeText(&out, []byte(p.text)) // a Buffer takes all
	out.WriteString("</title>")
	for _, s := range p.shapes {
		if len(s.path) > 0 {
			fmt.Fprintf(&out, `<path fill="#%02x%02x%02x" d="%s"/>`, s.fill.R, s.fill.G, s.fill.B, pathData(s.path))
		}
	}
	out.WriteString("</svg>\n")
	_, err := out.WriteTo(w)
	return err
}

// pathData rounds to a tenth of a pixel.
func pathData(p path) []byte {
	var d []byte
	for _, s := range p {
		d = append(d, [...]byte{ot.SegmentOpMoveTo: 'M', ot.SegmentOpLineTo: 'L', ot.SegmentOpQuadTo: 'Q', ot.SegmentOpCubeTo: 'C'}[s.Op])
		for _, a := range s.ArgsSlice() {
			for _, v := range [...]float32{a.X, a.Y} {
				d = append(strconv.AppendFloat(d, math.Round(float64(v)*10)/10, 'f', -1, 64), ' ')
			}
		}
		d = d[:len(d)-1]
	}
	return d
}

func writePNG(w io.Writer, p picture) error { return png.Encode(w, rasterize(p)) }

func rasterize(p picture) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, int(p.size.width), int(p.size.height)))
	mask := image.NewAlpha(img.Rect)
	var r vector.Rasterizer
	for _, shape := range p.shapes {
		if len(shape.path) == 0 {
			continue
		}
		r.Reset(img.Rect.Dx(), img.Rect.Dy())
		for _, s := range shape.path {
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
		// Going through a mask is quicker than drawing the colour directly, which blends even the empty pixels.
		r.DrawOp = draw.Src
		r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
		draw.DrawMask(img, img.Rect, image.NewUniform(shape.fill), image.Point{}, mask, image.Point{}, draw.Over)
	}
	return img
}
