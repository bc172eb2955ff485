// Package ssml writes text for speech synthesisers, with its stress in the Speech Synthesis Markup Language.
package ssml

import (
	"bytes"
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

// Format is SSML.
var Format = format.Format{
	Name:       "ssml",
	Summary:    "markup for speech synthesisers",
	Extensions: []string{".ssml"},
	MediaType:  "application/ssml+xml",
	Writes:     format.Words,
	Style:      text.Speech,
	NewWriter:  newWriter,
	Flags:      []string{"dialect", "voice"},
}

// stress is the element around stressed words.
type stress struct{ open, close string }

var (
	emphasis = stress{`<emphasis level="strong">`, "</emphasis>"}
	// prosody sets no pitch, which Polly's neural voices refuse.
	prosody = stress{`<prosody rate="slow" volume="loud">`, "</prosody>"}
)

type dialect struct {
	name  string
	speak string // the attributes of the root
	voice string // the default, where a voice element is required
	// stress returns the element that a voice obeys.
	stress func(voice string) stress
	// noVoices says that the request names the voice, and the document must not.
	noVoices bool
}

const namespace = ` xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="en-US"`

var dialects = []dialect{
	{name: "standard", speak: ` version="1.1"` + namespace, stress: func(string) stress { return emphasis }},
	{name: "polly", noVoices: true, stress: func(string) stress { return prosody }},
	{name: "azure", speak: ` version="1.0"` + namespace, voice: "en-US-GuyNeural", stress: func(voice string) stress {
		if slices.Contains([]string{"en-US-GuyNeural", "en-US-DavisNeural", "en-US-JaneNeural"}, voice) {
			return emphasis
		}
		return prosody // Azure's other voices do not act on emphasis
	}},
}

// Dialects returns the names that WriteOptions.Dialect takes, the default first.
func Dialects() []string {
	names := make([]string, len(dialects))
	for i, d := range dialects {
		names[i] = d.name
	}
	return names
}

// writer makes one document, with a paragraph for each record or part of one.
type writer struct {
	w      io.Writer
	out    bytes.Buffer // not yet written
	stress stress
	ending string
}

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	i := slices.Index(Dialects(), strings.ToLower(cmp.Or(opts.Dialect, dialects[0].name)))
	if i < 0 {
		return nil, fmt.Errorf("there is no SSML dialect %q; use one of %s", opts.Dialect, strings.Join(Dialects(), ", "))
	}
	d := dialects[i]
	voice := cmp.Or(opts.Voice, d.voice)
	if d.noVoices && voice != "" {
		return nil, fmt.Errorf("the %s dialect cannot name a voice; leave out --voice, and give the voice in the request", d.name)
	}
	s := &writer{w: w, stress: d.stress(voice), ending: "</speak>\n"}
	s.out.WriteString("<speak" + d.speak + ">\n")
	if voice != "" {
		s.out.WriteString(`<voice name="`)
		s.escape(voice)
		s.out.WriteString("\">\n")
		s.ending = "</voice>\n" + s.ending
	}
	return s, nil
}

func (s *writer) Write(rec format.Record) error {
	if rec.Err != nil || strings.TrimSpace(rec.Text) == "" {
		s.out.WriteString("<p></p>\n") // keeps the place of its record
		return s.flush()
	}
	marks := splice.MarksOf(rec)
	for lines := range splice.Paragraphs(rec.Text) {
		s.out.WriteString("<p>")
		for i, line := range lines {
			if i > 0 {
				s.out.WriteByte('\n')
			}
			for run, marked := range splice.Runs(line, marks) {
				var tags stress
				if marked {
					tags = s.stress
				}
				s.out.WriteString(tags.open)
				s.escape(run.In(rec.Text))
				s.out.WriteString(tags.close)
			}
		}
		s.out.WriteString("</p>\n")
	}
	return s.flush()
}

func (s *writer) Close() error {
	s.out.WriteString(s.ending)
	return s.flush()
}

func (s *writer) escape(content string) {
	_ = xml.EscapeText(&s.out, []byte(content)) // a Buffer takes all
}

func (s *writer) flush() error {
	_, err := s.out.WriteTo(s.w)
	return err
}
