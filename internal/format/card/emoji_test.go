package card

import (
	"image"
	"os"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

func withEmoji(t *testing.T, path string) format.WriteOptions {
	return format.WriteOptions{
		Size: "300x300", Background: "black", EmojiFont: path,
		Assets: &format.Assets{Open: os.ReadFile},
		Warn:   func(message string) { t.Error(message) },
	}
}

func TestLayeredEmoji(t *testing.T) {
	opts := withEmoji(t, "testdata/emoji.ttf")
	if square := extent(render(t, PNG, opts, splicetest.Plain("Go 🟥")), red); square.Dx() < 40 || square.Dy() < 40 {
		t.Errorf("the red square covers %v", square)
	}
	img := render(t, PNG, opts, splicetest.Plain("🌈"))
	left, right := extent(img, red), extent(img, blue)
	if both := left.Union(right); left.Empty() || left.Max.X+left.Dx() > right.Min.X || both.Dx() < 2*both.Dy()-3 {
		t.Errorf("the gradient is red in %v and blue in %v", left, right)
	}
	if svg := splicetest.Write(t, SVG, opts, splicetest.Plain("🌈")); !strings.Contains(svg, "data:image/png;base64,") {
		t.Error("the SVG has no picture")
	}
}

func TestBitmapEmoji(t *testing.T) {
	const noto = "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"
	if _, err := os.Stat(noto); err != nil {
		t.Skip("Noto Color Emoji is not installed")
	}
	opts := withEmoji(t, noto)
	d, err := newDesign(opts)
	if err != nil {
		t.Fatal(err)
	}
	for word, want := range map[string]int{"👩🏽‍🔬": 1, "1️⃣": 1, "🇫🇷": 1, "❤️": 1, "go🎉🎉": 2, "#1": 0, "©": 0} {
		boxes, err := newTypesetter(d.theme).boxes(word, nil)
		got := 0
		for _, b := range boxes {
			got += len(b.emoji)
		}
		if got != want || err != nil {
			t.Errorf("%q has %d pictures, want %d", word, got, want)
		}
	}
	img := render(t, PNG, opts, splicetest.Plain("🟩"))
	middle := image.Pt(100, 150)
	if c := img.RGBAAt(middle.X, middle.Y); c.G < 128 || c.G < c.R+32 {
		t.Errorf("a green square is %v at %v", c, middle)
	}
}

func TestAnEmojiThatNoFontHasIsNamed(t *testing.T) {
	var warning string
	opts := withEmoji(t, "testdata/emoji.ttf")
	opts.Warn = func(message string) { warning = message }
	splicetest.Write(t, SVG, opts, splicetest.Plain("Go 🟥🎉"))
	if !strings.Contains(warning, "lacks U+1F389 '🎉', left out") || !strings.Contains(warning, "--emoji-font") {
		t.Errorf("the warning is %q", warning)
	}
}
