package registry

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/markdown"
	"github.com/salient/salient/internal/format/paper"
)

// The formats that finding a file's format has to know by name.
const (
	plainText = "text"
	standoff  = "brat"
)

// detect returns the format of a source whose unpacked bytes begin with head. A binary format's signature counts
// most, then the extension, then the content. A .txt file may hold anything.
func detect(src Source, head []byte, opts format.ReadOptions) (*format.Format, error) {
	if f := sniff(filter(func(f *format.Format) bool { return f.Binary }), head); f != nil {
		return Reader(f.Name, opts.Marks)
	}
	if f, err := Reader(standoff, opts.Marks); src.standoff && opts.Marks == format.Spans && err == nil {
		return f, nil
	}
	d := detection{head: format.DecodeHead(head, opts.Charset), ext: extension(src.Name), opts: opts}
	if len(head) > headSize {
		d.head = abridge(d.head)
	}
	named := byExtension(filter(func(f *format.Format) bool { return f.Read != nil }), d.ext)
	if d.ext == textExtension {
		named = nil
	}
	if f := mostGeneral(named); f != nil && f.Binary {
		return d.byBinaryName(f)
	}
	if kind := binaryKind(head, d.head); kind != "" {
		return nil, fmt.Errorf("this is %s; the formats read for %s are: %s",
			kind, opts.Marks, Names(Readers(opts.Marks)))
	}
	if len(named) > 0 {
		return d.byName(named)
	}
	if f := d.sniff(filter(nil)); f != nil {
		return d.usable(f)
	}
	if f, err := Reader(standoff, opts.Marks); src.standoff && err == nil {
		return f, nil
	}
	if d.ext == "" && markdown.Resembles(d.head) {
		return Reader(markdown.Format.Name, opts.Marks)
	}
	if err := d.refuseUnread(); err != nil {
		return nil, err
	}
	return Reader(plainText, opts.Marks)
}

// detection is what tells the format of a file of text.
type detection struct {
	head []byte // as UTF-8
	ext  string
	opts format.ReadOptions
}

const fromTextHint = "--from text reads the file as it stands"

// byBinaryName returns the format that the extension names, whose reader knows best what is wrong with a file that
// lacks its signature. But XML is of many kinds.
func (d detection) byBinaryName(named *format.Format) (*format.Format, error) {
	mayBeJATS := bytes.Contains(d.head, []byte("<article"))
	if strings.HasSuffix(named.MediaType, "xml") && !mayBeJATS {
		if f := d.sniff(filter(nil)); f != nil {
			return d.usable(f)
		}
		if err := d.refuseUnread(); err != nil {
			return nil, err
		}
	}
	return Reader(named.Name, d.opts.Marks)
}

// byName chooses among the formats that share the extension. Databases give their exports whatever name a reference
// manager will open, so there the content decides.
func (d detection) byName(named []*format.Format) (*format.Format, error) {
	f := d.sniff(named)
	switch general := mostGeneral(named); {
	case f != nil:
	case general.RoundTrip: // a document may well quote a reference
	case general.HoldsPapers():
		f = d.sniff(filter(nil))
	default:
		f = d.sniff(filter((*format.Format).HoldsPapers))
	}
	readers := byExtension(Readers(d.opts.Marks), d.ext)
	return d.usable(cmp.Or(f, mostGeneral(readers), mostGeneral(named)))
}

// sniff returns the first of the formats that knows the head, and prefers one that can be read for the marks. A field
// that the user names, and that no paper has, asks for the general format that a list of papers is written in.
func (d detection) sniff(formats []*format.Format) *format.Format {
	var usable, others []*format.Format
	for _, f := range formats {
		switch {
		case f.Binary:
		case f.Reads.Has(d.opts.Marks) && (!f.HoldsPapers() || paper.HasParts(d.opts.TextField)):
			usable = append(usable, f)
		default:
			others = append(others, f)
		}
	}
	return sniff(append(usable, others...), d.head)
}

func (d detection) usable(f *format.Format) (*format.Format, error) {
	if _, err := Reader(f.Name, d.opts.Marks); err != nil {
		return nil, fmt.Errorf("%w; %s", err, fromTextHint)
	}
	return f, nil
}

func (d detection) refuseUnread() error {
	if kind, found := unread(d.head, d.ext); found {
		return fmt.Errorf("this seems to be %s; %s (%s)", kind.name, kind.advice, fromTextHint)
	}
	return nil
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
		{"PK\x03\x04", "a zip archive or an office document (unpack it, or save it as pptx, docx, xlsx or text)"},
		{"\xd0\xcf\x11\xe0", "a legacy or encrypted office document " +
			"(save it as pptx, docx or xlsx, without a password)"},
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
