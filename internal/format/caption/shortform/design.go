package shortform

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/typeset"
)

// Design is how the captions look, and where they stand. Lengths are in pixels.
type Design struct {
	Frame           image.Point
	Font            Font
	Em              float64 // of plain words
	StressScale     float64
	Outline, Shadow float64
	WordSpacing     float64 // added to each space, which the outline would else fill
	Colors
	Karaoke bool

	Anchor     Anchor
	Margin     int // from the anchor's edge of the frame
	SideMargin int

	capitals bool
}

// Colors are "rrggbb".
type Colors struct{ Text, Stress, Spoken, Border string }

// Anchor is the part of the frame that captions keep to, however many lines they have.
type Anchor int

// The anchors.
const (
	Bottom Anchor = iota
	Middle
	Top
)

// preset is a design for a frame whose shorter side is presetSide.
type preset struct {
	name            string
	font            func() typeset.Font
	capitals        bool
	em, stressScale float64
	outline, shadow float64
	colors          Colors
}

const presetSide = 1080

var presets = []preset{{
	name: "bold", font: typeset.SansBlack, capitals: true, em: 88, stressScale: 1.2, outline: 9, shadow: 4,
	colors: Colors{Text: "ffffff", Stress: "ffe01b", Spoken: "3dff6e", Border: "000000"},
}, {
	name: "clean", font: typeset.Sans, em: 88, stressScale: 1.2, outline: 6, shadow: 2,
	colors: Colors{Text: "ffffff", Stress: "5ad8ff", Spoken: "ffe01b", Border: "101418"},
}, {
	name: "sticker", font: typeset.SansBlack, em: 96, stressScale: 1.2, outline: 15, shadow: 5,
	colors: Colors{Text: "17181c", Stress: "e6195e", Spoken: "1463ff", Border: "ffffff"},
}, {
	name: "serif", font: typeset.SerifItalic, em: 100, stressScale: 1.2, outline: 6, shadow: 3,
	colors: Colors{Text: "fff8ea", Stress: "ffc247", Spoken: "8fe3c0", Border: "1d140c"},
}}

// Presets returns the presets' names, the default first.
func Presets() []string {
	var names []string
	for _, p := range presets {
		names = append(names, p.name)
	}
	return names
}

// Positions returns the positions that have names, the default first.
func Positions() []string { return []string{"bottom", "middle", "top"} }

// Flags names the options that ask for short-form captions.
func Flags() []string {
	return []string{"preset", "karaoke", "position", "size", "font", "text-color", "karaoke-color", "outline-color"}
}

// IsAskedFor reports whether any of the Flags is set.
func IsAskedFor(opts format.WriteOptions) bool {
	return slices.ContainsFunc(opts.Flags(), func(flag string) bool { return slices.Contains(Flags(), flag) })
}

// NewDesign returns a preset as the other options change it.
func NewDesign(opts format.WriteOptions) (Design, error) {
	i := slices.Index(Presets(), strings.ToLower(cmp.Or(opts.Preset, presets[0].name)))
	if i < 0 {
		return Design{}, fmt.Errorf("there is no preset %q; use one of %s", opts.Preset, strings.Join(Presets(), ", "))
	}
	frame, err := typeset.ParseSize(cmp.Or(opts.Size, "story"))
	if err != nil {
		return Design{}, err
	}
	p := presets[i]
	scale := float64(min(frame.X, frame.Y)) / presetSide
	d := Design{
		Frame:       frame,
		Em:          p.em * scale,
		StressScale: p.stressScale,
		Outline:     p.outline * scale,
		Shadow:      p.shadow * scale,
		WordSpacing: 1.3 * p.outline * scale,
		Karaoke:     opts.Karaoke || opts.KaraokeColor != "",
		capitals:    p.capitals,
	}
	file := opts.Font
	if file == nil {
		file = p.font().File
	}
	if d.Font, err = readFont(file); err != nil {
		return Design{}, err
	}
	if d.Colors, err = p.colors.with(opts); err != nil {
		return Design{}, err
	}
	if err := d.place(opts.Position); err != nil {
		return Design{}, err
	}
	return d, nil
}

// with returns the colours as the options change them.
func (c Colors) with(opts format.WriteOptions) (Colors, error) {
	own := c
	for _, option := range []struct {
		name, value string
		target      *string
	}{
		{"color", opts.Color, &own.Stress},
		{"text-color", opts.TextColor, &own.Text},
		{"karaoke-color", opts.KaraokeColor, &own.Spoken},
		{"outline-color", opts.OutlineColor, &own.Border},
	} {
		rgb, err := caption.ParseColor(option.value)
		if err != nil {
			return Colors{}, fmt.Errorf("--%s: %w", option.name, err)
		}
		*option.target = cmp.Or(rgb, *option.target)
	}
	// The preset's other colours give way where they would pass for the user's.
	if opts.KaraokeColor == "" && areAlike(own.Spoken, own.Stress) {
		own.Spoken = c.Stress
	}
	if opts.Color == "" && (areAlike(own.Stress, own.Text) || areAlike(own.Stress, own.Spoken)) {
		own.Stress = "ff6a3d"
	}
	if opts.OutlineColor == "" && areAlike(own.Border, own.Text) {
		own.Border = c.Text
	}
	return own, nil
}

// areAlike reports whether two colours are hard to tell apart at a glance.
func areAlike(a, b string) bool {
	const leastDifference = 0x60 // in any of red, green and blue
	for i := 0; i < len(a); i += 2 {
		x, _ := strconv.ParseUint(a[i:i+2], 16, 8) // both come from ParseColor
		y, _ := strconv.ParseUint(b[i:i+2], 16, 8)
		if max(x, y)-min(x, y) >= leastDifference {
			return false
		}
	}
	return true
}

// safeArea is the share of a frame that is kept clear at each edge.
type safeArea struct{ side, top, bottom float64 }

var (
	// Apps lay their buttons along the right of a vertical video, and its description over the bottom.
	verticalArea = safeArea{side: 0.13, top: 0.15, bottom: 0.3}
	usualArea    = safeArea{side: 0.08, top: 0.08, bottom: 0.1}
)

// place sets the anchor and the margins.
func (d *Design) place(position string) error {
	area := usualArea
	if 2*d.Frame.Y >= 3*d.Frame.X {
		area = verticalArea
	}
	height := float64(d.Frame.Y)
	edge := d.Outline + d.Shadow
	d.SideMargin = int(area.side*float64(d.Frame.X) + edge + 1)
	switch strings.ToLower(position) {
	case "", "bottom":
		d.Anchor, d.Margin = Bottom, int(area.bottom*height+edge)
	case "middle", "center", "centre":
		d.Anchor = Middle
	case "top":
		d.Anchor, d.Margin = Top, int(area.top*height+edge)
	default:
		digits, isPercent := strings.CutSuffix(position, "%")
		percent, err := strconv.ParseUint(digits, 10, 8)
		if !isPercent || err != nil || percent > 100 {
			return fmt.Errorf("there is no position %q; use one of %s, or a share of the way down such as 60%%",
				position, strings.Join(Positions(), ", "))
		}
		line := d.Em * d.Font.Height
		margin := height*(1-float64(percent)/100) - line/2
		highest := height - 2*line*d.StressScale - edge
		d.Anchor, d.Margin = Bottom, int(max(edge, min(margin, highest)))
	}
	return nil
}

func (d Design) lineWidth() float64 { return float64(d.Frame.X - 2*d.SideMargin) }
