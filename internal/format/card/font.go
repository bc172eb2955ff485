package card

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"

	"github.com/salient/salient/internal/format/typeset"
)

// setter turns text into outlines, with the font's kerning and ligatures.
type setter struct {
	theme           theme
	plain, stressed typeset.Faces
	own             *font.Face // the user's, if any
	segmenter       shaping.Segmenter
	shaper          shaping.HarfbuzzShaper

	missing, borrowed []rune // of the text at hand: what no font has, and what only the user's lacks
}

func newSetter(t theme, file []byte) (_ *setter, err error) {
	s := &setter{theme: t}
	// The sans has the most signs, so it backs the others.
	s.plain = typeset.Faces{font.NewFace(t.plain.font().Font), font.NewFace(typeset.Sans().Font)}
	s.stressed = typeset.Faces{font.NewFace(t.stressed.font().Font), s.plain[1]}
	if file == nil {
		return s, nil
	}
	own, err := typeset.ParseFont(file)
	if err != nil {
		return nil, err
	}
	s.own = font.NewFace(own.Font)
	s.plain, s.stressed = slices.Insert(s.plain, 0, s.own), slices.Insert(s.stressed, 0, s.own)
	s.theme.plain.tracking, s.theme.stressed.tracking = 0, 0 // they suit the theme's fonts, and would part joined letters
	return s, nil
}

// blameFont is deferred where a damaged font of the user's could make the font library panic.
func (s *setter) blameFont(err *error) {
	if s.own != nil && recover() != nil {
		*err = typeset.ErrFont
	}
}

// set returns the outlines of a word, for an em of 1 and starting at the origin, and how far it advances.
func (s *setter) set(word string, stressed bool) (outlines path, advance float64, rightToLeft bool) {
	const em = 1000
	fonts, tracking := s.plain, s.theme.plain.tracking
	if stressed {
		fonts, tracking = s.stressed, s.theme.stressed.tracking
	}
	runes := []rune(word)
	input := shaping.Input{Text: runes, RunEnd: len(runes), Size: fixed.I(em), Direction: di.DirectionLTR}
	// The serif's own figures are old-style, in which "40%" looks like "4o%".
	input.FontFeatures = []shaping.FontFeature{{Tag: ot.MustNewTag("lnum"), Value: 1}}
	if rightToLeft = strings.ContainsFunc(word, isRightToLeft); rightToLeft {
		input.Direction = di.DirectionRTL
	}
	runs := s.segmenter.Split(input, fonts)
	if rightToLeft {
		slices.Reverse(runs)
	}
	inEms := func(v fixed.Int26_6) float64 { return float64(v) / 64 / em }
	for _, run := range runs {
		scale := 1 / float64(run.Face.Upem())
		for _, g := range s.shaper.ShapeNoExtents(run).Glyphs {
			r := runes[g.TextIndex()]
			glyph, drawable := run.Face.GlyphDataOutline(g.GlyphID)
			if g.GlyphID == 0 || !drawable && g.GlyphID != font.EmptyGlyph {
				s.missing = append(s.missing, r)
				continue
			}
			if s.own != nil && run.Face != s.own {
				s.borrowed = append(s.borrowed, r)
			}
			outlines.add(glyph.Segments, scale, -scale, advance+inEms(g.XOffset), -inEms(g.YOffset))
			if g.Advance != 0 {
				advance += inEms(g.Advance) + tracking
			}
		}
	}
	return outlines, advance, rightToLeft
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// warning names the characters of the last text that the font lacks.
func (s *setter) warning() string {
	var parts []string
	if len(s.missing) > 0 {
		parts = append(parts, "the font lacks "+typeset.ListRunes(s.missing)+", left out of the picture; give a font that has all characters with --font")
	}
	if len(s.borrowed) > 0 {
		parts = append(parts, "the font lacks "+typeset.ListRunes(s.borrowed)+", set in the theme's font instead")
	}
	return strings.Join(parts, "; ")
}
