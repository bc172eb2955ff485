package card

import (
	"image/color"

	"github.com/salient/salient/internal/format/typeset"
)

// voice is the look of plain or of stressed words.
type voice struct {
	font     func() typeset.Font
	color    color.RGBA
	tracking float64 // added to each letter's advance, in ems
	capitals bool
}

type theme struct {
	name            string
	ground          color.RGBA
	plain, stressed voice
	highlight       color.RGBA // a marker's stroke behind stressed words, if it is not zero

	stacks      bool    // in a short text, stressed words get lines of their own, in larger type
	scale       float64 // of stressed words otherwise
	centred     bool
	leading     float64 // in ems
	wordSpacing float64 // added to each space, in ems

	// ornament returns what lies between the ground and the text. It keeps to the margins, or is faint.
	ornament func(s size) []shape
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func themes() []theme {
	return []theme{{
		name:     "midnight",
		ground:   rgb(0x0e1530),
		plain:    voice{font: typeset.Sans, color: rgb(0xeef1fa)},
		stressed: voice{font: typeset.SansBlack, color: rgb(0xffc53d), tracking: 0.005},
		stacks:   true, scale: 1, leading: 0.08,
		ornament: func(s size) []shape {
			r := (s.width + s.height) / 2
			return []shape{
				{rgb(0x121b3c), circle(s.width, s.height, 0.78*r)},
				{rgb(0x17224a), circle(s.width, s.height, 0.53*r)},
				{rgb(0x1d2a5a), circle(s.width, s.height, 0.28*r)},
			}
		},
	}, {
		name:     "paper",
		ground:   rgb(0xf6efe0),
		plain:    voice{font: typeset.Serif, color: rgb(0x2a231d), tracking: -0.008},
		stressed: voice{font: typeset.SerifItalic, color: rgb(0xc0391f)},
		scale:    1.1, centred: true, leading: 0.06, wordSpacing: 0.02,
		ornament: func(s size) []shape {
			return []shape{{rgb(0x2a231d), append(frame(s, 40, 4), frame(s, 51, 1)...)}}
		},
	}, {
		name:      "marker",
		ground:    rgb(0xfbfaf6),
		plain:     voice{font: typeset.Sans, color: rgb(0x17181c)},
		stressed:  voice{font: typeset.SansBlack, color: rgb(0x17181c)},
		highlight: rgb(0xffe04a),
		scale:     1, leading: 0.1, wordSpacing: 0.02,
		ornament: func(size) []shape { return nil },
	}, {
		name:     "poster",
		ground:   rgb(0xe8432b),
		plain:    voice{font: typeset.SansBlack, color: rgb(0x240805), tracking: 0.028, capitals: true},
		stressed: voice{font: typeset.SansBlack, color: rgb(0xfff6e8), tracking: 0.026, capitals: true},
		stacks:   true, scale: 1, leading: -0.04, wordSpacing: 0.02,
		ornament: func(s size) []shape {
			return []shape{{rgb(0x240805), rectangle(0, s.height-28, s.width, 28)}}
		},
	}, {
		name:     "forest",
		ground:   rgb(0x10352b),
		plain:    voice{font: typeset.Serif, color: rgb(0xf1ebd9)},
		stressed: voice{font: typeset.SerifItalic, color: rgb(0xe9bf62)},
		stacks:   true, scale: 1.1, centred: true, leading: 0.1, wordSpacing: 0.02,
		ornament: func(s size) []shape {
			var rules path
			for _, y := range []float64{0.45 * s.top, s.height - 0.45*s.top} {
				x := s.width / 2
				rules.add(polygon(-11, 0, 0, -11, 11, 0, 0, 11), 1, 1, x, y)
				rules.add(append(rectangle(-130, -1, 104, 2), rectangle(26, -1, 104, 2)...), 1, 1, x, y)
			}
			return []shape{{rgb(0xe9bf62), rules}}
		},
	}}
}

func (t theme) voice(stressed bool) voice {
	if stressed {
		return t.stressed
	}
	return t.plain
}

// paint returns the shapes of a card, with the block in its middle. The last two are the plain and stressed words.
func (t theme) paint(s size, k block) []shape {
	var strokes, plain, stressed path
	y := (s.height - k.height()) / 2
	for _, l := range k.lines {
		y += (k.leading/2 + l.ascent) * k.em
		rightToLeft := k.lines[0].boxes[0].rightToLeft
		x := s.side
		if t.centred {
			x = (s.width - l.width*k.em) / 2
		} else if rightToLeft {
			x = s.width - s.side - l.width*k.em
		}
		strokeStart := x
		boxes := visualOrder(l.boxes, rightToLeft)
		for i, b := range boxes {
			em := k.em * k.scale(b)
			if !b.stressed {
				plain.add(b.outlines, em, em, x, y)
				strokeStart = x + (b.width+b.space)*em
			} else {
				stressed.add(b.outlines, em, em, x, y)
				if t.highlight.A > 0 && (i+1 == len(boxes) || !boxes[i+1].stressed) {
					strokes.add(stroke((x-strokeStart)/em+b.width), em, em, strokeStart, y)
				}
			}
			x += (b.width + b.space) * em
		}
		y += (l.descent + k.leading/2) * k.em
	}
	shapes := append([]shape{{t.ground, rectangle(0, 0, s.width, s.height)}}, t.ornament(s)...)
	return append(shapes, shape{t.highlight, strokes}, shape{t.plain.color, plain}, shape{t.stressed.color, stressed})
}

// stroke is the mark of a chisel tip drawn over a width of text, rising a little. It is in ems from the baseline.
func stroke(width float64) path {
	return polygon(-0.07, -0.8, width+0.14, -0.85, width+0.08, 0.17, -0.13, 0.22)
}
