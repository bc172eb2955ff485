// Package ass reads and writes Advanced SubStation Alpha captions, and reads and marks the older SSA.
package ass

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/caption/shortform"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Format is ASS.
var Format = format.Format{
	Name:       "ass",
	Summary:    "Advanced SubStation Alpha captions",
	Extensions: []string{".ass", ".ssa"},
	MediaType:  "text/x-ssa",
	Sniff: func(head []byte) bool {
		return bytes.HasPrefix(bytes.ToLower(bytes.TrimSpace(head)), []byte("[script info]"))
	},
	Limit:      format.MaxText,
	Reads:      format.Text,
	Read:       splice.Parser(parse).ReadLines,
	Writes:     format.Words,
	Style:      text.Speech,
	NewWriter:  newWriter,
	Flags:      append(shortform.Flags(), "color"),
	RoundTrip:  true,
	OnePerFile: true,
}

// The fields of a style and of an event, unless a section's Format line names others.
const (
	styleFields = "Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, " +
		"Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, " +
		"Alignment, MarginL, MarginR, MarginV, Encoding"
	eventFields = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
)

// source is the Record.Source of an ASS file.
type source struct {
	*caption.Track
	// stressColor is the colour, as RRGGBB, for stress in a file with cues in a bold style, where bold cannot show.
	// It is empty in any other.
	stressColor string
}

// row is the values of a Style or Dialogue line, under the names of its section's Format line.
type row struct{ names, values []string }

func fieldNames(list string) []string {
	const most = 64 // a style has 23
	return strings.SplitN(strings.ToLower(strings.Join(strings.Fields(list), "")), ",", most)
}

func (r row) get(name string) string {
	if i := slices.Index(r.names, name); i >= 0 && i < len(r.values) {
		return strings.TrimSpace(r.values[i])
	}
	return ""
}

func (r row) isOn(name string) bool {
	n, _ := strconv.Atoi(r.get(name)) // what is no number is off
	return n != 0
}

func parse(original string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	script := caption.Script{Original: original, Rolls: true}
	styles := map[string]caption.Look{}
	colors := map[string]string{} // of the styles
	styleNames, eventNames := fieldNames(styleFields), fieldNames(eventFields)
	var own source
	var hasBold, hasYellow bool // in the style of some cue
	var inEvents, sawEvents bool
	number := 0
	for line := range splice.Lines(original) {
		number++
		key, value, _ := strings.Cut(line.In(original), ":")
		key = strings.ToLower(strings.TrimSpace(key))
		switch {
		case strings.HasPrefix(key, "["):
			inEvents = key == "[events]"
			sawEvents = sawEvents || inEvents
		case key == "format" && inEvents:
			eventNames = fieldNames(value)
			if eventNames[len(eventNames)-1] != "text" {
				return format.Record{}, in.Errorf(number, "the last field of the events must be Text, as in %q",
					"Format: "+eventFields)
			}
		case key == "format":
			styleNames = fieldNames(value)
		case key == "style":
			r := row{styleNames, strings.SplitN(value, ",", len(styleNames))}
			styles[r.get("name")] = caption.Look{
				Style:     splice.Style{Stressed: r.isOn("bold")},
				Italic:    r.isOn("italic"),
				Underline: r.isOn("underline"),
			}
			colors[r.get("name")] = r.get("primarycolour")
		case key == "dialogue":
			r := row{eventNames, strings.SplitN(value, ",", len(eventNames))}
			start, startOK := caption.ParseTime(r.get("start"))
			end, endOK := caption.ParseTime(r.get("end"))
			if len(r.values) < len(r.names) || !startOK || !endOK {
				return format.Record{}, in.Errorf(number,
					"cannot read this Dialogue; it needs %d fields, with times such as 0:00:01.50", len(r.names))
			}
			style := strings.TrimPrefix(r.get("style"), "*")
			hasBold = hasBold || styles[style].Stressed
			hasYellow = hasYellow || isYellowish(colors[style])
			at := text.Span{Start: line.End - len(r.values[len(r.values)-1]), End: line.End}
			runs := readText(original, at, styles, style, r.get("name")+r.get("actor"))
			script.Cues = append(script.Cues, caption.Cue{Start: start, End: end, Runs: runs})
		}
	}
	if !sawEvents && len(script.Cues) == 0 && strings.TrimSpace(original) != "" {
		return format.Record{}, in.Errorf(1,
			"there is no [Events] section; if this is not ASS, name its format with --from")
	}
	if hasBold && hasYellow {
		own.stressColor = cyan
	} else if hasBold {
		own.stressColor = gold
	}
	// Editors group events by style or layer, so the file's order is not that of speech.
	slices.SortStableFunc(script.Cues, func(a, b caption.Cue) int { return cmp.Compare(a.Start, b.Start) })
	var rec format.Record
	rec, own.Track = script.Record(in, opts.Marks)
	rec.Source = own
	return rec, nil
}

const gold, cyan = "ffcc00", "00e5ff"

// isYellowish takes a style's colour, which is &HAABBGGRR or that number in decimal.
func isYellowish(color string) bool {
	n, _ := strconv.ParseInt(strings.Replace(strings.ToLower(strings.TrimSuffix(color, "&")), "&h", "0x", 1), 0, 64)
	red := uint8(n)
	green := uint8(n >> 8)
	blue := uint8(n >> 16)
	return red > 192 && green > 128 && blue < 160
}
