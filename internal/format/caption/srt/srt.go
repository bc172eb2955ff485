// Package srt reads and writes SubRip captions, and SubViewer's, which differ only in how a cue gives its times.
package srt

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Format is SubRip.
var Format = (&dialect{
	opening:    format.LazyRegexp(`^\s*(\d+\s+)?\d+:\d+:\d+([,.:]\d+)?\s*-->`),
	nearTiming: format.LazyRegexp(`^\d+:\d+:\S*\s*[-–—=]*>|^\S+\s*-->\s*\d+:`),
	readTiming: caption.ParseTiming,
	timing:     func(cue caption.Cue) string { return cue.Timing(",") },
	numbered:   true,
}).format("srt", "SubRip captions", "application/x-subrip")

// SBV is SubViewer, as YouTube exports it.
var SBV = (&dialect{
	opening:    format.LazyRegexp(`^\s*(?:\[INFORMATION\]|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+[ \t]*[\r\n])`),
	nearTiming: format.LazyRegexp(`^\d+:\S*:\S*,\s*\S*$|^\S+,\d+:\d+:\S*$`),
	readTiming: func(line string) (start, end time.Duration, ok bool) {
		if strings.Count(line, ":") != 4 || strings.Count(line, ",") != 1 {
			return 0, 0, false
		}
		return caption.ParseTiming(strings.Replace(line, ",", "-->", 1))
	},
	timing: func(cue caption.Cue) string {
		start, end, _ := strings.Cut(cue.Timing("."), " --> ")
		return strings.TrimPrefix(start, "0") + "," + strings.TrimPrefix(end, "0")
	},
}).format("sbv", "SubViewer captions, from YouTube", "text/x-subviewer")

// dialect is how a cue starts.
type dialect struct {
	opening    func() *regexp.Regexp // of a file
	nearTiming func() *regexp.Regexp // matches a line that was meant to give a cue's times
	readTiming func(line string) (start, end time.Duration, ok bool)
	timing     func(cue caption.Cue) string
	numbered   bool
}

func (d *dialect) format(name, summary, mediaType string) format.Format {
	return format.Format{
		Name:       name,
		Summary:    summary,
		Extensions: []string{"." + name},
		MediaType:  mediaType,
		Sniff:      func(head []byte) bool { return d.opening().Match(head) },
		Limit:      format.MaxText,
		Reads:      format.Text,
		Read:       splice.Parser(d.parse).ReadLines,
		Writes:     format.Words,
		Style:      text.Speech,
		NewWriter:  d.newWriter,
		Flags:      []string{"color"},
		RoundTrip:  true,
		OnePerFile: true,
	}
}

// source is the Record.Source of a file in either dialect.
type source struct {
	*caption.Track
	dialect *dialect
}

// parse finds cues by their times alone, since real files lose or repeat numbers and blank lines. As in ffmpeg,
// text after a blank line still belongs to the cue before it.
func (d *dialect) parse(original string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	example := d.timing(caption.Cue{Start: time.Second, End: 2500 * time.Millisecond})
	original = caption.StarsAsBold(original, opts)
	script := caption.Script{Original: original, Rolls: true}
	var previous text.Span // the line before this one
	textStart, number := 0, 0
	endCue := func(textEnd int) {
		if n := len(script.Cues); n > 0 {
			payload := splice.Trim(original, text.Span{Start: textStart, End: textEnd})
			script.Cues[n-1].ReadTagged(original, payload, true)
		}
	}
	for line := range splice.Lines(original) {
		number++
		content, before := strings.TrimSpace(line.In(original)), strings.TrimSpace(previous.In(original))
		if start, end, ok := d.readTiming(content); ok {
			if d.numbered && isNumber(before) {
				endCue(previous.Start)
			} else {
				endCue(line.Start)
			}
			script.Cues = append(script.Cues, caption.Cue{Start: start, End: end})
			textStart = line.End
		} else if (before == "" || isNumber(before)) && d.nearTiming().MatchString(content) {
			return format.Record{}, in.Errorf(number, "cannot read the times %.60q; write them as %s", content, example)
		}
		previous = line
	}
	endCue(len(original))
	if len(script.Cues) == 0 && strings.TrimSpace(original) != "" {
		return format.Record{}, in.Errorf(1,
			"no line gives times such as %s; if the file is in another format, name that with --from", example)
	}
	rec, track := script.Record(in, opts.Marks)
	rec.Source = source{track, d}
	return rec, nil
}

// isNumber allows the BOM that stays where files were joined.
func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789\ufeff") == "" }

func (d *dialect) newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	rgb, err := caption.ParseColor(opts.Color)
	if err != nil {
		return nil, err
	}
	syntax := caption.Tagged(caption.EscapeTagged)
	marker := caption.Marker{Tags: syntax.Bold}
	if rgb != "" {
		marker.Color = "#" + rgb
		marker.Tags = caption.Tags{Open: `<font color="` + marker.Color + `">`, Close: "</font>"}
	}
	return caption.Writer(func(rec format.Record, track *caption.Track) error {
		if own, ok := rec.Source.(source); ok && own.dialect == d {
			return track.Save(w, splice.Wrap(track.Ranges(track.Marks(rec.Document)), marker.Wrap))
		}
		cues, err := track.Convert(rec.Document, syntax, marker)
		if err != nil {
			return format.At(rec.File, rec.Line, err)
		}
		var out bytes.Buffer
		for i, cue := range cues {
			if d.numbered {
				fmt.Fprintln(&out, i+1)
			}
			fmt.Fprintf(&out, "%s\n%s\n\n", d.timing(cue.Cue), cue.Markup)
		}
		_, err = out.WriteTo(w)
		return err
	}), nil
}
