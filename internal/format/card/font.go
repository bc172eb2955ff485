package card

import (
	"fmt"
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

// The weights at which a user's variable font is set. Its default may be as thin as a hair.
const plainWeight, stressedWeight = 500, 800

// fontStack is the fonts of plain or of stressed words.
type fontStack struct {
	faces    typeset.Faces
	own      *font.Face // the user's, if any
	tracking float64
}

func newFontStack(v textStyle, weight float32) fontStack {
	// The sans has the most signs, so it backs the others.
	faces := typeset.Faces{font.NewFace(v.font().Font), font.NewFace(typeset.Sans().Font)}
	p := fontStack{faces: faces, tracking: v.tracking}
	if v.own != nil {
		p.own = font.NewFace(v.own)
		p.own.SetVariations([]font.Variation{{Tag: ot.MustNewTag("wght"), Value: weight}})
		p.faces = slices.Insert(p.faces, 0, p.own)
		p.tracking = 0 // it suits the theme's font, and would part joined letters
	}
	return p
}

// typesetter turns text into outlines, with the font's kerning and ligatures.
type typesetter struct {
	theme           theme
	plain, stressed fontStack
	emoji           *font.Face // the user's, if any
	segmenter       shaping.Segmenter
	shaper          shaping.HarfbuzzShaper

	missing, borrowed []rune // of the card at hand: what no font has, and what only the user's lacks
}

func newTypesetter(t theme) *typesetter {
	s := &typesetter{
		theme:    t,
		plain:    newFontStack(t.plain, plainWeight),
		stressed: newFontStack(t.stressed, stressedWeight),
	}
	if t.emoji != nil {
		s.emoji = font.NewFace(t.emoji)
	}
	return s
}

// recoverFontPanic is deferred where a damaged font of the user's could make the font library panic.
func (s *typesetter) recoverFontPanic(err *error) {
	hasOwn := s.plain.own != nil || s.stressed.own != nil || s.emoji != nil
	if hasOwn && recover() != nil {
		*err = typeset.ErrFont
	}
}

// shapingEm is the size at which text is shaped, large enough that rounding does not show.
const shapingEm = 1000

// set returns a word as a box that starts at the origin.
func (s *typesetter) set(word string, stressed bool) box {
	p := s.plain
	if stressed {
		p = s.stressed
	}
	b := box{stressed: stressed, rightToLeft: typeset.IsRightToLeft(word)}
	runes := []rune(word)
	input := shaping.Input{Text: runes, Size: fixed.I(shapingEm), Direction: di.DirectionLTR}
	// The serif's own figures are old-style, in which "40%" looks like "4o%".
	input.FontFeatures = []shaping.FontFeature{{Tag: ot.MustNewTag("lnum"), Value: 1}}
	if b.rightToLeft {
		input.Direction = di.DirectionRTL
	}
	var runs []shaping.Input
	for _, part := range s.divideAtEmoji(word, p.faces) {
		input.RunStart, input.RunEnd = input.RunEnd, input.RunEnd+part.length
		runs = append(runs, s.segmenter.Split(input, part.faces)...)
	}
	if b.rightToLeft {
		slices.Reverse(runs)
	}
	for _, run := range runs {
		for _, g := range s.shaper.ShapeNoExtents(run).Glyphs {
			if !b.addGlyph(run.Face, g, p.tracking) {
				s.missing = append(s.missing, runes[g.TextIndex()])
			} else if p.own != nil && run.Face != p.own && run.Face != s.emoji {
				s.borrowed = append(s.borrowed, runes[g.TextIndex()])
			}
		}
	}
	b.ink = b.outlines.bounds()
	for _, emoji := range b.emoji {
		b.ink = b.ink.union(emoji.at)
	}
	return b
}

// addGlyph appends a glyph, and reports whether it can be drawn.
func (b *box) addGlyph(face *font.Face, g shaping.Glyph, tracking float64) bool {
	if g.GlyphID == 0 {
		return false
	}
	inEms := func(v fixed.Int26_6) float64 { return float64(v) / 64 / shapingEm }
	x, y := b.width+inEms(g.XOffset), -inEms(g.YOffset)
	outline, hasOutline := face.GlyphDataOutline(g.GlyphID)
	if emoji, ok := colorGlyph(face, g.GlyphID); ok {
		b.emoji = append(b.emoji, emoji.moved(1, x, y))
	} else if len(outline.Segments) > 0 {
		scale := 1 / float64(face.Upem())
		b.outlines.add(outline.Segments, scale, -scale, x, y)
	} else if hasArtwork(face, g.GlyphID) || !hasOutline && g.Advance != 0 {
		return false
	}
	if g.Advance != 0 {
		b.width += inEms(g.Advance) + tracking
	}
	return true
}

// takeMissing names the characters that the fonts have lacked since it was last called. A card can do without an emoji
// or a sign, but without a letter or a digit it would misquote its text, so that is an error.
func (s *typesetter) takeMissing() (warning string, err error) {
	defer func() { s.missing, s.borrowed = nil, nil }()
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if letters := slices.DeleteFunc(slices.Clone(s.missing), isSign); len(letters) > 0 {
		return "", fmt.Errorf("the font lacks %s; give a font for this script, such as a Noto font, with --font",
			typeset.ListRunes(letters))
	}
	var parts []string
	if len(s.missing) > 0 {
		advice := "give a font that has all characters with --font"
		if slices.ContainsFunc(s.missing, func(r rune) bool { return unicode.Is(unicode.So, r) }) {
			advice += ", or one of emoji, such as Noto Color Emoji, with --emoji-font"
		}
		parts = append(parts, "the font lacks "+typeset.ListRunes(s.missing)+", left out of the picture; "+advice)
	}
	if len(s.borrowed) > 0 {
		parts = append(parts, "the font lacks "+typeset.ListRunes(s.borrowed)+", set in the theme's font instead")
	}
	return strings.Join(parts, "; "), nil
}
