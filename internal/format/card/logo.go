package card

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
)

type logo struct {
	image  image.Image
	height float64 // in units
	atTop  bool
	align  alignment
}

var logoPositions = []string{"top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right"}

func (d *designer) setLogo() error {
	const usualHeight, leastHeight, mostHeight = 72, 16, 240
	l := logo{height: usualHeight, align: d.align}
	if s := d.settings["logo_position"]; s.value != "" {
		i := slices.Index(logoPositions, strings.TrimSuffix(strings.ToLower(s.value), "-center"))
		if i < 0 {
			return fmt.Errorf("%s is %q; give one of %s", s.name, s.value, strings.Join(logoPositions, ", "))
		}
		l.atTop = i < 3
		l.align = []alignment{left, centre, right}[i%3]
	}
	if s := d.settings["logo_height"]; s.value != "" {
		l.height, _ = strconv.ParseFloat(s.value, 64)
		if l.height < leastHeight || l.height > mostHeight {
			return fmt.Errorf("%s is %s; give %d to %d pixels", s.name, s.value, leastHeight, mostHeight)
		}
	}
	if s := d.settings["logo"]; s.value != "" {
		p, err := d.photo(s)
		if err != nil {
			return err
		}
		l.image = p.within(int(2*shortSide*d.size.scale()), int(2*l.height*d.size.scale()))
		d.logo = &l
	}
	return nil
}

func (l *logo) place(s size) shape {
	pixels := l.image.Bounds().Size()
	aspect := float64(pixels.X) / float64(pixels.Y)
	width := min(l.height*min(aspect, logoWidest), s.width-2*s.side)
	height := width / aspect
	x := l.align.start(width, s, false)
	y := s.top - logoReach
	if !l.atTop {
		y = s.height - y - height
	}
	return shape{sprite: spriteOf(l.image), at: bounds{x, y, x + width, y + height}}
}
