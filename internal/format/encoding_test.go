package format

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

var saved = []struct {
	name, file, charset, want string
	encoding                  Encoding
}{
	{"empty", "", "", "", Encoding{UTF8, false}},
	{"utf-8", "café\r\n", "", "café\r\n", Encoding{UTF8, false}},
	{"bom", "\xef\xbb\xbfcafé", "", "café", Encoding{UTF8, true}},
	{"stray byte", "实验室 \xff", "", "实验室 \xff", Encoding{UTF8, false}},
	{"stray byte beside one accent", "café \xff", "", "café \xff", Encoding{UTF8, false}},
	{"1252", "caf\xe9 \x93hi\x94 \x81", "", "café “hi” \u0081", Encoding{Windows1252, false}},
	{"1252 that is partly utf-8 by chance", "\x93CAF\xc9\x94", "", "“CAFÉ”", Encoding{Windows1252, false}},
	{"16le bom", "\xff\xfeh\x00\xe9\x00\x3c\xd8\x89\xdf", "", "hé🎉", Encoding{UTF16LE, true}},
	{"16le", "h\x00i\x00\n\x00", "", "hi\n", Encoding{UTF16LE, false}},
	{"16be", "\x00h\x00i", "", "hi", Encoding{UTF16BE, false}},
	{"lone surrogate", "\xfe\xff\xd8\x3c\x00i", "", "\xed\xa0\xbci", Encoding{UTF16BE, true}},
	{"32le", "\xff\xfe\x00\x00h\x00\x00\x00", "", "h", Encoding{utf32LE, true}},
	{"named", "caf\x8e", "macintosh", "café", Encoding{"macintosh", false}},
	{"late 1252", strings.Repeat("a\n", 1<<16) + "\xe9", "", strings.Repeat("a\n", 1<<16) + "é", Encoding{Windows1252, false}},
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

func TestCutOffUTF16IsRefused(t *testing.T) {
	if _, _, err := Decode([]byte("\xff\xfeh\x00i"), ""); err == nil {
		t.Error("half a character was dropped in silence")
	}
}

func TestDecoderDoesNotWaitForTheNextLine(t *testing.T) {
	in, out := io.Pipe()
	defer out.Close()
	go func() { _, _ = io.WriteString(out, "a\nb") }()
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
		if err != nil || strings.HasPrefix(e.Charset, "utf-32") {
			return
		}
		if back := e.Encode(got); !bytes.Equal(back, file) {
			t.Errorf("%v: %q came back as %q", e, file, back)
		}
	})
}
