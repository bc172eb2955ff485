package card

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

var red, green, blue = rgb(0xff0000), rgb(0x00ff00), rgb(0x0000ff)

func assets(files map[string][]byte) *format.Assets {
	return &format.Assets{Open: func(name string) ([]byte, error) {
		if data, ok := files[filepath.ToSlash(name)]; ok {
			return data, nil
		}
		return nil, fs.ErrNotExist
	}}
}

// stripes returns a picture of equal stripes, from left to right.
func stripes(width, height int, colors ...color.RGBA) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for i, c := range colors {
		stripe := image.Rect(i*width/len(colors), 0, width, height)
		draw.Draw(img, stripe, image.NewUniform(c), image.Point{}, draw.Src)
	}
	return img
}

func pngOf(t testing.TB, img image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// jpegOf returns a file whose EXIF holds nothing but an orientation.
func jpegOf(t testing.TB, img image.Image, o orientation) []byte {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" +
		string(rune(o)) + "\x00\x00\x00\x00\x00\x00"
	return append([]byte("\xff\xd8"+exif), file.Bytes()[2:]...)
}

func render(t testing.TB, f format.Format, opts format.WriteOptions, rec format.Record) *image.RGBA {
	t.Helper()
	decoded, _, err := image.Decode(strings.NewReader(splicetest.Write(t, f, opts, rec)))
	if err != nil {
		t.Fatal(err)
	}
	img := image.NewRGBA(decoded.Bounds())
	draw.Draw(img, img.Rect, decoded, image.Point{}, draw.Src)
	return img
}

// extent returns the rectangle that holds all pixels of a colour.
func extent(img *image.RGBA, c color.RGBA) (r image.Rectangle) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if img.RGBAAt(x, y) == c {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

func near(a, b color.RGBA) bool {
	within := func(x, y uint8) bool { return max(x, y)-min(x, y) < 24 }
	return within(a.R, b.R) && within(a.G, b.G) && within(a.B, b.B)
}

func stressed() format.Record { return splicetest.Stress(splicetest.Plain(quote), "courage") }

func TestAThemeFile(t *testing.T) {
	opts := format.WriteOptions{Theme: "brand/theme.json", Size: "540x675", Assets: assets(map[string][]byte{
		"brand/theme.json": []byte("\ufeff" + `{"background": "#102030", "colour": "white", "stress-color": "lime",
			"stress_font": "mono.ttf", "logo": "logo.png", "logo_position": "top-left", "align": "right"}`),
		"brand/mono.ttf": gomono.TTF,
		"brand/logo.png": pngOf(t, stripes(200, 100, red)),
	})}
	img := render(t, PNG, opts, stressed())
	if img.Rect.Size() != image.Pt(540, 675) || img.RGBAAt(539, 674) != rgb(0x102030) {
		t.Errorf("the card is %v, with %v in its corner", img.Rect, img.RGBAAt(539, 674))
	}
	plain := extent(img, white)
	stress := extent(img, green)
	logo := extent(img, red)
	if margin := 540 - round(sized("540x675").side/2); max(plain.Max.X, margin)-min(plain.Max.X, margin) > 4 ||
		stress.Empty() {
		t.Errorf("plain words cover %v and stressed ones %v; the right margin is at %d", plain, stress, margin)
	}
	if logo.Dx() != 2*logo.Dy() || logo.Dy() != 36 || logo.Max.X > 270 || logo.Max.Y > plain.Min.Y {
		t.Errorf("the logo covers %v, and the text %v", logo, plain)
	}
	d, _ := newDesign(opts)
	set := newTypesetter(d.theme)
	isMono := func(stressed bool) bool { return set.set("iii", stressed).width == set.set("WWW", stressed).width }
	if !isMono(true) || isMono(false) {
		t.Error("the font of stressed words is not theirs alone")
	}
}

func TestABadThemeNamesItsField(t *testing.T) {
	huge := pngOf(t, stripes(1, 1, red))
	binary.BigEndian.PutUint64(huge[16:], 10_000<<32|10_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for content, want := range map[string]string{
		`{"colr": "red"}`:                   `there is no field "colr"; use one of align,`,
		`{"color": 7}`:                      `the field "color" is 7; give a string`,
		`{"color": "red", "colour": "tan"}`: `the field "colour" is given twice`,
		`{"stress_color": "#12"}`:           `the field "stress_color": the colour "#12" is not known`,
		`{"background": "bleu"}`:            `the field "background": the colour "bleu" is not known`,
		`{"background": "lost.jpg"}`:        `the field "background": file does not exist`,
		`{"background": "huge.png"}`:        `the field "background": the picture has 10000 × 10000 pixels`,
		`{"logo": "t.json"}`:                `the field "logo": the picture is in no format that is read`,
		`{"font": "t.json"}`:                `the field "font": the font cannot be read`,
		`{"align": "justify"}`:              `the field "align" is "justify"; give left, center or right`,
		`{"base": "loud"}`:                  `the field "base" is "loud"`,
		`{"logo_position": "left"}`:         `the field "logo_position" is "left"`,
		`{"logo_height": 1}`:                `the field "logo_height" is 1`,
		"{\n\"align\": left}":               "t.json:2: the theme is not valid JSON",
		`["red"]`:                           "a theme is a JSON object",

		`{"background": "red.png", "color": "white", "stress_color": "navy"}`: `the field "stress_color": no shade`,
	} {
		files := map[string][]byte{"t.json": []byte(content), "huge.png": huge, "red.png": pngOf(t, stripes(1, 1, red))}
		_, err := newDesign(format.WriteOptions{Theme: "t.json", Size: "64x64", Assets: assets(files)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func TestATransparentCard(t *testing.T) {
	opts := format.WriteOptions{Theme: `{"background": "transparent"}`, Size: "200x200", Color: "lime"}
	if img := render(t, PNG, opts, stressed()); img.RGBAAt(199, 199).A != 0 || extent(img, green).Empty() {
		t.Error("the card has a background, or no text")
	}
	if _, err := splicetest.TryWrite(JPEG, opts); err == nil ||
		!strings.Contains(err.Error(), "cannot be transparent") {
		t.Errorf("JPEG gave %v", err)
	}
}

func TestAPictureIsTurnedAsItsEXIFSays(t *testing.T) {
	stored := stripes(64, 32, blue)
	draw.Draw(stored, image.Rect(0, 0, 32, 16), image.NewUniform(red), image.Point{}, draw.Src)
	// Where the stored picture's top left corner is seen, for the orientations from 1 to 8.
	for i, corner := range []image.Point{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		p, err := decodePhoto(jpegOf(t, stored, orientation(i+1)), nil)
		if err != nil {
			t.Fatal(err)
		}
		seen := p.within(100, 100)
		size := seen.Rect.Size()
		if !near(seen.RGBAAt(corner.X*(size.X-1), corner.Y*(size.Y-1)), red) || (size.Y > size.X) != (i >= 4) {
			t.Errorf("orientation %d gives %v, without red at %v", i+1, size, corner)
		}
	}
}

func TestAPictureIsCroppedToFill(t *testing.T) {
	filled := photo{Image: stripes(300, 100, red, green, blue)}.cover(image.Pt(50, 50), black)
	if extent(filled, green) != filled.Rect {
		t.Errorf("the middle stripe covers %v of %v", extent(filled, green), filled.Rect)
	}
}

func TestTextOnAPictureHasEnoughContrast(t *testing.T) {
	files := map[string][]byte{"p.png": pngOf(t, stripes(90, 90, black, white, rgb(0xffff00), blue, rgb(0x808080)))}
	for _, th := range append(Themes(), `{"color": "#222", "stress_color": "navy"}`, `{"stress_color": "tomato"}`) {
		opts := format.WriteOptions{Theme: th, Background: "p.png", Size: "200x200", Assets: assets(files)}
		d, err := newDesign(opts)
		if err != nil {
			t.Fatal(err)
		}
		shapes := d.paint(layOut(t, stressed(), d.theme, d.size))
		behind := rasterize(picture{size: d.size, shapes: shapes[:2]})
		least := 21.0
		for x := 24; x < 176; x++ {
			for _, c := range d.textColors() {
				least = min(least, contrast(c, behind.RGBAAt(x, 100)))
			}
		}
		if least < leastContrast || least > 5 {
			t.Errorf("%s: the least contrast is %.2f", th, least)
		}
	}
}

func TestAPictureThatIsDarkEnoughStaysAsItIs(t *testing.T) {
	night := rgb(0x101040)
	files := map[string][]byte{"p.png": pngOf(t, stripes(9, 9, night))}
	img := render(t, JPEG, format.WriteOptions{Background: "p.png", Size: "100x200", Assets: assets(files)}, stressed())
	if got := img.RGBAAt(0, 0); contrast(got, night) > 1.02 {
		t.Errorf("%v became %v", night, got)
	}
}

func FuzzTheme(f *testing.F) {
	f.Add(
		`{"base": "marker", "background": "p", "logo": "p", "logo_height": 20, "capitals": true}`,
		jpegOf(f, stripes(8, 4, red), 6),
	)
	f.Add(
		`{"marker_color": "#fc0", "logo_position": "top", "stacked": null, "logo": "p"}`,
		pngOf(f, stripes(1, 9, red)),
	)
	f.Fuzz(func(t *testing.T, theme string, picture []byte) {
		opts := format.WriteOptions{Theme: "t", Size: "64x80",
			Assets: assets(map[string][]byte{"t": []byte(theme), "p": picture})}
		if _, err := PNG.NewWriter(nil, opts); err == nil && render(t, PNG, opts, stressed()).Rect.Dy() != 80 {
			t.Error("the card has another size")
		}
	})
}
