package text

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Unit is what an offset counts.
type Unit int

// The units. An invalid byte counts as one in each.
const (
	Bytes      Unit = iota // of UTF-8, as Go and Rust index strings
	CodePoints             // as Python and brat do
	UTF16                  // code units, as JavaScript, Java and C# do
)

var unitNames = [...]string{Bytes: "bytes", CodePoints: "codepoints", UTF16: "utf16"}

// String returns the name that [ParseUnit] takes.
func (u Unit) String() string { return unitNames[u] }

// ParseUnit returns the unit named "bytes", "codepoints" or "utf16". The empty name means code points, the unit of
// Salient's JSON.
func ParseUnit(name string) (Unit, error) {
	if name == "" {
		return CodePoints, nil
	}
	for u, known := range unitNames {
		if strings.EqualFold(strings.ReplaceAll(name, "-", ""), known) {
			return Unit(u), nil
		}
	}
	return 0, fmt.Errorf("no unit of offsets is named %q; use codepoints, bytes or utf16", name)
}

// Offsets converts the offsets of one text between bytes and another unit, in any order, each in logarithmic time.
// It is safe for concurrent use.
type Offsets struct {
	text  string
	unit  Unit
	marks []position // about one every markEvery bytes; none if the unit makes no difference
}

type position struct{ bytes, units int }

const markEvery = 64

// NewOffsets prepares to convert the offsets of s.
func NewOffsets(s string, u Unit) *Offsets {
	o := &Offsets{text: s, unit: u}
	if u == Bytes || utf8.RuneCountInString(s) == len(s) {
		return o
	}
	o.marks = make([]position, 0, len(s)/markEvery+1)
	for p := (position{}); p.bytes < len(s); p = o.step(p) {
		if p.bytes >= len(o.marks)*markEvery {
			o.marks = append(o.marks, p)
		}
	}
	return o
}

// FromBytes converts a byte offset, which must lie in 0..len(s).
func (o *Offsets) FromBytes(offset int) int {
	if o.marks == nil {
		return offset
	}
	return o.seek(func(p position) bool { return p.bytes >= offset }).units
}

// ToBytes converts an offset to bytes. It reports false if the offset is outside the text or inside a code point.
func (o *Offsets) ToBytes(offset int) (int, bool) {
	if offset < 0 || offset > len(o.text) {
		return 0, false
	}
	if o.marks == nil {
		return offset, !insideRune(o.text, offset)
	}
	p := o.seek(func(p position) bool { return p.units >= offset })
	return p.bytes, p.units == offset
}

// seek returns the first position that has reached some point, or the end of the text.
func (o *Offsets) seek(reached func(position) bool) position {
	p := o.marks[max(0, sort.Search(len(o.marks), func(i int) bool { return reached(o.marks[i]) })-1)]
	for !reached(p) && p.bytes < len(o.text) {
		p = o.step(p)
	}
	return p
}

func (o *Offsets) step(p position) position {
	r, size := utf8.DecodeRuneInString(o.text[p.bytes:])
	if o.unit == UTF16 {
		return position{p.bytes + size, p.units + utf16.RuneLen(r)}
	}
	return position{p.bytes + size, p.units + 1}
}

func insideRune(s string, offset int) bool {
	for i := max(0, offset-utf8.UTFMax+1); i < offset; i++ {
		if _, size := utf8.DecodeRuneInString(s[i:]); i+size > offset {
			return true
		}
	}
	return false
}
