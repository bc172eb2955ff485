package pdf

import (
	"cmp"
	"math"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/salient/salient/internal/format/paper/pdf/layout"
)

// lineEndHyphen is what PDFium reports for a hyphen at the end of a line, after which it reports no line break.
const lineEndHyphen = 0x02

// readWords returns a page's height and its words. Where they run in several directions it keeps those of the
// commonest, which leaves out the labels of axes, watermarks and stamps up the margin.
func readWords(lib pdfium.Pdfium, page requests.Page) (height float64, words []layout.Word, err error) {
	loaded, err := lib.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return 0, nil, err
	}
	t := textPage{lib: lib, ref: loaded.TextPage}
	byTurns, err := t.words()
	if err != nil {
		return 0, nil, err
	}
	if _, err := lib.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: t.ref}); err != nil {
		return 0, nil, err
	}
	bounds, err := lib.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})
	if err != nil {
		return 0, nil, err
	}

	var main turns
	for direction := range byTurns {
		if len(byTurns[direction]) > len(byTurns[main]) {
			main = turns(direction)
		}
	}
	_, y1 := main.upright(bounds.Rect.Left, bounds.Rect.Top)
	_, y2 := main.upright(bounds.Rect.Right, bounds.Rect.Bottom)
	words = byTurns[main]
	for i := range words {
		words[i].Baseline -= min(y1, y2)
	}
	return math.Abs(y2 - y1), words, nil
}

// turns is the direction of a text, in quarter turns anticlockwise.
type turns int

// upright maps a point of the page to where a reader of text in this direction sees it, with y down.
func (t turns) upright(pageX, pageY float32) (x, y float64) {
	x, y = float64(pageX), float64(pageY)
	for range t {
		x, y = y, -x
	}
	return x, -y
}

type textPage struct {
	lib pdfium.Pdfium
	ref references.FPDF_TEXTPAGE
}

// words returns the words that run in each direction, as they were drawn. PDFium infers the spaces between them.
func (t textPage) words() (byTurns [4][]layout.Word, err error) {
	chars, err := t.lib.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: t.ref})
	if err != nil {
		return byTurns, err
	}
	var word []rune
	spaced := false
	for i := 0; i <= chars.Count; i++ {
		r := ' '
		if i < chars.Count {
			char, err := t.lib.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.ref, Index: i})
			if err != nil {
				return byTurns, err
			}
			r = rune(char.Unicode)
		}
		end := i
		switch {
		case r == lineEndHyphen:
			word, end = append(word, '-'), i+1
		case !unicode.IsSpace(r) || r == '\v' || r == '\f': // these two are ligatures in TeX's fonts
			word = append(word, r)
			continue
		}
		s := string(word)
		cut := utf8.RuneCountInString(s[:layout.CalloutEdge(s)])
		first := end - len(word)
		for _, part := range [][]rune{word[:cut], word[cut:]} {
			if len(part) == 0 {
				continue
			}
			w, direction, err := t.place(first, first+len(part)-1)
			if err != nil {
				return byTurns, err
			}
			w.Text = decode(part)
			w.Spaced = spaced
			spaced = false
			if w.Size > 0 {
				byTurns[direction] = append(byTurns[direction], w)
			}
			first += len(part)
		}
		word, spaced = word[:0], r == ' '
	}
	return byTurns, nil
}

// place measures the word between two characters. A call into PDFium is slow, so those in between are not asked for.
// A word that is slanted or nowhere has no size.
func (t textPage) place(first, last int) (layout.Word, turns, error) {
	matrix, err1 := t.lib.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: t.ref, Index: first})
	font, err2 := t.lib.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: t.ref, Index: first})
	origin, err3 := t.lib.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: t.ref, Index: first})
	box, err4 := t.lib.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.ref, Index: last})
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return layout.Word{}, 0, err
	}
	m := matrix.Matrix
	angle := math.Atan2(float64(m.B)*font.FontSize, float64(m.A)*font.FontSize) / (math.Pi / 2)
	direction := turns(math.Round(angle)) & 3
	left, baseline := direction.upright(float32(origin.X), float32(origin.Y))
	x1, _ := direction.upright(box.Rect.Left, box.Rect.Top)
	x2, _ := direction.upright(box.Rect.Right, box.Rect.Bottom)
	w := layout.Word{Left: min(left, x1, x2), Right: max(left, x1, x2), Baseline: baseline}
	size := math.Abs(font.FontSize) * math.Hypot(float64(m.C), float64(m.D))
	sum := w.Left + w.Right + baseline + size
	isUpright := math.Abs(angle-math.Round(angle)) < 0.1
	if isUpright && !math.IsNaN(sum) && !math.IsInf(sum, 0) {
		w.Size = size
	}
	return w, direction, nil
}

// decode joins the surrogate pairs in which PDFium reports the characters past U+FFFF.
func decode(word []rune) string {
	if !slices.ContainsFunc(word, utf16.IsSurrogate) {
		return string(word)
	}
	var units []uint16
	for _, r := range word {
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units))
}
