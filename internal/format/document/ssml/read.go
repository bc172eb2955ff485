package ssml

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/template"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// source is the Record.Source of an SSML file.
type source struct {
	*splice.Map
	encoding format.Encoding
	dialect  dialect // that the file seems to be in
	hasVoice bool
	roots    []root
	places   []place // in order
}

// root is the two tags of a speak element.
type root struct{ start, end text.Span }

// place is what holds from an offset of the file up to the next place.
type place struct {
	offset int
	scope
}

// scope is what the open elements say about text.
type scope struct {
	style   splice.Style
	unread  bool
	voice   string
	inBlock bool // a paragraph, a sentence or prosody
}

func (s source) scopeAt(offset int) scope {
	return s.places[sort.Search(len(s.places), func(i int) bool { return s.places[i].offset > offset })-1].scope
}

// newDecoder reads a file that is UTF-8 by now, whatever it declares.
func newDecoder(file string) *xml.Decoder {
	dec := xml.NewDecoder(strings.NewReader(file))
	dec.Entity = xml.HTMLEntity
	dec.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return dec
}

var errNoRoot = errors.New("this is not SSML, all of whose text stands inside <speak> and </speak>; " +
	"add those tags, or name the file's format with --from")

func parse(file string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	r := reader{prose: splice.NewBuilder(file), source: source{encoding: in.Encoding, dialect: standard}}
	template.CoverAll(r.prose)
	dec := newDecoder(file)
	for {
		start := int(dec.InputOffset())
		token, err := dec.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return format.Record{}, in.Errorf(syntax.Line,
				"this is not valid SSML: %s; close every tag, and write & as &amp; and < as &lt;", syntax.Msg)
		}
		if err == nil {
			err = r.read(token, text.Span{Start: start, End: int(dec.InputOffset())})
		}
		if err != nil {
			line, _ := dec.InputPos()
			return format.Record{}, format.At(in.Name, line, err)
		}
	}
	var rec format.Record
	rec, r.Map = r.prose.Record(in, opts.Marks)
	rec.Source = r.source
	return rec, nil
}

type reader struct {
	source
	prose *splice.Builder
	open  []scope
}

func (r *reader) read(token xml.Token, at text.Span) error {
	switch t := token.(type) {
	case xml.StartElement:
		if len(r.open) == 0 && t.Name.Local != "speak" {
			return errNoRoot
		}
		if len(r.open) == format.MaxDepth {
			return format.ErrTooDeep
		}
		r.start(t, at)
	case xml.EndElement:
		r.separate(t.Name.Local)
		r.open = r.open[:len(r.open)-1]
		if len(r.open) == 0 {
			r.roots[len(r.roots)-1].end = at
		}
	case xml.CharData:
		if len(r.open) > 0 {
			r.characters(at)
		} else if strings.TrimSpace(string(t)) != "" && !r.prose.IsHidden(splice.Trim(r.prose.Original(), at).Start) {
			return errNoRoot
		}
	}
	return nil
}

func (r *reader) start(e xml.StartElement, at text.Span) {
	var c scope
	if len(r.open) > 0 {
		c = r.open[len(r.open)-1]
	} else {
		r.roots = append(r.roots, root{start: at})
	}
	tag := at.In(r.prose.Original())
	c.style.Locked = c.style.Locked || isAtomic(e.Name.Local)
	switch e.Name.Local {
	case "desc", "metadata":
		c.unread = true
	case "emphasis":
		level := attribute(e, "level")
		c.style.Stressed = level != "none" && level != "reduced"
		c.style.Locked = c.style.Locked || !c.style.Stressed
	case "p", "s", "prosody":
		c.inBlock = true
		c.style.Stressed = c.style.Stressed || tag == prosody.open
	case "voice":
		c.voice = attribute(e, "name")
		r.hasVoice = true
	}
	switch {
	case strings.HasPrefix(tag, "<amazon:"):
		r.dialect = polly
	case strings.Contains(tag, "mstts"), e.Name.Local == "voice" && strings.HasSuffix(c.voice, "Neural"):
		r.dialect = azure
	}
	r.separate(e.Name.Local)
	r.open = append(r.open, c)
}

// isAtomic knows the elements whose text is theirs alone, so that it is neither marked nor cut.
func isAtomic(name string) bool {
	return slices.Contains([]string{"say-as", "sub", "phoneme", "w", "token", "audio", "math"}, name)
}

// separate keeps the text before a tag from running into the text after it.
func (r *reader) separate(name string) {
	switch name {
	case "speak", "voice", "p", "s":
		r.prose.Break()
	case "break", "audio":
		r.prose.Space()
	}
}

func (r *reader) characters(at text.Span) {
	c := r.open[len(r.open)-1]
	if c.unread {
		return
	}
	if n := len(r.places); n == 0 || r.places[n-1].scope != c {
		r.places = append(r.places, place{at.Start, c})
	}
	const opener, closer = "<![CDATA[", "]]>"
	if strings.HasPrefix(at.In(r.prose.Original()), opener) {
		c.style.Locked = true // a tag of ours would be text there
		r.prose.Copy(text.Span{Start: at.Start + len(opener), End: at.End - len(closer)}, c.style)
		return
	}
	r.prose.Decode(at, c.style, func(s string) (string, int) { return splice.Entity(s, true) })
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
