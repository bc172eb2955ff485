// Package whisper reads and writes transcripts in JSON: Whisper's, and those of the programs and services in the table
// of dialects.
package whisper

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/text"
)

// Format is a transcript in JSON. One that is made from captions is in Whisper's dialect.
var Format = format.Format{
	Name:       "whisper",
	Summary:    "a transcript in JSON, from Whisper or the like",
	Extensions: []string{".json", ".json3"},
	MediaType:  "application/json",
	Sniff:      sniff,
	Reads:      format.Text,
	Read:       splice.Parser(parse).Read,
	Writes:     format.Words,
	Style:      text.Speech,
	NewWriter:  newWriter,
	RoundTrip:  true,
	OnePerFile: true,
}

// source is the Record.Source of a transcript. Its Track's original is the decoded text of the segments.
type source struct {
	*caption.Track
	file       string
	encoding   format.Encoding
	segments   []item
	duplicates []value
}

func parse(file string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	lineAt := func(offset int) int { return 1 + strings.Count(file[:min(offset, len(file))], "\n") }
	valid := withoutNaN(file)
	if err := jsonl.CheckSize(valid); err != nil {
		return format.Record{}, err
	}
	if err := json.Unmarshal(valid, new(json.RawMessage)); err != nil {
		syntax, _ := errors.AsType[*json.SyntaxError](err) // a RawMessage takes any valid JSON
		return format.Record{}, in.Errorf(lineAt(int(syntax.Offset)), "this is not valid JSON: %w", err)
	}
	all := splice.Trim(file, text.Span{End: len(file)})
	whole := value{raw: string(valid[all.Start:all.End]), offset: all.Start}
	root := whole.members()
	d, found := find(root)
	if !found && !whole.is('[') {
		return format.Record{}, in.Errorf(1,
			`there is no list of "segments"; if this is not a transcript, name its format with --from`)
	}
	var segments []item
	for _, v := range d.list(root, d.segments) {
		segment, ok := readSegment(v)
		if !ok {
			return format.Record{}, in.Errorf(lineAt(v.offset), `a segment must be an object with "text" or "words"`)
		}
		segments = append(segments, segment)
	}
	segments = arrange(segments, readWords(d.list(root, d.words)), root.first(d.text).text())

	script := caption.Script{Original: transcribe(segments)}
	for _, segment := range segments {
		script.Cues = append(script.Cues, cues(script.Original, segment)...)
	}
	if d.channels {
		slices.SortStableFunc(script.Cues, func(a, b caption.Cue) int { return cmp.Compare(a.Start, b.Start) })
	}
	rec, track := script.Record(in, opts.Marks)
	rec.Source = source{
		Track:      track,
		file:       file,
		encoding:   in.Encoding,
		segments:   segments,
		duplicates: root.all(d.duplicates),
	}
	return rec, nil
}

// arrange returns segments that hold their own words, whichever way a file lists the two. Loose words come with
// their whole text, which may be empty.
func arrange(segments, loose []item, whole string) []item {
	rescale(segments, loose)
	endLingering(segments)
	if len(loose) == 0 {
		return joinPieces(segments)
	}
	if len(segments) == 0 {
		segments = []item{{text: caption.Printable(whole), start: caption.Unknown, end: caption.Unknown, isRunOn: true}}
	}
	assignWords(loose, segments)
	return segments
}
