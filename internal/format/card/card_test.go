package card

import (
	"encoding/xml"
	"image/png"
	"math"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/splice/splicetest"
	_ "github.com/salient/salient/internal/sys/seeded"
)

const quote = "It is the courage to continue that counts."

func sized(name string) size {
	s, err := parseSize(name)
	if err != nil {
		panic(err)
	}
	return s
}

var sizes = []size{sized("square"), sized("story"), sized("wide")}

func layOut(t splicetest.T, rec format.Record, th theme, s size) page {
	set := newTypesetter(th)
	quote, credit := attribution(rec)
	boxes, err := set.boxes(quote, within(splice.Marks(rec.Document), len(quote)))
	if err != nil {
		t.Fatalf("%v", err)
	}
	names, _ := set.boxes(credit, nil)
	p := design{theme: th, size: s}.layOut(boxes, names)
	placed := 0
	for _, l := range p.quote.lines {
		placed += len(l.boxes)
	}
	if placed != len(boxes) {
		t.Fatalf("%d of %d boxes are on a line", placed, len(boxes))
	}
	return p
}

func checkFits(t splicetest.T, rec format.Record, th theme, s size) {
	const slack = 56 // units of a margin that overhanging letters may take; the ornaments lie further out
	words := design{theme: th, size: s}.drawText(layOut(t, rec, th, s))
	for _, segment := range append(words.plain, words.stressed...) {
		p := segment.ArgsSlice()[len(segment.ArgsSlice())-1]
		if math.Abs(float64(p.X)-s.width/2) > s.width/2-s.side+slack ||
			math.Abs(float64(p.Y)-s.height/2) > s.height/2-s.top+slack {
			t.Fatalf("%s, %v: %.40q has ink at %v", th.name, s.pixels, rec.Text, p)
		}
	}
}

func TestTextAlwaysFits(t *testing.T) {
	for _, content := range []string{"", "I", "jiffy", strings.Repeat("W", maxLength), strings.Repeat("a\n", maxLength/2), "Z" + strings.Repeat("\u0301", 30)} {
		for _, th := range themes()[:2] {
			checkFits(t, splicetest.Stress(splicetest.Plain(content)), th, sizes[0])
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		rec := splicetest.StressSome(splicetest.Plain(splicetest.AwkwardText().Draw(t, "text")),
			rapid.Uint8().Draw(t, "mask"))
		rec.Meta = format.Marshal(map[string]string{"author": splicetest.AwkwardText().Draw(t, "author")})
		s := rapid.SampledFrom(append(sizes, sized("1080x1350"), sized("64x4000"), sized("1584x396"))).Draw(t, "size")
		checkFits(t, rec, rapid.SampledFrom(themes()).Draw(t, "theme"), s)
	})
}

func TestLinesAreBalanced(t *testing.T) {
	rec := splicetest.Plain(
		"I went to the woods because I wished to live deliberately, to front only the essential facts of life.",
	)
	for _, th := range themes() {
		for _, s := range sizes {
			shortest, longest := math.Inf(1), 0.0
			for _, l := range layOut(t, rec, th, s).quote.lines {
				shortest, longest = min(shortest, l.width), max(longest, l.width)
			}
			if shortest < longest/2 {
				t.Errorf("%s, %v: lines of %.1f and %.1f ems", th.name, s.pixels, shortest, longest)
			}
		}
	}
}

func TestAShortTextBreaksAtItsSentences(t *testing.T) {
	for _, th := range themes() {
		words := 0
		for _, l := range layOut(t, splicetest.Stress(splicetest.Plain("Dream big. Start small."), "Dream"), th, sizes[0]).quote.lines {
			if words < 2 && words+len(l.boxes) > 2 {
				t.Errorf("%s: a line holds parts of both sentences", th.name)
			}
			words += len(l.boxes)
		}
	}
}

func TestPairsAreKerned(t *testing.T) {
	for _, th := range themes() {
		set := newTypesetter(th)
		advance := func(s string) float64 { return set.set(s, true).width }
		if pair, apart := advance("AV"), advance("A")+advance("V"); pair > apart-0.02 {
			t.Errorf("%s: AV takes %.3f ems, and its letters %.3f", th.name, pair, apart)
		}
	}
}

