package format

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

var saved = []struct {
	name, file, charset, want string
	encoding                  Encoding
}{
	{"empty", "", "", "", Encoding{UTF8, false}},
	{"utf-8", "café \ufffd\r\n", "", "café \ufffd\r\n", Encoding{UTF8, false}},
	{"bom", "\xef\xbb\xbfcafé", "", "café", Encoding{UTF8, true}},
	{"bom against a name", "\xef\xbb\xbfcafé", Windows1252, "café", Encoding{UTF8, true}},
	{"1252", "caf\xe9 \x93hi\x94", Windows1252, "café “hi”", Encoding{Windows1252, false}},
	{"1250", "\xa3\xf3d\x9f", "windows-1250", "Łódź", Encoding{"windows-1250", false}},
	{"shift_jis", "\x83\xbf-alumina", "shift_jis", "α-alumina", Encoding{"shift_jis", false}},
	{"16le bom", "\xff\xfeh\x00\xe9\x00\x3c\xd8\x89\xdf\xfd\xff", "", "hé🎉\ufffd", Encoding{UTF16LE, true}},
	{"16be", "\x00h\x00i", UTF16BE, "hi", Encoding{UTF16BE, false}},
	{"32le", "\xff\xfe\x00\x00h\x00\x00\x00", "", "h", Encoding{utf32LE, true}},
	{"character across buffers", strings.Repeat("实", 1<<16), "", strings.Repeat("实", 1<<16), Encoding{UTF8, false}},
}

func TestDecodeAndEncode(t *testing.T) {
	for _, c := range saved {
		got, e, err := Decode([]byte(c.file), c.charset)
		if string(got) != c.want || e != c.encoding || err != nil {
			t.Errorf("%s: got %.40q, %v, %v", c.name, got, e, err)
		}
		if back := e.Encode(got); string(back) != c.file {
			t.Errorf("%s: encoded as %.40q", c.name, back)
		}
		r, _, err := NewDecoder(strings.NewReader(c.file), c.charset)
		if err != nil {
			t.Fatal(err)
		}
		if err := iotest.TestReader(r, []byte(c.want)); err != nil {
			t.Errorf("%s: as a stream: %.100v", c.name, err)
		}
	}
}

func TestBytesThatAreNoTextAreRefusedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ name, file, charset, want string }{
		{"1252", "a\nb\r\nc\rcaf\xe9\n", "", "f:4: the text is not UTF-8; name its encoding with --encoding"},
		{"late", strings.Repeat("a\r\n", 1<<16) + "\xe9 ", "", "f:65537: the text is not UTF-8"},
		{"stray byte", "实验室 \xff", "", "f:1: the text is not UTF-8"},
		{"cut inside a character", "a\n\xe5\xae", "", "f:2: the text is not UTF-8"},
		{"16le without a bom", "h\x00i\x00", "", "f:1: the text is not UTF-8"},
		{"16be as 1252", "\x00h\x00i", Windows1252, "f:1: the text is not windows-1252"},
		{"wrong name", "a\ncaf\xe9 \xff", "shift_jis", "f:2: the text is not shift_jis"},
		{"after a bom", "\xef\xbb\xbfcaf\xe9.", "", "f:1: the file begins as UTF-8, but is damaged"},
		{"half of 16le", "\xff\xfeh\x00\n\x00i", "", "f:2: the file begins as UTF-16LE, but is damaged or cut off"},
	} {
		_, _, whole := Decode([]byte(c.file), c.charset)
		r, _, streamed := NewDecoder(iotest.OneByteReader(strings.NewReader(c.file)), c.charset)
		if streamed == nil {
			_, streamed = io.ReadAll(r)
		}
		for _, err := range []error{whole, streamed} {
			if _, ok := errors.AsType[*EncodingError](err); !ok || !strings.HasPrefix(At("f", 0, err).Error(), c.want) {
				t.Errorf("%s: got %v", c.name, At("f", 0, err))
			}
		}
	}
}

func TestDecoderDoesNotWaitForTheNextLine(t *testing.T) {
	in, out := io.Pipe()
	defer out.Close()
	go func() { _, _ = io.WriteString(out, "a\n") }()
	r, _, err := NewDecoder(in, "")
	if err != nil {
		t.Fatal(err)
	}
	buf := make([]byte, 100)
	if n, _ := r.Read(buf); string(buf[:n]) != "a\n" {
		t.Errorf("got %q", buf[:n])
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range saved[:10] {
		f.Add([]byte(c.file))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		got, e, err := Decode(file, "")
		if !utf8.Valid(got) {
			t.Errorf("%q gives %q", file, got)
		}
		if back := e.Encode(got); err == nil && e.Charset == UTF8 && !bytes.Equal(back, file) {
			t.Errorf("%q came back as %q", file, back)
		}
	})
}
