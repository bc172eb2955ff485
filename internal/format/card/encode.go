package card

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"strconv"

	ot "github.com/go-text/typesetting/font/opentype"
)

// jpegQuality keeps the edges of large letters clean.
const jpegQuality = 92

// writeSVG puts the text in the title, which is what a screen reader says for an image.
func writeSVG(w io.Writer, p picture) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d"`,
		p.size.pixels.X, p.size.pixels.Y)
	out.WriteString(` role="img"><title>`)
	_ = xml.EscapeText(&out, []byte(p.text)) // a Buffer takes all
	out.WriteString("</title>")
	for _, s := range p.shapes {
		switch {
		case s.sprite != nil:
			if err := embed(&out, s, p.size.pixels); err != nil {
				return err
			}
		case len(s.path) == 0 || s.fill.A == 0:
		case s.fill.A < 0xff:
			opacity := float64(s.fill.A) / 0xff
			fmt.Fprintf(&out, `<path fill="%s" fill-opacity="%.3f" d="%s"/>`, hex(s.fill), opacity, pathData(s.path))
		default:
			fmt.Fprintf(&out, `<path fill="%s" d="%s"/>`, hex(s.fill), pathData(s.path))
		}
	}
	out.WriteString("</svg>\n")
	_, err := out.WriteTo(w)
	return err
}

// embed writes a picture into an SVG: as JPEG if it fills the card, and else as PNG, fine enough for a dense screen.
func embed(out *bytes.Buffer, s shape, card image.Point) error {
	at := s.at.pixels()
	if at.Empty() {
		return nil
	}
	var file bytes.Buffer
	var err error
	kind := "png"
	if at.Size() == card {
		kind = "jpeg"
		err = jpeg.Encode(&file, s.sprite(card), &jpeg.Options{Quality: jpegQuality})
	} else {
		err = png.Encode(&file, s.sprite(at.Size().Mul(2)))
	}
	// Design programs still need the link in the namespace of SVG 1.1.
	fmt.Fprintf(out, `<image xmlns:xlink="http://www.w3.org/1999/xlink" x="%d" y="%d" width="%d" height="%d"`,
		at.Min.X, at.Min.Y, at.Dx(), at.Dy())
	fmt.Fprintf(out, ` xlink:href="data:image/%s;base64,%s"/>`, kind, base64.StdEncoding.EncodeToString(file.Bytes()))
	return err
}

// pathData rounds to a tenth of a pixel.
func pathData(p path) []byte {
	commands := [...]byte{
		ot.SegmentOpMoveTo: 'M',
		ot.SegmentOpLineTo: 'L',
		ot.SegmentOpQuadTo: 'Q',
		ot.SegmentOpCubeTo: 'C',
	}
	var d []byte
	for _, s := range p {
		d = append(d, commands[s.Op])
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

func writeJPEG(w io.Writer, p picture) error {
	return jpeg.Encode(w, rasterize(p), &jpeg.Options{Quality: jpegQuality})
}

func rasterize(p picture) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: p.size.pixels})
	for _, s := range p.shapes {
		if at := s.at.pixels(); s.sprite != nil && !at.Empty() {
			draw.Draw(img, at, s.sprite(at.Size()), image.Point{}, draw.Over)
		} else if len(s.path) > 0 {
			mask := s.path.mask(img.Rect)
			draw.DrawMask(img, mask.Rect, image.NewUniform(s.fill), image.Point{}, mask, mask.Rect.Min, draw.Over)
		}
	}
	return img
}
