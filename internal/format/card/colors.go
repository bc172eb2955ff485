package card

import (
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format/caption"
)

func parseColor(s string) (color.RGBA, error) {
	digits, err := caption.ParseColor(s)
	value, _ := strconv.ParseUint(digits, 16, 32) // six digits, unless there is an error
	return rgb(uint32(value)), err
}

// setBackground takes a colour, "transparent" or a picture.
func (d *designer) setBackground() error {
	s := d.settings["background"]
	if s.value == "" {
		return nil
	}
	d.ornament = nil // it is drawn in shades of the theme's own background
	if strings.EqualFold(s.value, "transparent") {
		d.background = color.RGBA{}
		return nil
	}
	background, notColor := parseColor(s.value)
	if notColor == nil {
		d.background = background
		return nil
	}
	p, err := d.photo(s)
	switch {
	case errors.Is(err, fs.ErrNotExist) && filepath.Ext(s.value) == "":
		return s.fault(fmt.Errorf("%w, or transparent, or a picture's file", notColor))
	case err != nil:
		return err
	}
	if err := d.assets.Reserve(d.size.area() * pixelCost); err != nil {
		return err
	}
	d.backdrop = p.cover(d.size.pixels, d.background)
	return nil
}

func (d *designer) photo(s setting) (photo, error) {
	data, err := d.file(s)
	if err != nil {
		return photo{}, s.fault(err)
	}
	p, err := decodePhoto(data, d.assets)
	return p, s.fault(err)
}

func (d *designer) setColors() error {
	d.suitBackground()
	for _, c := range []struct {
		field  string
		target *color.RGBA
	}{{"color", &d.plain.color}, {"stress_color", &d.stressed.color}, {"marker_color", &d.highlight}} {
		s := d.settings[c.field]
		if s.value == "" {
			continue
		}
		var err error
		if *c.target, err = parseColor(s.value); err != nil {
			return s.fault(err)
		}
	}
	if d.highlight.A > 0 && d.settings["stress_color"].value == "" {
		d.stressed.color = readableOn(d.highlight, d.stressed.color, ink, white)
	}
	if _, possible := scrimColor(d.textColors()); d.backdrop != nil && !possible {
		s := d.settings["stress_color"]
		if contrast(d.plain.color, black) < leastContrast || s.value == "" {
			s = d.settings["color"]
		}
		return s.fault(fmt.Errorf("no shade of a picture gives both %s and %s a contrast of %g; "+
			"choose a lighter colour",
			hex(d.plain.color), hex(d.stressed.color), leastContrast))
	}
	return nil
}

// suitBackground replaces those of the theme's own colours that would not show on the user's background.
func (d *designer) suitBackground() {
	if d.settings["background"].value == "" || d.background.A == 0 {
		return
	}
	behind := d.background
	if d.backdrop != nil {
		behind = rgb(0x404040) // as dark as a picture is usually made
		if own, err := parseColor(d.settings["color"].value); err == nil && d.settings["color"].value != "" {
			behind, _ = scrimColor([]color.RGBA{own})
		}
	}
	d.plain.color = readableOn(behind, d.plain.color, white, ink)
	if d.highlight.A == 0 {
		d.stressed.color = readableOn(behind, d.stressed.color, amber, crimson, d.plain.color)
	}
	if d.plain.color == white && contrast(d.stressed.color, white) < 1.2 { // the poster's cream
		d.stressed.color = readableOn(behind, amber, white)
	}
}

// textColors returns the colours of the words that stand directly on the background.
func (t theme) textColors() []color.RGBA {
	if t.highlight.A > 0 {
		return []color.RGBA{t.plain.color}
	}
	return []color.RGBA{t.plain.color, t.stressed.color}
}
