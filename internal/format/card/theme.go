package card

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"

	"github.com/salient/salient/internal/format/typeset"
)

// textStyle is the look of plain or of stressed words.
type textStyle struct {
	font     func() typeset.Font
	own      *font.Font // the user's, which comes first
	color    color.RGBA
	tracking float64 // added to each letter's advance, in ems
	capitals bool
}

type theme struct {
	name            string
	background      color.RGBA // zero for a transparent card
	plain, stressed textStyle
	emoji           *font.Font // the user's, if any
	highlight       color.RGBA // a marker's stroke behind stressed words, if it is not zero

	stacks      bool    // in a short text, stressed words get lines of their own, in larger type
	scale       float64 // of stressed words otherwise
	align       alignment
	leading     float64 // in ems
	wordSpacing float64 // added to each space, in ems

	// ornament, if there is one, returns what lies between the background and the text.
	// It keeps to the margins, or is faint.
	ornament func(s size) []shape
}

func themes() []theme {
	return []theme{{
		name:       "midnight",
		background: rgb(0x0e1530),
		plain:      textStyle{font: typeset.Sans, color: rgb(0xeef1fa)},
		stressed:   textStyle{font: typeset.SansBlack, color: rgb(0xffc53d), tracking: 0.005},
		stacks:     true, scale: 1, leading: 0.08,
		ornament: func(s size) []shape {
			r := (s.width + s.height) / 2
			return []shape{
				{fill: rgb(0x121b3c), path: circle(s.width, s.height, 0.78*r)},
				{fill: rgb(0x17224a), path: circle(s.width, s.height, 0.53*r)},
				{fill: rgb(0x1d2a5a), path: circle(s.width, s.height, 0.28*r)},
			}
		},
	}, {
		name:       "paper",
		background: rgb(0xf6efe0),
		plain:      textStyle{font: typeset.Serif, color: rgb(0x2a231d), tracking: -0.008},
		stressed:   textStyle{font: typeset.SerifItalic, color: rgb(0xc0391f)},
		scale:      1.1, align: centre, leading: 0.06, wordSpacing: 0.02,
		ornament: func(s size) []shape {
			return []shape{{fill: rgb(0x2a231d), path: append(frame(s, 40, 4), frame(s, 51, 1)...)}}
		},
	}, {
		name:       "marker",
		background: rgb(0xfbfaf6),
		plain:      textStyle{font: typeset.Sans, color: rgb(0x17181c)},
		stressed:   textStyle{font: typeset.SansBlack, color: rgb(0x17181c)},
		highlight:  rgb(0xffe04a),
		scale:      1, leading: 0.1, wordSpacing: 0.02,
	}, {
		name:       "poster",
		background: rgb(0xe8432b),
		plain:      textStyle{font: typeset.SansBlack, color: rgb(0x240805), tracking: 0.028, capitals: true},
		stressed:   textStyle{font: typeset.SansBlack, color: rgb(0xfff6e8), tracking: 0.026, capitals: true},
		stacks:     true, scale: 1, leading: -0.04, wordSpacing: 0.02,
		ornament: func(s size) []shape {
			return []shape{{fill: rgb(0x240805), path: rectangle(0, s.height-28, s.width, 28)}}
		},
	}, {
		name:       "forest",
		background: rgb(0x10352b),
		plain:      textStyle{font: typeset.Serif, color: rgb(0xf1ebd9)},
		stressed:   textStyle{font: typeset.SerifItalic, color: rgb(0xe9bf62)},
		stacks:     true, scale: 1.1, align: centre, leading: 0.1, wordSpacing: 0.02,
		ornament: func(s size) []shape {
			var rules path
			for _, y := range []float64{0.45 * s.top, s.height - 0.45*s.top} {
				x := s.width / 2
				rules.add(polygon(-11, 0, 0, -11, 11, 0, 0, 11), 1, 1, x, y)
				rules.add(append(rectangle(-130, -1, 104, 2), rectangle(26, -1, 104, 2)...), 1, 1, x, y)
			}
			return []shape{{fill: rgb(0xe9bf62), path: rules}}
		},
	}}
}

func (t theme) textStyle(stressed bool) textStyle {
	if stressed {
		return t.stressed
	}
	return t.plain
}

func themeNamed(name string) (theme, bool) {
	all := themes()
	i := slices.Index(Themes(), strings.ToLower(cmp.Or(name, all[0].name)))
	return all[max(i, 0)], i >= 0
}

// Themes returns the names of the built-in themes, the default first.
func Themes() []string {
	var names []string
	for _, t := range themes() {
		names = append(names, t.name)
	}
	return names
}
