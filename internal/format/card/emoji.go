package card

import (
	"bytes"
	"image"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format/typeset"
)

// wordPiece is a stretch of a word that takes its glyphs from one list of fonts.
type wordPiece struct {
	length int // in runes
	faces  typeset.Faces
}

// divideAtEmoji gives each emoji to the emoji font whole, since one such as 👩🏽‍🔬 or 1️⃣ holds characters that the
// text's font has too.
func (s *typesetter) divideAtEmoji(word string, faces typeset.Faces) []wordPiece {
	var pieces []wordPiece
	graphemes := uniseg.NewGraphemes(word)
	for graphemes.Next() {
		piece := wordPiece{length: len(graphemes.Runes()), faces: faces}
		if s.emoji != nil && s.isEmoji(graphemes, faces) {
			piece.faces = typeset.Faces{s.emoji}
		}
		if last := len(pieces) - 1; last >= 0 && pieces[last].faces[0] == piece.faces[0] {
			pieces[last].length += piece.length
		} else {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func (s *typesetter) isEmoji(grapheme *uniseg.Graphemes, faces typeset.Faces) bool {
	const asEmoji = "\ufe0f\u20e3" // the variation selector, and the keycap
	first := grapheme.Runes()[0]
	_, inEmojiFont := s.emoji.NominalGlyph(first)
	_, inTextFont := faces.ResolveFace(first).NominalGlyph(first)
	isWide := grapheme.Width() > 1 // as are those that show as emoji by default
	return inEmojiFont && (!inTextFont || isWide || strings.ContainsAny(grapheme.Str(), asEmoji))
}

// colorGlyph returns a glyph that has colours of its own, in ems from its origin.
func colorGlyph(face *font.Face, id font.GID) (shape, bool) {
	if layers, ok := face.GlyphDataColor(id); ok {
		return layeredGlyph(face, layers.Paint)
	}
	bitmap, ok := face.GlyphDataBitmap(id)
	if !ok {
		return shape{}, false
	}
	const largestSide = 1024 // fonts hold pictures of up to 256
	config, _, err := image.DecodeConfig(bytes.NewReader(bitmap.Data))
	if err != nil || max(config.Width, config.Height) > largestSide {
		return shape{}, false
	}
	p, err := decodePhoto(bitmap.Data, nil)
	extents, measured := face.GlyphExtents(id)
	if err != nil || !measured {
		return shape{}, false
	}
	x, y := float64(extents.XBearing), -float64(extents.YBearing)
	at := bounds{x, y, x + float64(extents.Width), y - float64(extents.Height)}
	glyph := shape{sprite: spriteOf(p.Image), at: at}.moved(1/float64(face.Upem()), 0, 0)
	return glyph, glyph.at.isGlyphSized()
}

// hasArtwork reports whether a glyph is more than its outline, so that an empty outline is no space.
func hasArtwork(face *font.Face, id font.GID) bool {
	data := face.GlyphData(id)
	_, isOutline := data.(font.GlyphOutline)
	return data != nil && !isOutline
}

// isGlyphSized guards against a damaged font, whose glyph could be a picture of any size. The bounds are in ems.
func (b bounds) isGlyphSized() bool {
	const farthest = 4
	return b.left < b.right && b.top < b.bottom && max(-b.left, -b.top, b.right, b.bottom) <= farthest
}

// sprite draws a picture at a size in pixels.
type sprite func(size image.Point) image.Image

func spriteOf(img image.Image) sprite {
	return func(size image.Point) image.Image {
		if size == img.Bounds().Size() {
			return img
		}
		return resize(img, img.Bounds(), size)
	}
}
