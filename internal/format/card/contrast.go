package card

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
)

// leastContrast is the ratio that WCAG 2 asks of text.
const leastContrast = 4.5

var (
	black   = rgb(0x000000)
	white   = rgb(0xffffff)
	ink     = rgb(0x17181c)
	amber   = rgb(0xffc53d)
	crimson = rgb(0xb3261e)
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func hex(c color.Color) string {
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	return fmt.Sprintf("#%02x%02x%02x", n.R, n.G, n.B)
}

// linear holds the light of each sRGB value.
var linear = func() (table [256]float64) {
	for i := range table {
		v := float64(i) / 255
		table[i] = v / 12.92
		if v > 0.04045 {
			table[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return table
}()

func luminance(c color.RGBA) float64 {
	return 0.2126*linear[c.R] + 0.7152*linear[c.G] + 0.0722*linear[c.B]
}

// contrast is WCAG's ratio, from 1 to 21.
func contrast(a, b color.RGBA) float64 {
	first, second := luminance(a)+0.05, luminance(b)+0.05
	return max(first/second, second/first)
}

// readableOn returns the first of the colours that has enough contrast with a background, or else the one with most.
func readableOn(background color.RGBA, colors ...color.RGBA) color.RGBA {
	best := colors[0]
	for _, c := range colors {
		if contrast(c, background) >= leastContrast {
			return c
		}
		if contrast(c, background) > contrast(best, background) {
			best = c
		}
	}
	return best
}

// scrimColor returns black if darkening a picture can make all the colours of text readable on it, and else white if
// lightening can.
func scrimColor(textColors []color.RGBA) (scrim color.RGBA, possible bool) {
	for _, scrim := range []color.RGBA{black, white} {
		if !slices.ContainsFunc(textColors, func(c color.RGBA) bool { return contrast(c, scrim) < leastContrast }) {
			return scrim, true
		}
	}
	return black, false
}

// scrim returns the thinnest layer of black, or of white, under which each pixel of an area of the picture has enough
// contrast with the colours of text.
func scrim(backdrop *image.RGBA, area image.Rectangle, textColors []color.RGBA) color.RGBA {
	// The worst pixel under the scrim may be another than the worst without it, and JPEG shifts colours a little.
	const aim = leastContrast + 0.15
	tint, _ := scrimColor(textColors)
	goal := luminance(tint)
	worst, farthest := tint, 0.0
	area = area.Intersect(backdrop.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixel := backdrop.RGBAAt(x, y)
			if distance := math.Abs(luminance(pixel) - goal); distance > farthest {
				worst, farthest = pixel, distance
			}
		}
	}
	for alpha := range 255 {
		mix := func(under, over uint8) uint8 { return uint8((int(under)*(255-alpha) + int(over)*alpha) / 255) }
		shaded := color.RGBA{mix(worst.R, tint.R), mix(worst.G, tint.G), mix(worst.B, tint.B), 0xff}
		// A pixel beyond the text's colour is not enough, as others lie between it and the tint.
		tooClose := func(c color.RGBA) bool {
			return contrast(c, shaded) < aim || contrast(shaded, tint) > contrast(c, tint)
		}
		if !slices.ContainsFunc(textColors, tooClose) {
			return color.RGBA{mix(0, tint.R), mix(0, tint.G), mix(0, tint.B), uint8(alpha)}
		}
	}
	return tint
}
