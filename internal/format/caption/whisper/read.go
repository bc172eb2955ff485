// Package whisper reads and writes the JSON transcripts of Whisper and its kin: OpenAI's program and API, WhisperX,
// whisper.cpp and the Transformers pipeline.
package whisper

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Format is Whisper's JSON.
var Format = format.Format{
	Name:       "whisper",
	Summary:    "a Whisper transcript in JSON",
	Extensions: []string{".json"},
	MediaType:  "application/json",
	Sniff:      func(head []byte) bool { return opening().Match(head) && !nextRecord().Match(head) },
	Reads:      format.Text,
	Read:       splice.Parser(parse).Read,
	Writes:     format.Words,
	Style:      text.Speech,
	NewWriter:  newWriter,
	RoundTrip:  true,
	OnePerFile: true,
}

var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^\s*\{(?:` + strings.Join([]string{
		`.*"(?:segments|transcription|chunks)"\s*:\s*\[\s*\{[^{}]*"(?:start|words|timestamps?|offsets)"\s*:`,
		`.*"segments"\s*:\s*\[\s*\]\s*,\s*"language"`,
		`.*"words"\s*:\s*\[\s*\{[^{}]*"word"\s*:`,
		// The whole text comes first, and may be longer than the head. Whisper starts it with a space.
		`\s*"text"\s*:\s*" (?:[^"\\]|\\.?)*$`,
		`\s*"task"\s*:\s*"trans(?:cribe|late)"`,
	}, "|") + `)`)
})

// nextRecord matches the start of a second line of JSONL.
var nextRecord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\}\s*[\r\n]\{`) })

// source is the Record.Source of a transcript. Its Track's original is the decoded text of the segments.
type source struct {
	*caption.Track
	file     string
	encoding format.Encoding
	segments []item
	twins    object // WhisperX's second list of all words
}

// item is a segment or a word.
type item struct {
	value
	text       string
	start, end time.Duration
	speaker    string
	words      []item    // of a segment
	at         text.Span // in the Track's original
}

func readItem(v value) item {
	o := v.members()
	it := item{value: v, text: o.get("word", "text").text(), speaker: o.get("speaker").text()}
	it.start, it.end = o.get("start").duration(time.Second), o.get("end").duration(time.Second)
	if pair := o.get("timestamp").members(); len(pair) == 2 { // Transformers
		it.start, it.end = pair[0].duration(time.Second), pair[1].duration(time.Second)
	} else if offsets := o.get("offsets").members(); offsets != nil { // whisper.cpp
		it.start, it.end = offsets.get("from").duration(time.Millisecond), offsets.get("to").duration(time.Millisecond)
	}
	return it
}

func readWords(list value) []item {
	var words []item
	for _, m := range list.members() {
		if m.is('{') && len(m.members()) > 0 {
			words = append(words, readItem(m.value))
		}
	}
	return words
}

func parse(file string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	lineAt := func(offset int) int { return 1 + strings.Count(file[:min(offset, len(file))], "\n") }
	valid := withoutNaN(file)
	if err := json.Unmarshal(valid, new(json.RawMessage)); err != nil {
		syntax, _ := errors.AsType[*json.SyntaxError](err) // a RawMessage takes any valid JSON
		return format.Record{}, in.Errorf(lineAt(int(syntax.Offset)), "this is not valid JSON: %w", err)
	}
	all := splice.Trim(file, text.Span{End: len(file)})
	root := value{raw: string(valid[all.Start:all.End]), offset: all.Start}
	top := root.members()
	list, loose := top.get("segments", "transcription", "chunks"), readWords(top.get("words"))
	if root.is('[') {
		list = root
	}
	if !list.is('[') && len(loose) == 0 {
		return format.Record{}, in.Errorf(1, `there is no list of "segments"; if this is not a transcript, name its format with --from`)
	}
	own := source{file: file, encoding: in.Encoding, twins: top.get("word_segments").members()}
	for _, m := range list.members() {
		members := m.members()
		if !m.is('{') || members.get("text", "word", "words").raw == "" {
			return format.Record{}, in.Errorf(lineAt(m.offset), `a segment must be an object with "text" or "words"`)
		}
		segment := readItem(m.value)
		segment.words = readWords(members.get("words"))
		own.segments = append(own.segments, segment)
	}
	if len(own.segments) == 0 && len(loose) > 0 {
		own.segments = []item{{text: top.get("text").text(), start: caption.Unknown, end: caption.Unknown}}
	}
	share(loose, own.segments)

	var script caption.Script
	script.Original = transcribe(own.segments)
	for _, segment := range own.segments {
		script.Cues = append(script.Cues, cues(script.Original, segment)...)
	}
	var rec format.Record
	rec, own.Track = script.Record(in, opts.Marks)
	rec.Source = own
	return rec, nil
}

// withoutNaN makes valid JSON of the bare NaN or Infinity that Python writes for a missing time, keeping every offset.
func withoutNaN(file string) []byte {
	out := []byte(file)
	inString := false
	for i := 0; i < len(out); i++ {
		switch {
		case inString && out[i] == '\\':
			i++
		case out[i] == '"':
			inString = !inString
		case !inString && strings.HasPrefix(file[i:], "NaN"):
			copy(out[i:], "[ ]")
		case !inString && strings.HasPrefix(file[i:], "-Infinity"):
			i += copy(out[i:], "[       ]") - 1
		case !inString && strings.HasPrefix(file[i:], "Infinity"):
			copy(out[i:], "[      ]")
		}
	}
	return out
}

// share gives the words that OpenAI's API lists apart to the segments that they start in.
func share(words, segments []item) {
	if slices.ContainsFunc(segments, func(s item) bool { return len(s.words) > 0 }) {
		return
	}
	for i := range segments {
		n := 0
		for n < len(words) && (i+1 == len(segments) || words[n].start < segments[i+1].start) {
			n++
		}
		segments[i].words, words = words[:n], words[n:]
	}
}

// transcribe joins the texts of the segments, and notes where each segment and word lies in the result.
func transcribe(segments []item) string {
	var all strings.Builder
	for i := range segments {
		s := &segments[i]
		// The segment's own text comes first, because some lists of words have no punctuation.
		content := caption.Printable(s.text)
		if !place(s.words, content, all.Len()) {
			content = joinWords(s.words)
			place(s.words, content, all.Len())
		}
		s.at = text.Span{Start: all.Len(), End: all.Len() + len(content)}
		all.WriteString(content + "\n")
	}
	return all.String()
}

// place finds the words, in order, in a text that starts at an offset. It reports whether all are there.
func place(words []item, content string, offset int) bool {
	done := 0
	for i := range words {
		word := strings.TrimSpace(caption.Printable(words[i].text))
		skipped := strings.Index(content[done:], word)
		if skipped < 0 {
			return false
		}
		done += skipped + len(word)
		words[i].at = text.Span{Start: offset + done - len(word), End: offset + done}
	}
	return true
}

// joinWords adds spaces unless the words bring their own, as Whisper's do.
func joinWords(words []item) string {
	parts, separator := make([]string, len(words)), " "
	for i, w := range words {
		if parts[i] = caption.Printable(w.text); strings.HasPrefix(w.text, " ") {
			separator = ""
		}
	}
	return strings.Join(parts, separator)
}
