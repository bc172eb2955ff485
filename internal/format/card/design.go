package card

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/typeset"
)

// design is all that the cards of one run share: a built-in theme as the user has changed it, at a size.
type design struct {
	theme
	size     size
	backdrop *image.RGBA // a picture that fills the card, if there is one
	logo     *logo
}

// designer applies a user's settings to a design.
type designer struct {
	design
	settings settings
	assets   *format.Assets
}

func newDesign(opts format.WriteOptions) (design, error) {
	d := designer{assets: opts.Assets}
	var err error
	if d.size, err = parseSize(opts.Size); err != nil {
		return design{}, err
	}
	const usualArea = 1920 * 1080 // whoever limits the cards that are drawn at once allows for this
	if err := d.assets.Reserve(max(0, d.size.area()-usualArea) * pixelCost); err != nil {
		return design{}, err
	}
	if err := d.readTheme(opts.Theme); err != nil {
		return design{}, err
	}
	for field, option := range map[string]setting{
		"background":   {value: opts.Background, name: "--background"},
		"color":        {value: opts.TextColor, name: "--text-color"},
		"stress_color": {value: opts.Color, name: "--color"},
		"emoji_font":   {value: opts.EmojiFont, name: "--emoji-font"},
	} {
		if option.value != "" {
			d.settings[field] = option
		}
	}
	steps := []func() error{d.setFonts, d.setLayout, d.setBackground, d.setColors, d.setLogo}
	for _, step := range steps {
		if err := step(); err != nil {
			return design{}, err
		}
	}
	if opts.Font != nil {
		err = d.useFont(opts.Font)
	}
	return d.design, err
}

// readTheme starts from a built-in theme, or from the one that a theme file names as its base.
func (d *designer) readTheme(name string) error {
	d.settings = settings{}
	var builtIn bool
	if d.theme, builtIn = themeNamed(name); builtIn {
		return nil
	}
	var err error
	if d.settings, err = readThemeFile(name, d.assets); err != nil {
		return err
	}
	base := d.settings["base"]
	if d.theme, builtIn = themeNamed(base.value); !builtIn {
		return fmt.Errorf("%s is %q; give one of %s", base.name, base.value, strings.Join(Themes(), ", "))
	}
	if base.value == "" {
		d.ornament = nil
	}
	return nil
}

// file returns the file that a setting names.
func (d *designer) file(s setting) ([]byte, error) {
	name := s.value
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.folder, name)
	}
	return d.assets.Read(name)
}

func (d *designer) setFonts() error {
	for _, field := range []string{"font", "stress_font", "emoji_font"} {
		s := d.settings[field]
		if s.value == "" {
			continue
		}
		data, err := d.file(s)
		if err != nil {
			return s.fault(err)
		}
		f, err := typeset.ParseFont(data)
		if err != nil {
			return s.fault(err)
		}
		switch field {
		case "font":
			d.plain.own, d.stressed.own = f.Font, f.Font
		case "stress_font":
			d.stressed.own = f.Font
		case "emoji_font":
			d.emoji = f.Font
		}
	}
	return nil
}

// useFont takes the one font of --font for all words or, if it has emoji and no letters, for the emoji.
func (d *designer) useFont(file []byte) error {
	f, err := typeset.ParseFont(file)
	if err != nil {
		return err
	}
	_, hasLetters := f.NominalGlyph('e')
	_, hasEmoji := f.NominalGlyph('😀')
	if hasEmoji && !hasLetters {
		d.emoji = f.Font
	} else {
		d.plain.own, d.stressed.own = f.Font, f.Font
	}
	return nil
}

var alignments = map[string]alignment{"left": left, "center": centre, "centre": centre, "right": right}

func (d *designer) setLayout() error {
	if s := d.settings["capitals"]; s.value != "" {
		d.plain.capitals = s.value == "true"
		d.stressed.capitals = d.plain.capitals
	}
	if s := d.settings["stacked"]; s.value != "" {
		d.stacks = s.value == "true"
	}
	if s := d.settings["align"]; s.value != "" {
		var known bool
		if d.align, known = alignments[strings.ToLower(s.value)]; !known {
			return fmt.Errorf("%s is %q; give left, center or right", s.name, s.value)
		}
	}
	return nil
}
