// Package vtt reads and writes WebVTT captions.
package vtt

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

const signature = "WEBVTT"

// Format is WebVTT.
var Format = format.Format{
	Name:       "vtt",
	Summary:    "WebVTT captions",
	Extensions: []string{".vtt", ".webvtt"},
	MediaType:  "text/vtt",
	Sniff:      func(head []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(head), []byte(signature)) },
	Limit:      format.MaxText,
	Reads:      format.Text,
	Read:       splice.Parser(parse).ReadLines,
	Writes:     format.Words,
	Style:      text.Speech,
	NewWriter:  newWriter,
	Flags:      []string{"color"},
	RoundTrip:  true,
	OnePerFile: true,
}

// source is the Record.Source of a WebVTT file.
type source struct {
	*caption.Track
	headerEnd int // of the last line of the block that holds the signature
}

// parse follows the standard's parser: times start a cue, and only a line without any character ends it.
func parse(original string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	if start := strings.TrimSpace(original); start != "" && !strings.HasPrefix(start, signature) {
		return format.Record{}, in.Errorf(1,
			"the file does not start with %s; add that line, or name the file's format with --from", signature)
	}
	original = caption.StarsAsBold(original, opts)
	script := caption.Script{Original: original, Rolls: true}
	var payload text.Span
	var inCue, inComment bool
	inHeader := true
	endCue := func() {
		if inCue {
			script.Cues[len(script.Cues)-1].ReadTagged(original, splice.Trim(original, payload), false)
		}
		inCue = false
	}
	var headerEnd, number int
	inBlock := 0 // the lines since the last blank one
	idStart := 0 // of a line that only white space parts from the cue before it
	for line := range splice.Lines(original) {
		number++
		inBlock++
		content := line.In(original)
		start, end, isTiming := caption.ParseTiming(content)
		switch {
		case content == "":
			endCue()
			inComment = false
			inHeader = inHeader && headerEnd == 0
			inBlock = 0
		case isTiming:
			if inBlock == 2 && idStart > payload.Start {
				payload.End = idStart
			}
			endCue()
			script.Cues = append(script.Cues, caption.Cue{Start: start, End: end})
			payload = text.Span{Start: line.End, End: line.End}
			inCue = true
			inHeader = false
		case inHeader:
			headerEnd = line.End
		case inCue:
			payload.End = line.End
			if strings.TrimSpace(content) == "" {
				inBlock, idStart = 0, line.End
			}
		case inBlock == 1 && strings.HasPrefix(content, "NOTE"):
			inComment = true
		case !inComment && strings.Contains(content, "-->"):
			return format.Record{}, in.Errorf(number,
				"cannot read the times %.60q; write them as 00:00:01.000 --> 00:00:02.500", content)
		}
	}
	endCue()
	rec, track := script.Record(in, opts.Marks)
	rec.Source = source{track, headerEnd}
	return rec, nil
}

// classOf returns the class for a colour: the standard's own name if it has one, else the name that YouTube uses.
func classOf(rgb string) string {
	standard := map[string]string{
		"ffffff": "white", "00ff00": "lime", "00ffff": "cyan", "ff0000": "red",
		"ffff00": "yellow", "ff00ff": "magenta", "0000ff": "blue", "000000": "black",
	}
	return cmp.Or(standard[rgb], "color"+strings.ToUpper(rgb))
}

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	rgb, err := caption.ParseColor(opts.Color)
	if err != nil {
		return nil, err
	}
	entities := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `{\`, `&#123;\`)
	syntax := caption.Tagged(entities.Replace)
	marker := caption.Marker{Tags: syntax.Bold}
	var rule, style string
	if rgb != "" {
		class := classOf(rgb)
		marker = caption.Marker{Tags: caption.Tags{Open: "<c." + class + ">", Close: "</c>"}, Color: class}
		rule = "::cue(." + class + ")"
		// ffmpeg 5 stops at a STYLE block. LF CR is a blank line by the standard and one line end to ffmpeg,
		// which then skips the block with the header.
		style = "\n\rSTYLE\n" + rule + " { color: #" + rgb + "; }"
	}
	return caption.Writer(func(rec format.Record, track *caption.Track) error {
		if own, ok := rec.Source.(source); ok {
			edits := splice.Wrap(track.Ranges(track.Marks(rec.Document)), marker.Wrap)
			if len(edits) > 0 && !strings.Contains(track.Original, rule) {
				edits = append(edits, splice.Insert(own.headerEnd, style))
			}
			return track.Save(w, edits)
		}
		cues, err := track.Convert(rec.Document, syntax, marker)
		if err != nil {
			return format.At(rec.File, rec.Line, err)
		}
		out := bytes.NewBufferString(signature + style + "\n")
		for _, cue := range cues {
			voice := ""
			if name := cue.Speaker(); name != "" {
				voice = "<v " + entities.Replace(caption.Printable(name)) + ">"
			}
			fmt.Fprintf(out, "\n%s\n%s%s\n", cue.Timing("."), voice, cue.Markup)
		}
		_, err = out.WriteTo(w)
		return err
	}), nil
}
