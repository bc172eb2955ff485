package format

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Character sets, under the names that ParseCharset returns.
const (
	UTF8        = "utf-8"
	UTF16LE     = "utf-16le"
	UTF16BE     = "utf-16be"
	Windows1252 = "windows-1252"

	utf32LE = "utf-32le"
	utf32BE = "utf-32be"
)

// Encoding is how a text file was saved. A writer that splices marks into the original saves it the same way.
type Encoding struct {
	Charset string // empty means UTF8
	BOM     bool
}

// boms is in the order of trial: UTF-32LE's mark begins with UTF-16LE's.
var boms = [...]struct{ charset, mark string }{
	{UTF8, "\xef\xbb\xbf"},
	{utf32LE, "\xff\xfe\x00\x00"},
	{utf32BE, "\x00\x00\xfe\xff"},
	{UTF16LE, "\xff\xfe"},
	{UTF16BE, "\xfe\xff"},
}

// EncodingError says that a file has bytes that are no text in the encoding that it was read in.
type EncodingError struct {
	Encoding Encoding
	Line     int // from 1; At makes it the error's place
}

func (e *EncodingError) Error() string {
	switch {
	case e.Encoding.BOM:
		return fmt.Sprintf("the file begins as %s, but is damaged or cut off here; save or fetch it again",
			strings.ToUpper(e.Encoding.Charset))
	case e.Encoding.Charset == UTF8:
		return "the text is not UTF-8; " +
			"name its encoding with --encoding, such as windows-1251, shift_jis or utf-16le. " +
			`A CSV from Excel usually needs --encoding windows-1252, or saving as "CSV UTF-8"`
	}
	return fmt.Sprintf("the text is not %s; name its encoding with --encoding", e.Encoding.Charset)
}

// ParseCharset returns the usual name of a character set, given any name that browsers know it by.
// The empty name stays empty.
func ParseCharset(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	enc, err := htmlindex.Get(strings.TrimSuffix(strings.ToLower(name), "-sig"))
	if err != nil || enc == encoding.Replacement {
		return "", fmt.Errorf("unknown encoding %q; "+
			"use a name such as utf-8, utf-16le, windows-1252, macintosh or shift_jis", name)
	}
	return htmlindex.Name(enc)
}

// Decode turns a whole file into UTF-8 without a BOM. A BOM decides its encoding, or else the charset, which comes
// from ParseCharset, or else it must be UTF-8. With an *EncodingError comes the text before the fault.
func Decode(data []byte, charset string) ([]byte, Encoding, error) {
	e, bom := encodingOf(data, charset)
	decoded, _, err := transform.Bytes(e.strictDecoder(), data[bom:])
	return decoded, e, err
}

// NewDecoder is Decode for a stream. It never waits for more than the line at hand.
func NewDecoder(r io.Reader, charset string) (io.Reader, Encoding, error) {
	buffered := bufio.NewReaderSize(r, 1<<16)
	head, err := buffered.Peek(1)
	if err == nil && (head[0] == 0 || head[0] >= 0xef) {
		head, err = buffered.Peek(4) // a BOM may arrive in pieces
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, Encoding{}, err
	}
	e, bom := encodingOf(head, charset)
	_, _ = buffered.Discard(bom) // cannot fail: these bytes are buffered
	return transform.NewReader(buffered, e.strictDecoder()), e, nil
}

// DecodeHead decodes a file's first bytes for telling its format, with U+FFFD for those that are no text.
func DecodeHead(head []byte, charset string) []byte {
	e, bom := encodingOf(head, charset)
	decoded, _ := e.codec().NewDecoder().Bytes(head[bom:]) // cannot fail, as it substitutes
	return decoded
}

// Decode is the function Decode, but without a charset it honours the one that the file declares.
func (f *Format) Decode(data []byte, charset string) ([]byte, Encoding, error) {
	if charset == "" && f.DeclaredCharset != nil {
		var err error
		if charset, err = Declared(f.DeclaredCharset(data), data); err != nil {
			return nil, Encoding{}, err
		}
	}
	return Decode(data, charset)
}