func TestRightToLeftWordsRunBackwards(t *testing.T) {
	line := []box{{width: 1, rightToLeft: true}, {width: 2}, {width: 3}, {width: 4, rightToLeft: true},
		{width: 5, rightToLeft: true}}
	for rightToLeft, want := range map[bool]string{true: "54231", false: "12354"} {
		got := ""
		for _, b := range visualOrder(line, rightToLeft) {
			got += string(rune('0' + int(b.width)))
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSVGCarriesTheTextAndNeedsNoFont(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := splicetest.AwkwardText().Draw(t, "text")
		content = strings.ReplaceAll(content, "实验", "опыт") // which the fonts have
		rec := splicetest.StressSome(splicetest.Plain(content), rapid.Uint8().Draw(t, "mask"))
		var svg struct {
			Title  string                       `xml:"title"`
			Others []struct{ XMLName xml.Name } `xml:",any"`
		}
		if err := xml.Unmarshal([]byte(splicetest.Write(t, SVG, format.WriteOptions{}, rec)), &svg); err != nil ||
			svg.Title != rec.Text {
			t.Fatalf("the title is %q (error %v)", svg.Title, err)
		}
		for _, element := range svg.Others {
			if element.XMLName.Local != "path" {
				t.Fatalf("there is an element %s", element.XMLName.Local)
			}
		}
	})
}

func TestPNGShowsStressInItsColour(t *testing.T) {
	for _, word := range []string{"courage", "none"} {
		img, err := png.Decode(strings.NewReader(splicetest.Write(t, PNG, format.WriteOptions{},
			splicetest.Stress(splicetest.Plain(quote), word))))
		if err != nil || img.Bounds().Dx() != 1080 || img.Bounds().Dy() != 1080 {
			t.Fatalf("no square picture (error %v)", err)
		}
		stressed, accent := 0, themes()[0].stressed.color
		for i := 0; i < 1080*1080; i += 7 {
			if img.At(i%1080, i/1080) == accent {
				stressed++
			}
		}
		if (stressed > 1000) != (word == "courage") {
			t.Errorf("with %q stressed, %d samples have the colour of stress", word, stressed)
		}
	}
}

func TestMissingLettersGiveNoCard(t *testing.T) {
	var out strings.Builder
	w, err := SVG.NewWriter(&out, format.WriteOptions{Marks: format.Words, Warn: func(s string) { t.Error(s) }})
	if err != nil {
		t.Fatal(err)
	}
	err = w.Write(splicetest.Plain("Go 家 🎉"))
	if err == nil || !strings.Contains(err.Error(), "lacks U+5BB6 '家'; give a font") || out.Len() > 0 {
		t.Errorf("got %d bytes and the error %v", out.Len(), err)
	}
	if err := w.Write(splicetest.Plain("Go")); err != nil {
		t.Errorf("the next card: %v", err)
	}
}

func TestLinesBreakBetweenWordsInEveryScript(t *testing.T) {
	for _, want := range []string{"A |well-|known |fact", "我们|研究|气候，|农业。", "ฉัน|ชอบ|กิน|ข้าว |Go"} {
		if got := strings.Join(segments(strings.ReplaceAll(want, "|", "")), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMissingCharactersGiveAWarning(t *testing.T) {
	for _, c := range []struct {
		content, want string
		font          []byte
	}{
		{"Café Ωμέγα Привет → €5\u200b\u00ad\t!", "", nil},
		{"Go 🎉 🎉", "card 1: the font lacks U+1F389 '🎉', left out", nil},
		{"Go ✓", "card 1: the font lacks U+2713 '✓', set in the theme's font", gomono.TTF},
	} {
		got := ""
		splicetest.Write(t, SVG, format.WriteOptions{Font: c.font, Warn: func(s string) {
			got += s
		}}, splicetest.Plain(c.content))
		if !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", c.content, got, c.want)
		}
	}
}

func TestTheUsersFontIsUsed(t *testing.T) {
	d, err := newDesign(format.WriteOptions{Font: gomono.TTF})
	if err != nil {
		t.Fatal(err)
	}
	set := newTypesetter(d.theme)
	if narrow, wide := set.set("iii", false).width, set.set("WWW", true).width; wide != narrow {
		t.Errorf("a font of one width gave %v and %v", narrow, wide)
	}
}

func TestRefusals(t *testing.T) {
	for want, opts := range map[string]format.WriteOptions{
		"use one of midnight":        {Theme: "loud"},
		"use one of square":          {Size: "a4"},
		"past the limits":            {Size: "9000x9000"},
		"give a TrueType":            {Font: []byte("not a font")},
		"the limit for a card is 20": {},
	} {
		if _, err := splicetest.TryWrite(SVG, opts, splicetest.Plain(strings.Repeat("a", maxLength+1))); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkCard(b *testing.B) {
	rec := splicetest.Stress(splicetest.Plain(quote), "courage", "counts")
	for _, f := range []format.Format{SVG, PNG} {
		b.Run(f.Name, func(b *testing.B) {
			for b.Loop() {
				splicetest.Write(b, f, format.WriteOptions{}, rec)
			}
		})
	}
}
