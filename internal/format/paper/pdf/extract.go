package pdf

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/pdf/layout"
)

// stampWords is the most words that a scan's page has, in its number or a library's stamp.
const stampWords = 20

// content is what PDFium finds in a file.
type content struct {
	pages          []layout.Page
	scanned        []int // the pages, from 1, that are a picture with next to no text
	garbled        []int // and those whose text is in no language
	chars, legible int   // all characters, and those that are letters or digits
	doi            string
}

// extract reads every page, and calls progress after each.
func extract(lib pdfium.Pdfium, data []byte, progress func()) (content, error) {
	var c content
	doc, err := lib.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return c, errLocked
	} else if err != nil {
		return c, errDamaged
	}
	count, err := lib.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil || count.PageCount <= 0 {
		return c, errDamaged
	}
	if count.PageCount > maxPages {
		return c, fmt.Errorf("the PDF has %d pages, more than the limit of %d; split it into smaller parts",
			count.PageCount, maxPages)
	}
	for i := range count.PageCount {
		// go-pdfium closes each page when the next is named by its index.
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: i}}
		height, words, err := readWords(lib, page)
		if err != nil {
			return c, fmt.Errorf("page %d is damaged, or needs more than the limit of %v of memory; "+
				"fetch the PDF again, or repair it with a tool such as qpdf", i+1, format.Limit(maxMemory))
		}
		if i == 0 {
			c.doi = findDOI(words)
		}
		if len(words) <= stampWords && isPicture(lib, page) {
			c.scanned = append(c.scanned, i+1)
		}
		if isGarbled(words) {
			c.garbled = append(c.garbled, i+1)
		}
		c.count(words)
		if err := format.MaxText.Check("the text", c.chars); err != nil {
			return c, err
		}
		c.pages = append(c.pages, layout.NewPage(height, words))
		progress()
	}
	return c, nil
}

func (c *content) count(words []layout.Word) {
	for _, w := range words {
		for _, r := range w.Text {
			c.chars++
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				c.legible++
			}
		}
	}
}

// isPicture reports whether one of the first things that a page draws is an image over most of it.
func isPicture(lib pdfium.Pdfium, page requests.Page) bool {
	const firstObjects = 50
	sheet, err := lib.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return false
	}
	for i := range firstObjects {
		object, err := lib.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			break // there are no more
		}
		kind, err1 := lib.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		box, err2 := lib.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
		if err1 == nil && err2 == nil && kind.Type == enums.FPDF_PAGEOBJ_IMAGE &&
			float64((box.Right-box.Left)*(box.Top-box.Bottom)) > 0.7*sheet.Width*sheet.Height {
			return true
		}
	}
	return false
}

// findDOI returns the DOI on a first page. Several different ones are citations, and none of them is returned.
func findDOI(words []layout.Word) (doi string) {
	for _, w := range words {
		found := strings.TrimRight(format.FindDOI(w.Text), ".,;)]")
		switch {
		case found == "":
		case doi != "" && !strings.EqualFold(found, doi):
			return ""
		default:
			doi = found
		}
	}
	return doi
}
