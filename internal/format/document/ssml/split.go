package ssml

import (
	"encoding/xml"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// unit is a tag or one spoken character.
type unit struct {
	text.Span
	kind unitKind
	name string // of a tag, with its prefix
	char rune
}

type unitKind int

const (
	character unitKind = iota
	startTag
	endTag // of an empty element too, where it has no size
	other  // a comment, a declaration or a CDATA section, which is never cut
)

// units yields all of a well-formed document.
func units(document string) iter.Seq[unit] {
	return func(yield func(unit) bool) {
		dec := newDecoder(document)
		for {
			start := int(dec.InputOffset())
			token, err := dec.RawToken()
			if err != nil {
				return
			}
			u := unit{Span: text.Span{Start: start, End: int(dec.InputOffset())}, kind: other}
			switch t := token.(type) {
			case xml.StartElement:
				u.kind, u.name = startTag, strings.TrimPrefix(t.Name.Space+":"+t.Name.Local, ":")
			case xml.EndElement:
				u.kind, u.name = endTag, t.Name.Local
			case xml.CharData:
				if document[start] != '<' {
					u.kind = character
				}
			}
			var more bool
			if u.kind == character {
				more = characters(document, u.Span, yield)
			} else {
				more = yield(u)
			}
			if !more {
				return
			}
		}
	}
}

func characters(document string, at text.Span, yield func(unit) bool) bool {
	for at.Start < at.End {
		char, size := utf8.DecodeRuneInString(at.In(document))
		if decoded, length := splice.Entity(at.In(document), true); length > 0 {
			char, _ = utf8.DecodeRuneInString(decoded)
			size = length
		}
		if !yield(unit{Span: text.Span{Start: at.Start, End: at.Start + size}, char: char}) {
			return false
		}
		at.Start += size
	}
	return true
}

// sentenceEnds returns the offsets in a document at which a sentence's last mark ends.
func sentenceEnds(document string) []int {
	var speech strings.Builder
	var offsets []int32 // in the document, of the end of each byte's unit
	for u := range units(document) {
		switch {
		case u.kind == character:
			speech.WriteRune(u.char)
		case u.name == "p", u.name == "s", u.name == "voice", u.name == "speak":
			speech.WriteString("\n\n")
		case u.name == "break":
			speech.WriteByte(' ')
		}
		for len(offsets) < speech.Len() {
			offsets = append(offsets, int32(u.End))
		}
	}
	var ends []int
	for _, sentence := range text.Sentences(speech.String()) {
		ends = append(ends, int(offsets[sentence.End-1]))
	}
	return ends
}

// element is an open element, and through its parent all those around it.
type element struct {
	parent     *element
	start, end string // its tags
	closing    int    // the characters in its end tag and those of its ancestors
	opening    int    // likewise for the start tags
	isWhole    bool   // it, or one around it, must not be cut
}

// position is a place in the document at which a part could end.
type position struct {
	offset int
	open   *element
	count  limits // the characters before it
}

// The kinds of position, from the worst to cut at.
const (
	insideWord = iota
	betweenWords
	betweenSentences
	positionKinds
)

// splitter cuts a document into parts, each of which opens again the elements that were open at the cut.
type splitter struct {
	document   string
	limits     limits
	parts      []string
	from       position                // where the part at hand starts
	last       [positionKinds]position // the last of each kind up to which that part would fit
	contentEnd int                     // of the last character that is not white space, or of the last empty element
}

// split returns the parts of a document that is past the limits, each on one line, or else nil. It cuts between
// sentences, unless one alone is too long.
func split(document string, l limits) []string {
	if l == (limits{}) || len(document) <= l.spoken {
		return nil
	}
	s := splitter{document: document, limits: l}
	ends := sentenceEnds(document)
	var here position
	var previous unit
	wasCut, afterSentence := false, false
	for u := range units(document) {
		isSpace := u.kind == character && unicode.IsSpace(u.char)
		canEnd := here.open != nil && !here.open.isWhole && previous.kind != startTag && u.kind != endTag
		if canEnd && s.fits(here) {
			switch {
			case afterSentence:
				s.last[betweenSentences] = here
			case isSpace:
				s.last[betweenWords] = here
			default:
				s.last[insideWord] = here
			}
		}
		here = here.after(u, document)
		if u.kind == character && !isSpace || u.kind == other || u.Start == u.End {
			s.contentEnd = u.End
		}
		if !isSpace && !s.fits(here) {
			wasCut = s.cut() || wasCut
		}
		if u.kind == endTag && here.open == nil {
			s.add(here)
		}
		if u.kind == character && !isSpace {
			afterSentence = len(ends) > 0 && ends[0] == u.End
			if afterSentence {
				ends = ends[1:]
			}
		}
		previous = u
	}
	if !wasCut {
		return nil
	}
	return s.parts
}

// after returns the position that follows a unit.
func (p position) after(u unit, document string) position {
	raw := u.In(document)
	size := utf8.RuneCountInString(raw)
	p.offset = u.End
	p.count.total += size
	switch {
	case u.kind == character && p.open != nil:
		p.count.spoken++
	case u.kind == other && strings.HasPrefix(raw, "<![CDATA["):
		p.count.spoken += size
	case u.kind == endTag:
		p.open = p.open.parent
	case u.kind == startTag:
		e := &element{parent: p.open, start: raw, end: "</" + u.name + ">", opening: size}
		if !strings.HasSuffix(raw, "/>") {
			e.closing = utf8.RuneCountInString(e.end)
		}
		e.isWhole = isAtomic(u.name)
		if p.open != nil {
			e.opening += p.open.opening
			e.closing += p.open.closing
			e.isWhole = e.isWhole || p.open.isWhole
		}
		p.open = e
	}
	return p
}

// fits reports whether the part at hand would be within the limits if it ended at a position.
func (s *splitter) fits(end position) bool {
	total := end.count.total - s.from.count.total
	if s.from.open != nil {
		total += s.from.open.opening
	}
	if end.open != nil {
		total += end.open.closing
	}
	return total <= s.limits.total && end.count.spoken-s.from.count.spoken <= s.limits.spoken
}

// cut ends the part at hand at the best position, and reports whether there was any.
func (s *splitter) cut() bool {
	for kind := betweenSentences; kind >= insideWord; kind-- {
		if end := s.last[kind]; end.count.spoken > s.from.count.spoken+1 {
			s.add(end)
			return true
		}
	}
	return false
}

func (s *splitter) add(end position) {
	if s.contentEnd <= s.from.offset {
		s.from = end
		return
	}
	part := s.document[s.from.offset:end.offset]
	for e := s.from.open; e != nil; e = e.parent {
		part = e.start + part
	}
	for e := end.open; e != nil; e = e.parent {
		part += e.end
	}
	part = strings.TrimSpace(strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(part))
	if strings.HasPrefix(part, "<?xml") { // the parts are UTF-8, whatever the file was
		_, part, _ = strings.Cut(part, "?>")
	}
	s.parts = append(s.parts, strings.TrimSpace(part))
	s.from = end
}
