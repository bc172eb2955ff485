package format

import (
	"bufio"
	"bytes"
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

// The character sets that are recognised without being named.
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
	Charset string // UTF8 (or empty), UTF16LE, UTF16BE, Windows1252, or another that the user named
	BOM     bool
}

// boms is in the order of trial: UTF-32LE's mark begins with UTF-16LE's.
var boms = [...]struct{ charset, mark string }{
	{UTF8, "\xef\xbb\xbf"}, {utf32LE, "\xff\xfe\x00\x00"}, {utf32BE, "\x00\x00\xfe\xff"}, {UTF16LE, "\xff\xfe"}, {UTF16BE, "\xfe\xff"},
}

// ParseCharset returns the usual name of a character set, given any name that browsers know it by.
// The empty name, which asks for detection, stays empty.
func ParseCharset(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	enc, err := htmlindex.Get(strings.TrimSuffix(strings.ToLower(name), "-sig"))
	if err != nil || enc == encoding.Replacement {
		return "", fmt.Errorf("unknown encoding %q; use a name such as utf-8, utf-16le, windows-1252, macintosh or shift_jis", name)
	}
	return htmlindex.Name(enc)
}

// Decode turns a whole file into UTF-8 without a BOM, such that Encode gives its bytes back. The charset comes
// from ParseCharset, and a BOM overrules it. Stray bytes in a file that is mostly UTF-8 are carried through.
func Decode(data []byte, charset string) ([]byte, Encoding, error) {
	e, bom := detect(data, charset)
	data = data[bom:]
	if e.Charset == "" {
		e.Charset = UTF8
		if valid, stray := countSequences(data); stray > 0 && stray >= valid {
			e.Charset = Windows1252
		}
	}
	if e.Charset == UTF8 {
		return data, e, nil
	}
	out, _, err := transform.Bytes(e.codec().NewDecoder(), data)
	return out, e, err
}

// NewDecoder is Decode for a stream. It never waits for more than the line at hand, so it tells UTF-8 from
// Windows-1252 line by line, and reports both as UTF-8.
func NewDecoder(r io.Reader, charset string) (io.Reader, Encoding, error) {
	br := bufio.NewReaderSize(r, 1<<16)
	head, err := br.Peek(1)
	if err == nil && (head[0] == 0 || head[0] >= 0xef) {
		_, err = br.Peek(4) // a BOM may arrive in pieces
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, Encoding{}, err
	}
	head, _ = br.Peek(br.Buffered())
	e, bom := detect(head, charset)
	_, _ = br.Discard(bom) // cannot fail: these bytes are buffered
	switch e.Charset {
	case "":
		return &lineDecoder{r: br}, Encoding{Charset: UTF8}, nil
	case UTF8:
		return br, e, nil
	}
	return transform.NewReader(br, e.codec().NewDecoder()), e, nil
}

// Encode saves UTF-8 text in this encoding, with its BOM if it has one. A character that the encoding lacks
// becomes a substitute.
func (e Encoding) Encode(text []byte) []byte {
	if e.Charset == "" {
		e.Charset = UTF8
	}
	var out []byte
	for _, bom := range boms {
		if e.BOM && bom.charset == e.Charset {
			out = []byte(bom.mark)
		}
	}
	if e.Charset == UTF8 {
		return append(out, text...)
	}
	out, _, _ = transform.Append(encoding.ReplaceUnsupported(e.codec().NewEncoder()), out, text) // cannot fail once it substitutes
	return out
}

func (e Encoding) codec() encoding.Encoding {
	switch e.Charset {
	case UTF16LE, UTF16BE:
		return lossless16{bigEndian: e.Charset == UTF16BE}
	case Windows1252:
		return lossless1252{}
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

// detect returns the encoding that a file's first bytes show, and the length of its BOM. An empty Charset means
// UTF-8 or Windows-1252.
func detect(head []byte, charset string) (e Encoding, bom int) {
	for _, b := range boms {
		if bytes.HasPrefix(head, []byte(b.mark)) {
			return Encoding{Charset: b.charset, BOM: true}, len(b.mark)
		}
	}
	if charset != "" {
		return Encoding{Charset: charset}, 0
	}
	// Latin letters, digits and spaces in UTF-16 have a zero in every other byte.
	head = head[:min(len(head), 1024)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	for side, charset := range [2]string{UTF16BE, UTF16LE} {
		if zeros[side] >= 2 && zeros[side] > len(head)/8 && zeros[side] > 4*zeros[1-side] {
			return Encoding{Charset: charset}, 0
		}
	}
	return Encoding{}, 0
}

// countSequences counts the multi-byte UTF-8 characters in b, and the bytes that are not UTF-8. Windows-1252 makes
// some such characters by chance, as in É”, but hardly those that start with Â, Ã or â, so these count twice.
func countSequences(b []byte) (valid, stray int) {
	for i := 0; i < len(b); {
		if b[i] < utf8.RuneSelf {
			i++
			continue
		}
		_, size := utf8.DecodeRune(b[i:])
		switch {
		case size == 1:
			stray++
		case b[i] == 0xc2, b[i] == 0xc3, b[i] == 0xe2:
			valid += 2
		default:
			valid++
		}
		i += size
	}
	return valid, stray
}

// lineDecoder passes UTF-8 through, and converts the lines that are Windows-1252.
type lineDecoder struct {
	r            *bufio.Reader
	out          []byte // decoded and not yet read
	held         []byte // the start of a character that a full buffer cut in two
	valid, stray int    // so far; they settle a line that has both
	err          error
}

func (d *lineDecoder) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(d.out) == 0 {
			if d.err != nil || n > 0 && !d.hasLine() {
				break
			}
			d.next()
		}
		copied := copy(p[n:], d.out)
		d.out, n = d.out[copied:], n+copied
	}
	if n == 0 {
		return 0, d.err
	}
	return n, nil
}

func (d *lineDecoder) hasLine() bool {
	buffered, _ := d.r.Peek(d.r.Buffered())
	return bytes.IndexByte(buffered, '\n') >= 0
}

func (d *lineDecoder) next() {
	line, err := d.r.ReadSlice('\n')
	if len(d.held) > 0 {
		line, d.held = append(d.held, line...), nil
	}
	if errors.Is(err, bufio.ErrBufferFull) {
		for i := len(line) - 1; i > len(line)-utf8.UTFMax; i-- {
			if utf8.RuneStart(line[i]) && !utf8.FullRune(line[i:]) {
				line, d.held = line[:i], bytes.Clone(line[i:])
				break
			}
		}
	} else {
		d.err = err
	}
	valid, stray := countSequences(line)
	d.valid, d.stray = d.valid+valid, d.stray+stray
	if stray > 0 && (valid == 0 || d.stray >= d.valid) {
		line, _ = lossless1252{}.NewDecoder().Bytes(line) // cannot fail: every byte has a character
	}
	d.out = line
}
