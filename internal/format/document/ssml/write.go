package ssml

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// writer makes one document, with a paragraph for each record or part of one. A record that came from SSML is a
// document of its own.
type writer struct {
	w       io.Writer
	opts    format.WriteOptions
	dialect dialect
	voice   string

	out        strings.Builder // of the document at hand, not yet written
	isOpen     bool            // that document is begun
	paragraphs int             // in it
	hasWritten bool            // any document
}

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	d, err := findDialect(opts.Dialect)
	if err != nil {
		return nil, err
	}
	if d.noVoices && opts.Voice != "" {
		return nil, fmt.Errorf("the %s dialect cannot name a voice; "+
			"leave out --voice, and give the voice in the request", d.name)
	}
	return &writer{w: w, opts: opts, dialect: d, voice: cmp.Or(opts.Voice, d.voice)}, nil
}

func (s *writer) Write(rec format.Record) error {
	if own, ok := rec.Source.(source); ok && rec.Err == nil {
		return cmp.Or(s.end(), s.writeOriginal(own, rec))
	}
	s.begin(rec.Text)
	if rec.Err != nil || strings.TrimSpace(rec.Text) == "" {
		s.out.WriteString("<p></p>\n") // keeps the place of its record
	} else {
		s.writeParagraphs(rec)
	}
	if s.dialect.limits != (limits{}) {
		return nil // the whole document decides where it is cut
	}
	_, err := io.WriteString(s.w, s.out.String())
	s.out.Reset()
	return err
}

func (s *writer) Close() error {
	if !s.hasWritten {
		s.begin("")
	}
	return s.end()
}

// begin starts a document, unless one is open, in the language of its first text.
func (s *writer) begin(content string) {
	if s.isOpen {
		return
	}
	s.isOpen = true
	s.paragraphs = 0
	s.out.WriteString(s.dialect.root(s.voice, content) + "\n")
	if s.voice != "" {
		s.out.WriteString(voiceTag(s.voice) + "\n")
	}
}

func (s *writer) end() error {
	if !s.isOpen {
		return nil
	}
	s.isOpen = false
	if s.voice != "" {
		s.out.WriteString("</voice>\n")
	}
	s.out.WriteString("</speak>\n")
	document := s.out.String()
	s.out.Reset()
	return s.send(document, s.dialect, format.Encoding{})
}

// send writes a document, or its parts if it is past the dialect's limits.
func (s *writer) send(document string, d dialect, encoding format.Encoding) error {
	s.hasWritten = true
	if parts := split(document, d.limits); parts != nil {
		s.opts.Warn(fmt.Sprintf("the speech is longer than one request to %s may be, so it is cut into %d documents, "+
			"one on each line; send each by itself", d.name, len(parts)))
		document, encoding = strings.Join(parts, "\n")+"\n", format.Encoding{}
	}
	_, err := s.w.Write(encoding.Encode([]byte(document)))
	return err
}

// writeParagraphs writes the paragraphs of a record from another format.
func (s *writer) writeParagraphs(rec format.Record) {
	pw := paragraphWriter{out: &s.out, text: rec.Text, marks: splice.MarksOf(rec), directions: splice.DirectionsIn(rec)}
	pw.stress = s.dialect.stress
	start, end := "<p>", "</p>\n"
	isEmphatic := slices.Contains(s.dialect.emphatic, s.voice)
	if isEmphatic {
		pw.stress = emphasis
		start, end = "", "\n"
	}
	for lines := range splice.Paragraphs(rec.Text) {
		if isEmphatic && s.paragraphs > 0 {
			s.out.WriteString(`<break strength="strong"/>` + "\n")
		}
		s.paragraphs++
		s.out.WriteString(start)
		pw.paragraph(lines)
		s.out.WriteString(end)
	}
}

// paragraphWriter writes a text with its marks and its author's directions.
type paragraphWriter struct {
	out        *strings.Builder
	text       string
	stress     stress
	marks      []text.Span
	directions []splice.Direction // that are still to come
	open       []splice.Direction // outermost first
}

// paragraph closes the author's elements at its end, and the next opens them again.
func (s *paragraphWriter) paragraph(lines []text.Span) {
	for _, d := range s.open {
		s.out.WriteString(d.Open)
	}
	for i, line := range lines {
		if i > 0 {
			s.out.WriteByte('\n')
		}
		for len(s.directions) > 0 && s.directions[0].Offset <= line.End {
			offset := max(line.Start, s.directions[0].Offset)
			s.words(text.Span{Start: line.Start, End: offset})
			s.direct()
			line.Start = offset
		}
		s.words(line)
	}
	for _, d := range slices.Backward(s.open) {
		s.out.WriteString(d.Close)
	}
}

func (s *paragraphWriter) direct() {
	d := s.directions[0]
	s.directions = s.directions[1:]
	s.out.WriteString(cmp.Or(d.Open, d.Close))
	switch {
	case d.Open == "":
		s.open = s.open[:len(s.open)-1]
	case d.Close != "":
		s.open = append(s.open, d)
	}
}

func (s *paragraphWriter) words(at text.Span) {
	for run, marked := range splice.Runs(at, s.marks) {
		if marked && len(s.open) == 0 {
			s.out.WriteString(s.stress.open + escape(run.In(s.text)) + s.stress.close)
		} else {
			s.out.WriteString(escape(run.In(s.text)))
		}
	}
}

// writeOriginal writes an SSML file with stress added, in its own dialect unless the user names one.
func (s *writer) writeOriginal(file source, rec format.Record) error {
	d := s.dialect
	if s.opts.Dialect == "" {
		d = file.dialect
	}
	voice := cmp.Or(s.opts.Voice, d.voice)
	if file.hasVoice && s.opts.Voice != "" {
		s.opts.Warn(rec.File + ": --voice does nothing, since the file names its own voices")
	}
	var starts, ends []splice.Edit
	if voice != "" && !file.hasVoice {
		starts, ends = file.addVoice(d, voice)
	}
	marks := splice.Wrap(file.Ranges(file.Marks(rec.Document)), func(r splice.Range) (before, after string) {
		in := file.scopeAt(r.Start)
		tags := d.stress
		if slices.Contains(d.emphatic, cmp.Or(in.voice, voice)) && !in.inBlock {
			tags = emphasis
		}
		if r.Style.Stressed || strings.HasSuffix(file.Original[:r.Start], pause.open) {
			return "", ""
		}
		return tags.open, tags.close
	})
	if s.opts.Dialect == "" {
		d.limits = limits{} // the author may mean the file for a service's longer, asynchronous requests
	}
	return s.send(string(splice.Apply(file.Original, slices.Concat(starts, marks, ends))), d, file.encoding)
}

// addVoice returns the edits that put the speech of each root in a voice, and give a bare root its attributes.
func (s source) addVoice(d dialect, voice string) (starts, ends []splice.Edit) {
	for _, r := range s.roots {
		if r.end.Start == r.end.End {
			continue // <speak/>
		}
		tag := r.start.In(s.Original)
		if tag == "<speak>" {
			tag = d.root(voice, "")
		}
		starts = append(starts, splice.Edit{Span: r.start, With: tag + voiceTag(voice)})
		ends = append(ends, splice.Insert(r.end.Start, "</voice>"))
	}
	return starts, ends
}

func voiceTag(name string) string { return `<voice name="` + escape(name) + `">` }

func escape(content string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(content)) // a Builder takes all
	return out.String()
}
