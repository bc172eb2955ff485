package format

import (
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// The codecs of x/text replace what is undefined or ill-formed, so a file would not come back byte for byte.
// These two keep it.

// step converts the first character of src and appends it to dst. It uses no bytes if it needs more of them.
type step func(dst, src []byte, atEOF bool) (out []byte, used int)

func (step) Reset() {}

func (s step) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	var buf [utf8.UTFMax]byte
	for nSrc < len(src) {
		out, used := s(buf[:0], src[nSrc:], atEOF)
		switch {
		case used == 0 && atEOF:
			return nDst, nSrc, errors.New("the file ends in the middle of a character: it is cut off, or --encoding must name another encoding")
		case used == 0:
			return nDst, nSrc, transform.ErrShortSrc
		case len(out) > len(dst)-nDst:
			return nDst, nSrc, transform.ErrShortDst
		}
		nDst, nSrc = nDst+copy(dst[nDst:], out), nSrc+used
	}
	return nDst, nSrc, nil
}

// lossless1252 reads the five bytes that Windows-1252 leaves undefined as control characters, as browsers do.
type lossless1252 struct{}

func (lossless1252) NewDecoder() *encoding.Decoder {
	return &encoding.Decoder{Transformer: step(func(dst, src []byte, _ bool) ([]byte, int) {
		r := charmap.Windows1252.DecodeByte(src[0])
		if r == utf8.RuneError {
			r = rune(src[0])
		}
		return utf8.AppendRune(dst, r), 1
	})}
}

func (lossless1252) NewEncoder() *encoding.Encoder {
	return &encoding.Encoder{Transformer: step(func(dst, src []byte, _ bool) ([]byte, int) {
		r, size := utf8.DecodeRune(src)
		b, known := charmap.Windows1252.EncodeRune(r)
		if !known && r < 0x100 {
			b = byte(r)
		}
		return append(dst, b), size
	})}
}

// lossless16 carries a surrogate without its partner as the three bytes that UTF-8's pattern gives it.
type lossless16 struct{ bigEndian bool }

func (e lossless16) order() interface {
	binary.ByteOrder
	binary.AppendByteOrder
} {
	if e.bigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (e lossless16) NewDecoder() *encoding.Decoder {
	order := e.order()
	return &encoding.Decoder{Transformer: step(func(dst, src []byte, atEOF bool) ([]byte, int) {
		if len(src) < 2 {
			return dst, 0
		}
		r := rune(order.Uint16(src))
		if !utf16.IsSurrogate(r) {
			return utf8.AppendRune(dst, r), 2
		}
		if len(src) >= 4 {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(src[2:]))); pair != utf8.RuneError {
				return utf8.AppendRune(dst, pair), 4
			}
		} else if !atEOF {
			return dst, 0
		}
		return append(dst, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f), 2
	})}
}

func (e lossless16) NewEncoder() *encoding.Encoder {
	order := e.order()
	return &encoding.Encoder{Transformer: step(func(dst, src []byte, _ bool) ([]byte, int) {
		if len(src) >= 3 && src[0] == 0xed && src[1]&0xe0 == 0xa0 && src[2]&0xc0 == 0x80 {
			return order.AppendUint16(dst, 0xd000|uint16(src[1]&0x3f)<<6|uint16(src[2]&0x3f)), 3
		}
		r, size := utf8.DecodeRune(src)
		var units [2]uint16
		for _, unit := range utf16.AppendRune(units[:0], r) {
			dst = order.AppendUint16(dst, unit)
		}
		return dst, size
	})}
}
