package ass

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/caption/shortform"
	"github.com/salient/salient/internal/format/typeset"
)

// shortFormHeader leaves line breaks to us, since the lines are measured.
const shortFormHeader = `[Script Info]
ScriptType: v4.00+
PlayResX: %d
PlayResY: %d
WrapStyle: 2
ScaledBorderAndShadow: yes
Kerning: yes
YCbCr Matrix: None

[V4+ Styles]
Format: ` + styleFields + `
Style: %s

[Events]
Format: ` + eventFields + "\n"

func newShortFormWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	d, err := shortform.NewDesign(opts)
	if err != nil {
		return nil, err
	}
	return caption.Writer(func(rec format.Record, track *caption.Track) error {
		cues, err := d.Cues(rec.Document, track, func(message string) { opts.Warn(rec.File + ": " + message) })
		if err != nil {
			return format.At(rec.File, rec.Line, err)
		}
		out := new(bytes.Buffer)
		fmt.Fprintf(out, shortFormHeader, d.Frame.X, d.Frame.Y, styleOf(d, typeset.IsRightToLeft(rec.Text)))
		for _, cue := range cues {
			out.WriteString(dialogue(cue.Start, cue.End, cue.Lines[0][0].Speaker, render(cue, d)))
		}
		embedFont(out, d.Font.File)
		_, err = out.WriteTo(w)
		return err
	}), nil
}

func styleOf(d shortform.Design, rightToLeft bool) string {
	flag := map[bool]int{true: -1}
	alignment := map[shortform.Anchor]int{shortform.Bottom: 2, shortform.Middle: 5, shortform.Top: 8}
	encoding := 1
	if rightToLeft {
		encoding = -1 // libass then orders a whole line, and not each stretch between codes
	}
	return strings.Join([]string{
		fmt.Sprintf("Default,%s,%g", d.Font.Family, fontSize(d, 1)),
		fmt.Sprintf("&H00%s,&H00%[1]s,&H00%s,&H80000000", bgrDigits(d.Text), bgrDigits(d.Border)),
		fmt.Sprintf("%d,%d,0,0,100,100,0,0", flag[d.Font.Bold], flag[d.Font.Italic]),
		fmt.Sprintf("1,%.1f,%.1f", d.Outline, d.Shadow),
		fmt.Sprintf("%d,%d,%[2]d,%d,%d", alignment[d.Anchor], d.SideMargin, d.Margin, encoding),
	}, ",")
}

// fontSize rounds down, so that what was measured still fits.
func fontSize(d shortform.Design, scale float64) float64 {
	return math.Floor(10*d.Em*d.Font.Height*scale) / 10
}

// styleColor is the code that goes back to the colour of plain words.
const styleColor = `\c`

// look is the codes for the size, the spacing and the colour of some text.
type look [3]string

// render returns the Text of a cue's Dialogue.
func render(cue shortform.Cue, d shortform.Design) string {
	const noSpacing = `\fsp0`
	size := func(scale float64) string { return fmt.Sprintf(`\fs%g`, fontSize(d, scale)) }
	var out strings.Builder
	inForce := look{size(1), noSpacing, styleColor}
	write := func(s string, next look) {
		var codes string
		for i, code := range next {
			if code != inForce[i] {
				codes += code
			}
		}
		if codes != "" {
			out.WriteString("{" + codes + "}")
		}
		out.WriteString(escape(s))
		inForce = next
	}
	spacing := fmt.Sprintf(`\fsp%d`, int(d.WordSpacing*cue.Scale))
	for i, line := range cue.Lines {
		if i > 0 {
			out.WriteString(`\N`)
		}
		for j, w := range line {
			color := colorCodes(w, cue, d)
			if j > 0 && !w.Joined {
				write(" ", look{size(cue.Scale), spacing, color})
			}
			scale := cue.Scale
			if w.Stressed {
				scale *= d.StressScale
			}
			write(w.Text, look{size(scale), noSpacing, color})
		}
	}
	return out.String()
}

// colorCodes gives a word its colour. Karaoke only switches that, so the line never moves and one event holds the cue.
func colorCodes(w shortform.Word, cue shortform.Cue, d shortform.Design) string {
	own, lit := `\c`+bgr(d.Text), `\c`+bgr(d.Spoken)
	if w.Stressed {
		own = `\c` + bgr(d.Stress)
	}
	switch {
	case !d.Karaoke && w.Stressed:
		return own
	case !d.Karaoke:
		return styleColor
	}
	switchAt := func(t time.Duration, code string) string {
		ms := (t - cue.Start).Milliseconds()
		return fmt.Sprintf(`\t(%d,%d,%s)`, ms-1, ms, code)
	}
	codes := lit
	if w.Start > cue.Start {
		codes = own + switchAt(w.Start, lit)
	}
	if w.End < cue.End {
		codes += switchAt(w.End, own)
	}
	return codes
}

// fontEncoding is how ASS spells a file: as base64 does, in the 64 characters from "!" on.
var fontEncoding = base64.NewEncoding("!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`").
	WithPadding(base64.NoPadding)

// embedFont writes the section from which libass takes a font that is not installed.
func embedFont(out *bytes.Buffer, file []byte) {
	const lineLength = 80
	out.WriteString("\n[Fonts]\nfontname: captions_0.ttf\n")
	for line := range slices.Chunk(fontEncoding.AppendEncode(nil, file), lineLength) {
		out.Write(line)
		out.WriteByte('\n')
	}
}
