package card

import (
	"bytes"
	_ "embed" // the fonts
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

var (
	//go:embed fonts/InterDisplay-SemiBold.otf
	sansFile []byte
	//go:embed fonts/InterDisplay-Black.otf
	sansBlackFile []byte
	//go:embed fonts/Vollkorn-Medium.ttf
	serifFile []byte
	//go:embed fonts/Vollkorn-BoldItalic.ttf
	serifItalicFile []byte

	sans, sansBlack    = embedded(sansFile), embedded(sansBlackFile)
	serif, serifItalic = embedded(serifFile), embedded(serifItalicFile)
)

func embedded(file []byte) func() *font.Font {
	return sync.OnceValue(func() *font.Font {
		face, err := font.ParseTTF(bytes.NewReader(file))
		if err != nil {
			panic("card: an embedded font is damaged: " + err.Error())
		}
		return face.Font
	})
}

var errFont = errors.New("the font cannot be read; give a TrueType or OpenType file (.ttf, .otf or .ttc)")

// faces is fonts in order of preference.
type faces []*font.Face

func (f faces) ResolveFace(r rune) *font.Face {
	for _, face := range f {
		if _, has := face.NominalGlyph(r); has {
			return face
		}
	}
	return f[0]
}

// setter turns text into outlines, with the font's kerning and ligatures.
type setter struct {
	theme           theme
	plain, stressed faces
	own             *font.Face // the user's, if any
	segmenter       shaping.Segmenter
	shaper          shaping.HarfbuzzShaper

	missing, borrowed []rune // of the text at hand: what no font has, and what only the user's lacks
}

func newSetter(t theme, file []byte) (_ *setter, err error) {
	s := &setter{theme: t}
	// The sans has the most signs, so it backs the others.
	s.plain = faces{font.NewFace(t.plain.font()), font.NewFace(sans())}
	s.stressed = faces{font.NewFace(t.stressed.font()), s.plain[1]}
	if file == nil {
		return s, nil
	}
	s.own = s.plain[0] // so that a panic while parsing counts as the file's fault
	defer s.blameFont(&err)
	all, err := font.ParseTTC(bytes.NewReader(file))
	if err != nil || len(all) == 0 {
		return nil, errFont
	}
	s.own = all[0]
	s.plain, s.stressed = slices.Insert(s.plain, 0, s.own), slices.Insert(s.stressed, 0, s.own)
	s.theme.plain.tracking, s.theme.stressed.tracking = 0, 0 // they suit the theme's fonts, and would part joined letters
	return s, nil
}

// blameFont is deferred where a damaged font of the user's could make the font library panic.
func (s *setter) blameFont(err *error) {
	if s.own != nil && recover() != nil {
		*err = errFont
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
		parts = append(parts, "the font lacks "+listRunes(s.missing)+", left out of the picture; give a font that has all characters with --font")
	}
	if len(s.borrowed) > 0 {
		parts = append(parts, "the font lacks "+listRunes(s.borrowed)+", set in the theme's font instead")
	}
	return strings.Join(parts, "; ")
}

func listRunes(runes []rune) string {
	const most = 5
	slices.Sort(runes)
	runes = slices.Compact(runes)
	list := strings.Join(names(runes[:min(len(runes), most)], func(r rune) string { return fmt.Sprintf("%#U", r) }), ", ")
	if len(runes) > most {
		list += fmt.Sprintf(" and %d more", len(runes)-most)
	}
	return list
}
