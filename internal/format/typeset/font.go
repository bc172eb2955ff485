// Package typeset holds what cards and short-form captions share: the built-in fonts, the sizes of a frame, and the
// spelling of a text with curly quotes or in capitals.
package typeset

import (
	"bytes"
	_ "embed" // the fonts
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-text/typesetting/font"

	"github.com/salient/salient/internal/format"
)

// Font is a font with the file that it came from.
type Font struct {
	*font.Font
	File []byte
}

var (
	//go:embed fonts/InterDisplay-SemiBold.otf
	sansFile []byte
	//go:embed fonts/InterDisplay-Black.otf
	sansBlackFile []byte
	//go:embed fonts/Vollkorn-Medium.ttf
	serifFile []byte
	//go:embed fonts/Vollkorn-BoldItalic.ttf
	serifItalicFile []byte
)

// The built-in fonts, which are parsed when first used.
var (
	Sans        = embedded(sansFile)
	SansBlack   = embedded(sansBlackFile)
	Serif       = embedded(serifFile)
	SerifItalic = embedded(serifItalicFile)
)

func embedded(file []byte) func() Font {
	return sync.OnceValue(func() Font {
		f, err := ParseFont(file)
		if err != nil {
			panic("typeset: a built-in font is damaged")
		}
		return f
	})
}

// ErrFont says that a user's font is of no use.
var ErrFont = errors.New("the font cannot be read; give a TrueType or OpenType file (.ttf, .otf or .ttc)")

// ParseFont returns a file's font, or the first of a collection.
func ParseFont(file []byte) (Font, error) {
	var faces []*font.Face
	err := format.CatchPanic(func() (err error) {
		faces, err = font.ParseTTC(bytes.NewReader(file))
		return err
	})
	if err != nil || len(faces) == 0 {
		return Font{}, ErrFont
	}
	return Font{Font: faces[0].Font, File: file}, nil
}

// Faces is fonts in order of preference. A face caches its glyphs, so it serves one goroutine.
type Faces []*font.Face

// ResolveFace returns the first face that has the character, or else the first of all.
func (f Faces) ResolveFace(r rune) *font.Face {
	for _, face := range f {
		if _, has := face.NominalGlyph(r); has {
			return face
		}
	}
	return f[0]
}

// ListRunes names the first few of some characters, for a warning.
func ListRunes(runes []rune) string {
	const most = 5
	runes = slices.Compact(slices.Sorted(slices.Values(runes)))
	var names []string
	for _, r := range runes[:min(len(runes), most)] {
		names = append(names, fmt.Sprintf("%#U", r))
	}
	list := strings.Join(names, ", ")
	if len(runes) > most {
		list += fmt.Sprintf(" and %d more", len(runes)-most)
	}
	return list
}
