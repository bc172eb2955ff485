package ass

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/caption/shortform"
	"github.com/salient/salient/internal/format/splice"
)

// header starts a file that is converted from another format: white text with a black outline, at the bottom.
// Without a matrix of None, a renderer shifts the colours as if the video were BT.601.
const header = `[Script Info]
ScriptType: v4.00+
PlayResX: 1920
PlayResY: 1080
ScaledBorderAndShadow: yes
YCbCr Matrix: None

[V4+ Styles]
Format: ` + styleFields + `
Style: Default,Arial,60,&H00FFFFFF,&H00FFFFFF,&H00000000,&H80000000,0,0,0,0,100,100,0,0,1,3,0,2,60,60,54,1

[Events]
Format: ` + eventFields + "\n"

func newWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	if shortform.IsAskedFor(opts) {
		return newShortFormWriter(w, opts)
	}
	rgb, err := caption.ParseColor(opts.Color)
	if err != nil {
		return nil, err
	}
	toggle := func(code string) caption.Tags {
		return caption.Tags{Open: `{\` + code + `1}`, Close: `{\` + code + `0}`}
	}
	syntax := caption.Syntax{
		Bold:      toggle("b"),
		Italic:    toggle("i"),
		Underline: toggle("u"),
		Newline:   `\N`,
		Escape:    escape,
	}
	marker := caption.Marker{Tags: syntax.Bold}
	if rgb != "" {
		marker = colorMarker(rgb)
	}
	return caption.Writer(func(rec format.Record, track *caption.Track) error {
		if own, ok := rec.Source.(source); ok {
			marker := marker
			if own.stressColor != "" && rgb == "" {
				marker = colorMarker(own.stressColor)
			}
			tags := func(r splice.Range) (before, after string) { return wrap(track.Original, r, marker) }
			return track.Save(w, splice.Wrap(track.Ranges(track.Marks(rec.Document)), tags))
		}
		cues, err := track.Convert(rec.Document, syntax, marker)
		if err != nil {
			return format.At(rec.File, rec.Line, err)
		}
		out := bytes.NewBufferString(header)
		for _, cue := range cues {
			out.WriteString(dialogue(cue.Start, cue.End, cue.Speaker(), cue.Markup))
		}
		_, err = out.WriteTo(w)
		return err
	}), nil
}

func colorMarker(rgb string) caption.Marker {
	return caption.Marker{Tags: caption.Tags{Open: setColor(bgr(rgb)), Close: setColor("")}, Color: bgr(rgb)}
}

func dialogue(start, end time.Duration, speaker, markup string) string {
	name := strings.ReplaceAll(caption.Printable(speaker), ",", ";") // a comma would end the field
	return fmt.Sprintf("Dialogue: 0,%s,%s,Default,%s,0,0,0,,%s\n", clock(start), clock(end), name, markup)
}

func wrap(original string, r splice.Range, marker caption.Marker) (before, after string) {
	if original[r.Start-1] == '\\' || original[r.End-1] == '\\' {
		return "", "" // the backslash would escape our brace
	}
	if marker.Color != "" {
		marker.Close = setColor(r.Style.Color) // codes do not nest, so the colour before must be named again
	}
	return marker.Wrap(r)
}

// bgrDigits returns the digits of "rrggbb" in the order of ASS.
func bgrDigits(rgb string) string { return strings.ToUpper(rgb[4:] + rgb[2:4] + rgb[:2]) }

func bgr(rgb string) string { return "&H" + bgrDigits(rgb) + "&" }

// setColor returns the code for a colour, or for the style's own colour if it is empty.
func setColor(color string) string { return `{\c` + color + `}` }

func clock(t time.Duration) string {
	cs := t.Round(10*time.Millisecond).Milliseconds() / 10
	return fmt.Sprintf("%d:%02d:%02d.%02d", cs/360_000, cs/6000%60, cs/100%60, cs%100)
}
