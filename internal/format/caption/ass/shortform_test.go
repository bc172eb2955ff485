package ass

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption/shortform"
	"github.com/salient/salient/internal/format/caption/srt"
	"github.com/salient/salient/internal/format/splice/splicetest"
	"github.com/salient/salient/internal/format/typeset"
)

// shortForm returns the captions of speech that lasts for the first three seconds.
func shortForm(t *testing.T, opts format.WriteOptions, speech string, stressed ...string) string {
	rec := splicetest.Read(t, srt.Format, format.Words, "1\n00:00:00,000 --> 00:00:03,000\n"+speech+"\n")
	return splicetest.Write(t, Format, opts, splicetest.Stress(rec, stressed...))
}

func TestShortFormCaptionsCarryTheirFont(t *testing.T) {
	script := shortForm(t, format.WriteOptions{Preset: "bold"}, `Mix {it} \now`, "Mix")
	events, font, _ := strings.Cut(script, "[Fonts]\nfontname: captions_0.ttf\n")
	for _, want := range []string{
		"PlayResX: 1080\nPlayResY: 1920\n", "YCbCr Matrix: None\n", "Style: Default,Salient Sans Black,106.3,",
		`,{\fs127.6\c&H1BE0FF&}MIX{\fs106.3\fsp11\c} {\fsp0}\{IT\}`, `\` + joiner + "NOW\n",
	} {
		if !strings.Contains(events, want) {
			t.Errorf("there is no %q in\n%s", want, events)
		}
	}
	if file, err := fontEncoding.DecodeString(font); err != nil || !bytes.Equal(file, typeset.SansBlack().File) {
		t.Errorf("the font does not come back (error %v)", err)
	}
	if rec := splicetest.Read(t, Format, format.Words, script); rec.Text != `MIX {IT} \NOW` {
		t.Errorf("the file is read as %q (error %v)", rec.Text, rec.Err)
	}
}

var (
	ground  = color.RGBA{0x80, 0x80, 0x80, 0xff}
	stress  = color.RGBA{0xff, 0x00, 0x00, 0xff}
	spoken  = color.RGBA{0x00, 0x00, 0xff, 0xff}
	outline = color.RGBA{0x00, 0x00, 0x00, 0xff}
)

// burn returns the frame that libass draws at a time, and what it logged.
func burn(t *testing.T, script, size string, seconds float64) (*image.RGBA, string) {
	if _, err := exec.LookPath("ffmpeg"); err != nil || testing.Short() {
		t.Skip("ffmpeg is not installed, or too slow for -short")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "c.ass"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	source := fmt.Sprintf("color=0x808080:%s:rate=100,format=rgb24,setpts=PTS+%g/TB,ass=c.ass", size, seconds)
	args := []string{"-f", "lavfi", "-i", source, "-frames:v", "1", "-c:v", "png", "-f", "image2", "-"}
	cmd := exec.CommandContext(t.Context(), "ffmpeg", args...)
	var log strings.Builder
	cmd.Dir, cmd.Stderr = dir, &log
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err, log.String())
	}
	frame, err := png.Decode(bytes.NewReader(out))
	if err != nil {
		t.Fatal(err)
	}
	return frame.(*image.RGBA), log.String()
}

// extent returns the rectangle that holds the pixels which pass a test.
func extent(frame *image.RGBA, test func(color.RGBA) bool) (r image.Rectangle) {
	for y := range frame.Rect.Dy() {
		for x := range frame.Rect.Dx() {
			if test(frame.RGBAAt(x, y)) {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

func is(want color.RGBA) func(color.RGBA) bool { return func(c color.RGBA) bool { return c == want } }

func TestLibassKeepsLongWordsInsideTheSafeArea(t *testing.T) {
	const word = "Electroencephalography"
	all := []format.WriteOptions{{Font: gomono.TTF}, {Position: "top"}, {Position: "middle"}}
	for _, preset := range shortform.Presets() {
		all = append(all, format.WriteOptions{Preset: preset})
	}
	safe := image.Rect(70, 144, 470, 672)
	for _, opts := range all {
		opts.Size = "540x960"
		frame, log := burn(t, shortForm(t, opts, word+" works", word), opts.Size, 0.5)
		name := cmp.Or(opts.Preset, opts.Position, "the user's font")
		// The word was shrunk to fill the line, so a narrow one shows that it was measured wrongly.
		if ink := extent(frame, func(c color.RGBA) bool { return c != ground }); !ink.In(safe) ||
			ink.Dx() < safe.Dx()*95/100 {
			t.Errorf("%s: the ink covers %v, and the safe area is %v", name, ink, safe)
		}
		_, choice, _ := strings.Cut(log, "fontselect:")
		choice, _, _ = strings.Cut(choice, "\n")
		isInstalled := strings.Contains(choice, "/") // it has a path. The user's own font may well be installed.
		if choice == "" || isInstalled && opts.Font == nil {
			t.Errorf("%s: libass did not take the font from the file: %s", name, choice)
		}
	}
}

func TestLibassLightsEachWordWithoutMovingTheLine(t *testing.T) {
	opts := format.WriteOptions{Size: "540x960", Color: "red", KaraokeColor: "blue"}
	script := shortForm(t, opts, "WAY TOO FAR", "TOO")
	var line, before image.Rectangle
	for i, seconds := range []float64{0, 1.5, 2.5} {
		frame, _ := burn(t, script, opts.Size, seconds)
		lit, outlined := extent(frame, is(spoken)), extent(frame, is(outline))
		if lit.Empty() || lit.Overlaps(before) || extent(frame, is(stress)).Empty() != (i == 1) {
			t.Errorf("at %g s, %v is lit after %v, and %v is stressed", seconds, lit, before, extent(frame, is(stress)))
		}
		if i > 0 && outlined != line {
			t.Errorf("at %g s, the line has moved from %v to %v", seconds, line, outlined)
		}
		line, before = outlined, lit
	}
}
