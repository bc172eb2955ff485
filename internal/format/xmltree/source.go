package xmltree

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

const (
	maxEntityName = 40
	maxEntities   = 10_000
)

var entityDeclaration = format.LazyRegexp(`<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')`)

func newDecoder(in format.Input, opts format.ReadOptions) (*xml.Decoder, *source, error) {
	raw := bufio.NewReaderSize(in.Reader, 1<<16)
	charset := opts.Charset
	if charset == "" {
		head, _ := raw.Peek(raw.Size()) // a failing reader fails again below
		var err error
		if charset, err = format.Declared(format.XMLCharset(head), head); err != nil {
			return nil, nil, err
		}
	}
	decoded, _, err := format.NewDecoder(raw, charset)
	if err != nil {
		return nil, nil, err
	}
	src := &source{Reader: bufio.NewReader(decoded), entities: map[string]string{}}
	src.unknown = func(reference string) {
		opts.Warn(fmt.Sprintf("%s: %s and any other unknown or external entities stay as they are written",
			in.Name, reference))
		src.unknown = func(string) {}
	}
	dec := xml.NewDecoder(src)
	dec.Entity = src.entities
	dec.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // decoded already
	return dec, src, nil
}

// source feeds the decoder a byte at a time. That lets it bound what the decoder buffers, and define each entity
// just before the decoder looks it up: the standard library has no map of the two thousand names that the
// formats' DTDs define.
type source struct {
	*bufio.Reader
	token     int    // bytes of the current tag or run of text
	used      int    // bytes of the current record, with its entities expanded
	reference []byte // since the last ampersand, while that can still be an entity
	entities  map[string]string
	unknown   func(reference string)
}

func (s *source) ReadByte() (byte, error) {
	s.used++
	s.token++
	if s.used > int(format.MaxFile) {
		return 0, format.MaxFile.Check("the record", s.used)
	}
	if s.token > int(format.MaxText)+1 { // a run of text is read with the byte that ends it
		return 0, format.MaxText.Check("a tag or a run of text", s.token)
	}
	b, err := s.Reader.ReadByte()
	switch {
	case err != nil:
		return 0, err
	case b < ' ' && b != '\n' && b != '\r':
		b = ' ' // XML forbids control characters, but text taken from PDFs has them
	case b == '&':
		s.reference = append(s.reference[:0], b)
	case len(s.reference) == 0:
	case b == ';':
		s.define(string(append(s.reference, b)))
		fallthrough
	case b == '#' || b == ' ' || len(s.reference) > maxEntityName:
		s.reference = s.reference[:0]
	default:
		s.reference = append(s.reference, b)
	}
	return b, nil
}

func (s *source) define(reference string) {
	name := reference[1 : len(reference)-1]
	value, defined := s.entities[name]
	if !defined && len(s.entities) < maxEntities {
		var known bool
		if value, known = paper.Entity(reference); !known {
			s.unknown(reference)
		}
		s.entities[name] = value
	}
	s.token += len(value)
	s.used += len(value)
}

// declare takes the entities that a DOCTYPE defines as literal text. Those that they refer to in turn are not
// expanded, so a small file cannot grow exponentially.
func (s *source) declare(doctype xml.Directive) {
	for _, m := range entityDeclaration().FindAllSubmatch(doctype, maxEntities-len(s.entities)) {
		s.entities[string(m[1])] = paper.Plain(string(m[2]) + string(m[3]))
	}
}
