// Package srt reads and writes SubRip captions.
package srt

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Format is SubRip.
var Format = format.Format{
	Name:       "srt",
	Summary:    "SubRip captions",
	Extensions: []string{".srt"},
	MediaType:  "application/x-subrip",
	Sniff:      func(head []byte) bool { return opening().Match(head) },
	Limit:      format.MaxText,
	Reads:      format.Text,
	Read:       splice.Parser(parse).Read,
	Writes:     format.Words,
	Style:      text.Speech,
	NewWriter:  newWriter,
	Flags:      []string{"color"},
	RoundTrip:  true,
	OnePerFile: true,
}

var (
	opening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(\d+\s+)?\d+:\d+:\d+([,.:]\d+)?\s*-->`) })
	// nearTiming matches a line that was meant to give a cue's times.
	nearTiming = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+:\d+:\S*\s*[-–—=]*>|^\S+\s*-->\s*\d+:`) })
)

// source is the Record.Source of an SRT file.
type source struct{ *caption.Track }

// parse finds cues by their times alone, since real files lose or repeat numbers and blank lines. As in ffmpeg,
// text after a blank line still belongs to the cue before it.
func parse(original string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	script := caption.Script{Original: original, Rolls: true}
	var previous text.Span // the line before this one
	textStart, number := 0, 0
	endCue := func(textEnd int) {
		if n := len(script.Cues); n > 0 {
			script.Cues[n-1].Runs = caption.ReadTagged(original, splice.Trim(original, text.Span{Start: textStart, End: textEnd}), true)
		}
	}
	for line := range splice.Lines(original) {
		number++
		content, before := strings.TrimSpace(line.In(original)), strings.TrimSpace(previous.In(original))
		if start, end, ok := caption.ParseTiming(content); ok {
			if isNumber(before) {
				endCue(previous.Start)
			} else {
				endCue(line.Start)
			}
			script.Cues = append(script.Cues, caption.Cue{Start: start, End: end})
			textStart = line.End
		} else if (before == "" || isNumber(before)) && nearTiming().MatchString(content) {
			return format.Record{}, in.Errorf(number, "cannot read the times %.60q; write them as 00:00:01,000 --> 00:00:02,500", content)
		}
		previous = line
	}
	endCue(len(original))
	if len(script.Cues) == 0 && strings.TrimSpace(original) != "" {
		return format.Record{}, format.At(in.Name, 1, errNoCues)
	}
	rec, track := script.Record(in, opts.Marks)
	rec.Source = source{track}
	return rec, nil
}

var errNoCues = errors.New("no line gives times such as 00:00:01,000 --> 00:00:02,500; if this is not SRT, name its format with --from")

// isNumber allows the BOM that stays where files were joined.
func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789\ufeff") == "" }

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	rgb, err := caption.ParseColor(opts.Color)
	if err != nil {
		return nil, err
	}
	syntax := caption.Tagged(caption.EscapeTagged)
	marker := caption.Marker{Tags: syntax.Bold}
	if rgb != "" {
		marker = caption.Marker{Tags: caption.Tags{Open: `<font color="#` + rgb + `">`, Close: "</font>"}, Color: "#" + rgb}
	}
	return caption.Writer(func(rec format.Record, track *caption.Track) error {
		if _, own := rec.Source.(source); own {
			return track.Save(w, splice.Wrap(track.Ranges(track.Marks(rec.Document)), marker.Wrap))
		}
		cues, err := track.Convert(rec.Document, syntax, marker)
		if err != nil {
			return format.At(rec.File, rec.Line, err)
		}
		var out bytes.Buffer
		for i, cue := range cues {
			fmt.Fprintf(&out, "%d\n%s\n%s\n\n", i+1, cue.Timing(","), cue.Markup)
		}
		_, err = out.WriteTo(w)
		return err
	}), nil
}
