package registry

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/markdown"
)

// The formats that finding a file's format has to know by name.
const (
	plainText = "text"
	standoff  = "brat"
)

// detect returns the format of a source whose unpacked bytes begin with head. A binary format's signature counts
// most, then the extension, then the content. A .txt file may hold anything.
func detect(src Source, head []byte, opts format.ReadOptions) (*format.Format, error) {
	if f := sniff(where(func(f *format.Format) bool { return f.Binary }), head); f != nil {
		return Reader(f.Name, opts.Marks)
	}
	if f, err := Reader(standoff, opts.Marks); src.standoff && opts.Marks == format.Spans && err == nil {
		return f, nil
	}
	decoded := format.DecodeHead(head, opts.Charset)
	ext := extension(src.Name)
	readers := slices.DeleteFunc(Readers(opts.Marks), func(f *format.Format) bool { return f.Binary })
	named := claiming(where(func(f *format.Format) bool { return f.Read != nil }), ext)
	if ext == textExtension {
		named = nil
	}
	if f := mostGeneral(named); f != nil && f.Binary {
		return Reader(f.Name, opts.Marks) // its own reader knows best what is wrong with it
	}
	if kind := binaryKind(head, decoded); kind != "" {
		return nil, fmt.Errorf("this is %s; the formats read for %s are: %s", kind, opts.Marks, Names(Readers(opts.Marks)))
	}
	if len(named) > 0 {
		usable := claiming(readers, ext)
		if f := sniff(usable, decoded); f != nil {
			return f, nil
		}
		if len(usable) == 0 {
			_, err := Reader(mostGeneral(named).Name, opts.Marks)
			return nil, fmt.Errorf("%w; --from text reads the file as it stands", err)
		}
		return mostGeneral(usable), nil
	}
	if f := sniff(readers, decoded); f != nil {
		return f, nil
	}
	if f, err := Reader(standoff, opts.Marks); src.standoff && err == nil {
		return f, nil
	}
	if ext == "" && markdown.Resembles(decoded) {
		return Reader(markdown.Format.Name, opts.Marks)
	}
	return Reader(plainText, opts.Marks)
}

func sniff(formats []*format.Format, head []byte) *format.Format {
	for _, f := range formats {
		if f.Read != nil && f.Sniff != nil && f.Sniff(head) {
			return f
		}
	}
	return nil
}

// binaryKind says what a file is if it cannot be text, and otherwise nothing.
func binaryKind(head, decoded []byte) string {
	for _, kind := range [...]struct{ magic, name string }{
		{"PK\x03\x04", "a zip archive or an office document (unpack it, or save it as text or xlsx)"},
		{"\xd0\xcf\x11\xe0", "an old or password-protected office document (save it as text, CSV or xlsx)"},
		{"\x28\xb5\x2f\xfd", "packed with zstd (unpack it into a pipe)"},
		{"\xfd7zXZ\x00", "packed with xz (unpack it into a pipe)"},
		{"BZh91AY&SY", "packed with bzip2 (unpack it into a pipe)"},
		{"\x89PNG", "a picture"},
		{"\xff\xd8\xff", "a picture"},
	} {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return kind.name
		}
	}
	if len(head) > 9 && string(head[4:10]) == "\x00\x00\x00\x00{\"" { // safetensors: a length, and then JSON
		return "a model, and holds no texts"
	}
	controls := 0
	for _, b := range decoded {
		if b < '\t' || b > '\r' && b < ' ' && b != '\x1b' {
			controls++
		}
	}
	if controls > 8 && controls > len(decoded)/20 {
		return "a binary file, or text in an encoding that --encoding must name, such as utf-16le"
	}
	return ""
}
