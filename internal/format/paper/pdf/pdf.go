// Package pdf reads the prose of a PDF file. PDFium finds the words and their places, and package layout puts them
// in reading order.
//
// PDFium runs as WebAssembly, compiled when the first PDF is met and then kept in the user's cache folder. Each file
// gets an instance of its own, which sees nothing but that file and is thrown away afterwards.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/pdf/layout"
)

// Format is PDF.
var Format = format.Format{
	Name:       "pdf",
	Summary:    "a paper as PDF",
	Extensions: []string{".pdf"},
	MediaType:  "application/pdf",
	Binary:     true,
	Sniff:      sniff,
	Reads:      format.Spans | format.Keywords,
	Read:       read,
}

const (
	signature   = "%PDF-"
	maxPages    = 20_000
	maxPageTime = time.Minute // a page of a few bytes can draw itself millions of times
	replaceText = "replace its text with an OCR tool, for example ocrmypdf --force-ocr"
)

var (
	errNotPDF = errors.New("this is not a PDF, as it does not start with " + signature +
		"; if it is a failed download, fetch it again, or else name its format with --from")
	errDamaged = errors.New("the PDF is damaged or cut off; fetch it again, or repair it with a tool such as qpdf")
	errLocked  = errors.New("the PDF is locked with a password; " +
		"save an unlocked copy, for example with qpdf --decrypt --password=PASSWORD")
	errScan = errors.New("the PDF has no text to read, so it is probably a scan; " +
		"add a text layer with an OCR tool such as ocrmypdf")
	errGarbled = errors.New("the PDF's fonts do not say which letters they draw; " + replaceText)
	errSlow    = fmt.Errorf("a page takes longer than the limit of %v to read; "+
		"print the file to a new PDF, or leave the page out", maxPageTime)
)

// sniff reports whether head starts a PDF.
func sniff(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \r\n"), []byte(signature))
}

// read yields the one record of a PDF. It is safe for concurrent use.
func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return func(yield func(format.Record, error) bool) {
		rec, err := readFile(in, opts)
		if opts.Context.Err() != nil {
			yield(format.Record{}, opts.Context.Err())
			return
		}
		rec.ID = in.Stem()
		rec.File = in.Name
		rec.Running = true
		rec.Err = format.At(in.Name, 0, err)
		yield(rec, nil)
	}
}

func readFile(in format.Input, opts format.ReadOptions) (rec format.Record, err error) {
	if file, ok := in.Reader.(interface{ Size() int64 }); ok {
		if err := format.MaxFile.Check("the file", int(file.Size())); err != nil {
			return rec, err
		}
	}
	data, err := in.ReadAll(format.MaxFile)
	if err != nil {
		return rec, err
	}
	if !bytes.Contains(data[:min(len(data), 1024)], []byte(signature)) {
		return rec, errNotPDF
	}

	ctx, cancel := context.WithCancelCause(opts.Context)
	defer cancel(nil)
	lib, release, err := sharedEngine().sandbox(ctx, opts.Note)
	if err != nil {
		return rec, err
	}
	defer release()
	watchdog := time.AfterFunc(maxPageTime, func() { cancel(errSlow) })
	defer watchdog.Stop()
	content, err := extract(lib, data, func() { watchdog.Reset(maxPageTime) })
	if ctx.Err() != nil {
		return rec, context.Cause(ctx)
	}
	if err != nil {
		return rec, err
	}
	release()

	doc := layout.Read(content.pages)
	switch {
	case content.chars == 0, len(content.scanned) == len(content.pages):
		return rec, errScan
	case content.legible < content.chars/4:
		return rec, errGarbled
	case len(content.scanned) > 0:
		opts.Warn(fmt.Sprintf("%s: %d of %d pages are pictures without text, the first of them page %d; "+
			"if they are scans, add a text layer with an OCR tool such as ocrmypdf",
			in.Name, len(content.scanned), len(content.pages), content.scanned[0]))
	}
	if len(content.garbled) > 0 {
		opts.Warn(fmt.Sprintf("%s: the text of %d of %d pages seems garbled, the first of them page %d; %s",
			in.Name, len(content.garbled), len(content.pages), content.garbled[0], replaceText))
	}
	var meta format.Meta
	meta.AddText("title", doc.Title)
	meta.AddText("doi", content.doi)
	meta.Add("pages", len(doc.Pages))
	rec.Text = doc.Text
	rec.Pages = doc.Pages
	rec.Meta = meta.JSON()
	return rec, nil
}
