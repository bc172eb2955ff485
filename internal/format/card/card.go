// Package card sets a text as a poster on which the stressed words stand out, and writes it as SVG or PNG.
//
// Both come from one list of filled outlines, so they look alike, and the SVG needs no font where it is shown.
package card

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// SVG is a card as outlines.
var SVG = format.Format{
	Name:       "svg",
	Summary:    "a poster, as outlines",
	Extensions: []string{".svg"},
	MediaType:  "image/svg+xml",
	Writes:     format.Words,
	Style:      text.Poster,
	NewWriter: func(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
		return newWriter(w, opts, writeSVG)
	},
	Flags:      []string{"theme", "size", "font"},
	OnePerFile: true,
}

// PNG is a card as pixels.
var PNG = format.Format{
	Name:       "png",
	Summary:    "a poster, as pixels",
	Extensions: []string{".png"},
	MediaType:  "image/png",
	Binary:     true,
	Writes:     format.Words,
	Style:      text.Poster,
	NewWriter: func(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
		return newWriter(w, opts, writePNG)
	},
	Flags:      []string{"theme", "size", "font"},
	OnePerFile: true,
}

// maxLength is the most characters on a card. Well before that, the type is too small for a poster.
const maxLength = 2000

type size struct {
	name          string
	width, height float64 // in pixels
	// The margins. A story's are deep, because apps put their controls over its top and bottom.
	side, top float64
}

var sizes = []size{
	{"square", 1080, 1080, 116, 150},
	{"story", 1080, 1920, 108, 340},
	{"wide", 1920, 1080, 190, 160},
}

// Sizes returns the names that WriteOptions.Size takes, the default first.
func Sizes() []string { return names(sizes, func(s size) string { return s.name }) }

// Themes returns the names that WriteOptions.Theme takes, the default first.
func Themes() []string { return names(themes(), func(t theme) string { return t.name }) }

func names[T any](all []T, name func(T) string) []string {
	out := make([]string, len(all))
	for i, item := range all {
		out[i] = name(item)
	}
	return out
}

func choose[T any](kind, name string, all []T, names []string) (T, error) {
	i := slices.Index(names, strings.ToLower(cmp.Or(name, names[0])))
	if i < 0 {
		return all[0], fmt.Errorf("there is no %s %q; use one of %s", kind, name, strings.Join(names, ", "))
	}
	return all[i], nil
}

// picture is a finished card.
type picture struct {
	size   size
	text   string
	shapes []shape // from the back to the front
}

type writer struct {
	w      io.Writer
	encode func(io.Writer, picture) error
	theme  theme
	size   size
	setter *setter
	warn   func(string)
}

func newWriter(w io.Writer, opts format.WriteOptions, encode func(io.Writer, picture) error) (_ format.Writer, err error) {
	c := &writer{w: w, encode: encode, warn: opts.Warn}
	if c.theme, err = choose("theme", opts.Theme, themes(), Themes()); err != nil {
		return nil, err
	}
	if c.size, err = choose("size", opts.Size, sizes, Sizes()); err != nil {
		return nil, err
	}
	if c.setter, err = newSetter(c.theme, opts.Font); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *writer) Write(rec format.Record) error {
	if rec.Err != nil {
		return nil
	}
	if n := utf8.RuneCountInString(rec.Text); n > maxLength {
		return format.At(rec.File, rec.Line, fmt.Errorf("the text has %d characters, and the limit for a card is %d; split it into shorter texts", n, maxLength))
	}
	if strings.TrimSpace(rec.Text) == "" {
		c.warn(fmt.Sprintf("card %s: the text is empty, so the card is blank", rec.ID))
	}
	boxes, err := c.setter.boxes(rec.Text, splice.MarksOf(rec))
	if err != nil {
		return err
	}
	if warning := c.setter.warning(); warning != "" {
		c.warn(fmt.Sprintf("card %s: %s", rec.ID, warning))
	}
	return c.encode(c.w, picture{c.size, rec.Text, c.theme.paint(c.size, fit(boxes, c.theme, c.size))})
}

func (c *writer) Close() error { return nil }
