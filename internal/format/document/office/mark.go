package office

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format/caption"
)

// mark is how stress shows. The zero value is bold.
type mark struct {
	rgb   string // RRGGBB; for a theme's colour, what programs show that know no themes
	theme themeColor
}

func (m mark) isBold() bool { return m == mark{} }

// themeColor is one colour of a theme, by its name in PowerPoint's runs, in Word's, and in the theme itself.
type themeColor struct{ slide, word, slot string }

var themeColors = []themeColor{
	{"accent1", "accent1", "a:accent1"},
	{"accent2", "accent2", "a:accent2"},
	{"accent3", "accent3", "a:accent3"},
	{"accent4", "accent4", "a:accent4"},
	{"accent5", "accent5", "a:accent5"},
	{"accent6", "accent6", "a:accent6"},
	{"tx1", "text1", "a:dk1"},
	{"tx2", "text2", "a:dk2"},
	{"bg1", "background1", "a:lt1"},
	{"bg2", "background2", "a:lt2"},
	{"dk1", "dark1", "a:dk1"},
	{"dk2", "dark2", "a:dk2"},
	{"lt1", "light1", "a:lt1"},
	{"lt2", "light2", "a:lt2"},
	{"hlink", "hyperlink", "a:hlink"},
	{"folHlink", "followedHyperlink", "a:folHlink"},
}

func parseMark(color string) (mark, error) {
	name := strings.ReplaceAll(color, " ", "") // the programs' menus say "Accent 1"
	for _, c := range themeColors {
		if strings.EqualFold(name, c.slide) || strings.EqualFold(name, c.word) {
			return mark{theme: c}, nil
		}
	}
	rgb, err := caption.ParseColor(color)
	if err != nil {
		return mark{}, fmt.Errorf("%w, or a colour of the file's theme: accent1 to accent6, text1 or text2", err)
	}
	return mark{rgb: strings.ToUpper(rgb)}, nil
}

var hexColor = regexp.MustCompile(`^[0-9A-Fa-f]{6}$`)

// in returns the mark with the value that a theme gives its colour.
func (m mark) in(theme *node) mark {
	if m.theme.slot == "" {
		return m
	}
	slot := theme.child("a:themeElements", "a:clrScheme", m.theme.slot)
	m.rgb = cmp.Or(slot.child("a:srgbClr").attr("val"), slot.child("a:sysClr").attr("lastClr"))
	if !hexColor.MatchString(m.rgb) {
		m.rgb = "auto"
	}
	return m
}

// fills are the ways to paint a run on a slide. It may have one, which stands after its outline and before all else.
var fills = []string{"a:noFill", "a:solidFill", "a:gradFill", "a:blipFill", "a:pattFill", "a:grpFill"}

func restyleSlideRun(p *properties, m mark) {
	if m.isBold() {
		p.setAttribute("b", "1")
		return
	}
	color := p.empty("srgbClr", "val", m.rgb)
	if m.theme.slide != "" {
		color = p.empty("schemeClr", "val", m.theme.slide)
	}
	p.remove(fills...)
	p.insert("a:solidFill", p.enclose("solidFill", color), []string{"a:ln"})
}

// wordOrder is how the schema orders the properties of a Word run, as far as its colour.
var wordOrder = []string{
	"w:rStyle", "w:rFonts", "w:b", "w:bCs", "w:i", "w:iCs", "w:caps", "w:smallCaps", "w:strike", "w:dstrike",
	"w:outline", "w:shadow", "w:emboss", "w:imprint", "w:noProof", "w:snapToGrid", "w:vanish", "w:webHidden", "w:color",
}

func restyleWordRun(p *properties, m mark) {
	set := func(name string, attributes ...string) {
		p.remove("w:" + name)
		p.insert("w:"+name, p.empty(name, attributes...), wordOrder[:slices.Index(wordOrder, "w:"+name)])
	}
	switch {
	case m.isBold():
		set("b")
		if p.complexScript || p.has("w:rtl") || p.has("w:cs") {
			set("bCs")
		}
		return
	case m.theme.word != "":
		set("color", p.prefix+"val", m.rgb, p.prefix+"themeColor", m.theme.word)
	default:
		set("color", p.prefix+"val", m.rgb)
	}
	p.remove("w14:textFill") // it would cover the colour
}
