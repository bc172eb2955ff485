package card

import (
	"cmp"
	"image"

	"github.com/salient/salient/internal/format/typeset"
)

// shortSide is the shorter side of every card in the units that it is designed in, so that a larger card of the same
// shape is the same picture.
const shortSide = 1080

// size is the frame of a card.
type size struct {
	pixels        image.Point
	width, height float64 // in units
	side, top     float64 // the margins, in units
}

func parseSize(name string) (size, error) {
	pixels, err := typeset.ParseSize(cmp.Or(name, "square"))
	if err != nil {
		return size{}, err
	}
	shorter := float64(min(pixels.X, pixels.Y))
	s := size{
		pixels: pixels,
		width:  float64(pixels.X) * shortSide / shorter,
		height: float64(pixels.Y) * shortSide / shorter,
	}
	// How far the shape is on its way from a square to 9:16, and to 16:9.
	tall := (s.height - shortSide) / (1920 - shortSide)
	wide := (s.width - shortSide) / (1920 - shortSide)
	s.side = 116 - 8*min(tall, 1) + 74*wide
	// A story's margins are deep, because apps put their controls over its top and bottom.
	s.top = 150 + 190*tall*min(tall, 1) + 10*min(wide, 1)
	return s, nil
}

// scale is the pixels in a unit.
func (s size) scale() float64 { return float64(s.pixels.X) / s.width }

// area is in pixels.
func (s size) area() int64 { return int64(s.pixels.X) * int64(s.pixels.Y) }

// Sizes returns the sizes that have names, the default first.
func Sizes() []string { return typeset.Sizes() }
