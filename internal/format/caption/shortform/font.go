package shortform

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/shaping"
	"github.com/rivo/uniseg"
	"golang.org/x/image/math/fixed"

	"github.com/salient/salient/internal/format/typeset"
)

// Font is a font as a renderer of subtitles knows it.
type Font struct {
	typeset.Font
	Family       string
	Bold, Italic bool
	Height       float64 // in ems, of what the renderer takes for the font's size
}

func readFont(file []byte) (Font, error) {
	parsed, err := typeset.ParseFont(file)
	if err != nil {
		return Font{}, err
	}
	loaders, err := ot.NewLoaders(bytes.NewReader(file))
	if err != nil {
		return Font{}, typeset.ErrFont
	}
	table := func(tag string) []byte {
		data, _ := loaders[0].RawTable(ot.MustNewTag(tag)) // one that is missing is empty
		return data
	}
	aspect := parsed.Describe().Aspect
	f := Font{Font: parsed, Bold: aspect.Weight >= font.WeightSemibold, Italic: aspect.Style == font.StyleItalic}

	// Renderers follow Windows, both in the name of a family and in the height of its type.
	const familyName, winAscent, winDescent = 1, 74, 76
	names, _, _ := tables.ParseName(table("name"))
	f.Family = names.Name(familyName)
	if os2 := table("OS/2"); len(os2) >= winDescent+2 {
		units := int(binary.BigEndian.Uint16(os2[winAscent:])) + int(binary.BigEndian.Uint16(os2[winDescent:]))
		f.Height = float64(units) / float64(parsed.Upem())
	}
	isBadName := f.Family == "" || strings.Contains(f.Family, ",") || strings.ContainsFunc(f.Family, unicode.IsControl)
	if f.Height == 0 || isBadName {
		return Font{}, errors.New("the font lacks a name or a height that captions can use; give another with --font")
	}
	return f, nil
}

// measurer measures text with the font's kerning and ligatures.
type measurer struct {
	faces     typeset.Faces
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
	widths    map[string]float64
	missing   []rune
}

func newMeasurer(f Font) *measurer {
	return &measurer{faces: typeset.Faces{font.NewFace(f.Font.Font)}, widths: map[string]float64{}}
}

// width is in ems.
func (r *measurer) width(s string) float64 {
	const em = 1000
	// A character that the font lacks comes from an unknown one, so its width is a guess on the safe side.
	const unknownColumn = 0.7
	width, known := r.widths[s]
	if known {
		return width
	}
	runes := []rune(s)
	input := shaping.Input{Text: runes, RunEnd: len(runes), Size: fixed.I(em), Direction: di.DirectionLTR}
	for _, run := range r.segmenter.Split(input, r.faces) {
		for _, g := range r.shaper.ShapeNoExtents(run).Glyphs {
			if g.GlyphID != 0 {
				width += float64(g.Advance) / 64 / em
				continue
			}
			lacking := runes[g.TextIndex()]
			r.missing = append(r.missing, lacking)
			width += unknownColumn * float64(uniseg.StringWidth(string(lacking)))
		}
	}
	r.widths[s] = width
	return width
}