// Declared returns the charset for a file that begins with head and declares a name. Editors save a file as UTF-8
// and leave its declaration alone, so the name does not count against characters that are well-formed UTF-8.
func Declared(name string, head []byte) (string, error) {
	beyondASCII := func(r rune) bool { return r >= utf8.RuneSelf }
	whole := bytes.TrimRightFunc(head, beyondASCII) // head may end inside a character
	if utf8.Valid(whole) && bytes.ContainsFunc(whole, beyondASCII) {
		return "", nil
	}
	charset, err := ParseCharset(name)
	if err != nil {
		return "", fmt.Errorf("the file declares an %w, with --encoding", err)
	}
	if charset == UTF16LE || charset == UTF16BE { // it cannot be, since its declaration was read as ASCII
		return "", nil
	}
	return charset, nil
}

// XMLCharset returns the encoding that a file's XML declaration names, if it is not UTF-8.
func XMLCharset(head []byte) (name string) {
	head = bytes.TrimSpace(head)
	if !bytes.HasPrefix(head, []byte("<?xml")) {
		return ""
	}
	dec := xml.NewDecoder(bytes.NewReader(head))
	dec.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		name = label
		return r, nil
	}
	_, _ = dec.RawToken() // a declaration that is malformed names nothing
	return name
}

// Encode saves UTF-8 text in this encoding, with its BOM if it has one. A character that the encoding lacks
// becomes a substitute.
func (e Encoding) Encode(text []byte) []byte {
	e.Charset = cmp.Or(e.Charset, UTF8)
	var out []byte
	for _, bom := range boms {
		if e.BOM && bom.charset == e.Charset {
			out = []byte(bom.mark)
		}
	}
	if e.Charset == UTF8 {
		return append(out, text...)
	}
	encoder := encoding.ReplaceUnsupported(e.codec().NewEncoder())
	out, _, _ = transform.Append(encoder, out, text) // cannot fail, as it substitutes
	return out
}

// encodingOf returns the encoding of a file that begins with head, and the length of its BOM.
func encodingOf(head []byte, charset string) (e Encoding, bom int) {
	for _, b := range boms {
		if bytes.HasPrefix(head, []byte(b.mark)) {
			return Encoding{Charset: b.charset, BOM: true}, len(b.mark)
		}
	}
	return Encoding{Charset: cmp.Or(charset, UTF8)}, 0
}

func (e Encoding) codec() encoding.Encoding {
	switch e.Charset {
	case utf32LE:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case utf32BE:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	}
	enc, err := htmlindex.Get(e.Charset)
	if err != nil {
		panic("format: charset " + e.Charset + " did not come from ParseCharset")
	}
	return enc
}

func (e Encoding) strictDecoder() transform.Transformer {
	if e.Charset == UTF8 {
		return &strict{decoder: encoding.UTF8Validator, encoding: e}
	}
	return &strict{decoder: e.codec().NewDecoder(), encoding: e}
}

// strict stops with an *EncodingError where a decoder of x/text would go on with U+FFFD.
type strict struct {
	transform.NopResetter
	decoder  transform.Transformer
	encoding Encoding
	written  int
	lineEnds int
	afterCR  bool
}

func (s *strict) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = s.decoder.Transform(dst, src, atEOF)
	bad := errors.Is(err, encoding.ErrInvalidUTF8)
	if at := s.fault(dst[:nDst], src, atEOF && err == nil); at >= 0 {
		nDst = at
		bad = true
	}
	s.written += nDst
	for _, b := range dst[:nDst] {
		if b == '\r' || b == '\n' && !s.afterCR {
			s.lineEnds++
		}
		s.afterCR = b == '\r'
	}
	if bad {
		err = &EncodingError{Encoding: s.encoding, Line: s.lineEnds + 1}
	}
	return nDst, nSrc, err
}

// fault returns the offset of the first character that the file cannot have held, or -1.
func (s *strict) fault(decoded, src []byte, last bool) int {
	const substitute = "\ufffd"
	nul := bytes.IndexByte(decoded, 0)
	switch {
	case nul >= 0 && s.written+nul < 2:
		return 0 // UTF-16 without a BOM would pass for any other encoding, with a NUL beside each letter
	case s.encoding.Charset == UTF8:
		return -1
	case !strings.HasPrefix(s.encoding.Charset, "utf-"):
		return bytes.Index(decoded, []byte(substitute))
	case last && len(src)%2 == 1: // Unicode text may hold U+FFFD itself, but not half a character
		return len(decoded) - len(substitute)
	}
	return -1
}
