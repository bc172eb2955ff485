// Package card sets a text as a poster on which the stressed words stand out, and writes it as SVG, PNG or JPEG.
//
// All come from one list of filled outlines and pictures, so they look alike, and the SVG needs no font where it is
// shown.
package card

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// The formats of a card.
var (
	SVG  = newFormat("svg", "a poster, as outlines", "image/svg+xml", writeSVG, ".svg")
	PNG  = newFormat("png", "a poster, as pixels", "image/png", writePNG, ".png")
	JPEG = newFormat("jpeg", "a poster, as a photograph", "image/jpeg", writeJPEG, ".jpg", ".jpeg")
)

type encoder func(io.Writer, picture) error

func newFormat(name, summary, mediaType string, encode encoder, extensions ...string) format.Format {
	return format.Format{
		Name:       name,
		Summary:    summary,
		Extensions: extensions,
		MediaType:  mediaType,
		Binary:     name != "svg",
		Writes:     format.Words,
		Prepare:    setAsideAttributions,
		NewWriter: func(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
			d, err := format.Prepared(opts.Assets, "card", func() (design, error) { return newDesign(opts) })
			if err != nil {
				return nil, err
			}
			if d.background.A == 0 && name == "jpeg" {
				return nil, errors.New("JPEG cannot be transparent; write PNG or SVG, or give the card a background")
			}
			return &writer{w: w, encode: encode, design: d, typesetter: newTypesetter(d.theme), warn: opts.Warn}, nil
		},
		Flags:      []string{"theme", "size", "font", "emoji-font", "background", "color", "text-color"},
		Style:      text.Poster,
		OnePerFile: true,
	}
}

// maxLength is the most characters on a card. Well before that, the type is too small for a poster.
const maxLength = 2000

// picture is a finished card, measured in pixels.
type picture struct {
	size   size
	text   string
	shapes []shape // from the back to the front
}

type writer struct {
	w          io.Writer
	encode     encoder
	design     design
	typesetter *typesetter
	warn       func(string)
}

func (c *writer) Write(rec format.Record) error {
	if rec.Err != nil {
		return nil
	}
	quote, credit := attribution(rec)
	if n := utf8.RuneCountInString(quote + credit); n > maxLength {
		err := fmt.Errorf("the text has %d characters, and the limit for a card is %d; split it into shorter texts",
			n, maxLength)
		return format.At(rec.File, rec.Line, err)
	}
	if strings.TrimSpace(quote) == "" {
		c.warn(fmt.Sprintf("card %s: the text is empty, so the card is blank", rec.ID))
	}
	shapes, err := c.compose(quote, within(splice.MarksOf(rec), len(quote)), credit)
	if err != nil {
		return err
	}
	warning, err := c.typesetter.takeMissing()
	if err != nil {
		return format.At(rec.File, rec.Line, err)
	}
	if warning != "" {
		c.warn(fmt.Sprintf("card %s: %s", rec.ID, warning))
	}
	title := rec.Text
	if quote == rec.Text && credit != "" {
		title += "\n" + credit
	}
	return c.encode(c.w, picture{c.design.size, title, shapes})
}

func (c *writer) compose(quote string, marks []text.Span, credit string) ([]shape, error) {
	words, err := c.typesetter.boxes(quote, marks)
	if err != nil {
		return nil, err
	}
	names, err := c.typesetter.boxes(credit, nil)
	if err != nil {
		return nil, err
	}
	return c.design.paint(c.design.layOut(words, names)), nil
}

// within cuts the marks off at an offset.
func within(marks []text.Span, end int) []text.Span {
	for i := range marks {
		marks[i].End = min(marks[i].End, end)
	}
	return slices.DeleteFunc(marks, func(m text.Span) bool { return m.Start >= m.End })
}

func (c *writer) Close() error { return nil }
