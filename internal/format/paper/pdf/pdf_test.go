package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/tetratelabs/wazero"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/papertest"
)

// build writes a PDF with a page for each content stream. In its one font, code 1 is the ligature fi.
func build(trailer string, pages ...string) string {
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"",
		"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [1 /fi] >> >>",
	}
	kids := ""
	for _, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(
			objects,
			fmt.Sprintf(
				"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> >> /Contents %d 0 R >>",
				len(objects)+2,
			),
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content),
		)
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", kids, len(pages))
	file, xref := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		xref += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf(
		"%s%strailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n",
		file,
		xref,
		len(objects)+1,
		trailer,
		len(file),
	)
}

// show draws a line whose baseline is y points below the top of the page.
func show(x, y, size int, s string) string {
	return fmt.Sprintf("BT /F %d Tf %d %d Td (%s) Tj ET\n", size, x, 800-y, s)
}

const scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n"

// twoColumns is a paper whose lines are drawn across both columns.
func twoColumns() string {
	head := func(page int) string {
		return show(50, 40, 9, "Journal of Films, doi:10.5555/films.7") + show(290, 770, 9, fmt.Sprint(page))
	}
	return build(
		"",
		head(1)+show(150, 90, 18, "Growing oxide \001lms")+
			"BT /F 20 Tf 0 1 -1 0 30 300 Tm (preprint) Tj ET\n"+
			show(
				50,
				140,
				10,
				"Thin \001lms grew by chemical vapour depo-",
			)+show(310, 140, 10, "of leaf litter, and were then probed by")+
			show(
				50,
				152,
				10,
				"sition on a stack of ordered and self-",
			)+show(310, 152, 10, "X-ray diffraction) Tj 4 Ts /F 7 Tf (12) Tj 0 Ts /F 10 Tf ( in a small cell that")+
			show(
				50,
				164,
				10,
				"assembled monolayers that were made out",
			)+show(310, 164, 10, "we had cooled for many hours with liquid"),
		head(
			2,
		)+show(
			50,
			100,
			10,
			"nitrogen.",
		)+show(
			50,
			140,
			12,
			"References",
		)+show(
			50,
			160,
			10,
			"[1] Film Society. Handbook, 2004.",
		),
	)
}

const twoColumnsText = "Growing oxide films\n\nThin films grew by chemical vapour deposition on a stack of ordered and self-assembled " +
	"monolayers that were made out of leaf litter, and were then probed by X-ray diffraction 12 in a small cell that we had cooled " +
	"for many hours with liquid nitrogen."

func TestTwoColumns(t *testing.T) {
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			papertest.Check(t, read, twoColumns(), papertest.Record{
				ID:   "in",
				Text: twoColumnsText,
				Meta: `{"title":"Growing oxide films","doi":"10.5555/films.7","pages":2}`,
			})
		})
	}
	wg.Wait()
	for rec := range read(papertest.Open(twoColumns())) {
		if want := []int{0, strings.Index(twoColumnsText, "nitrogen")}; !slices.Equal(rec.Pages, want) {
			t.Errorf("pages start at %v, want %v", rec.Pages, want)
		}
	}
}

func TestTurnedAndScaledPages(t *testing.T) {
	lines := show(50, 300, 10, "These two lines make up") + show(50, 312, 10, "one sentence.")
	for _, matrix := range []string{"0 1 -1 0 700 100", "-1 0 0 -1 600 800", "0 -1 1 0 -100 700", "0.5 0 0 0.5 0 0"} {
		papertest.Check(t, read, build("", matrix+" cm\n"+lines),
			papertest.Record{ID: "in", Text: "These two lines make up one sentence.", Meta: `{"pages":1}`})
	}
}

func TestUnreadableFilesSayWhy(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	for want, file := range map[string]string{
		"probably a scan":   build("", scan, scan+show(50, 790, 8, "Scanned by the library")),
		"OCR":               build("", ""),
		"password":          build("/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O "+key+" /U "+key+" >>", show(50, 99, 9, "secret")),
		"damaged or cut":    twoColumns()[:60],
		"not a PDF":         "<html>Access denied</html>",
		"which letters":     build("", show(50, 300, 10, "!#$% &*+ !#$")),
		"the limit of 2000": strings.Replace(build("", ""), "/Kids [4 0 R ] /Count 1", "/Kids [4 0 R] /Count 99999", 1),
	} {
		papertest.Check(t, read, file, papertest.Record{ID: "in", Err: want})
	}
}

func TestScannedPagesAmongOthersGetAWarning(t *testing.T) {
	in, opts := papertest.Open(build("", show(50, 300, 10, "Some text."), scan))
	var warnings string
	opts.Warn = func(s string) { warnings += s }
	if got := papertest.Collect(read(in, opts)); got[0].Text != "Some text." ||
		!strings.Contains(warnings, "the first of them page 2") {
		t.Errorf("got %v with the warnings %q", got, warnings)
	}
}

func TestGarbledPagesGetAWarning(t *testing.T) {
	const garbled = "7KH ILOPV ZHUH JURZQ RQ VLOLFRQ DQG DQQHDOHG"
	page := func(s string) string { return show(50, 300, 10, s) + show(50, 312, 10, s) + show(50, 324, 10, s) }
	in, opts := papertest.Open(build("", page("The films were grown on silicon and annealed."), page(garbled)))
	var warnings string
	opts.Warn = func(s string) { warnings += s }
	papertest.Collect(read(in, opts))
	if !strings.Contains(warnings, "1 of 2 pages seems garbled, the first of them page 2") {
		t.Errorf("got the warnings %q", warnings)
	}
}

func TestALargeFileIsRefusedUnread(t *testing.T) {
	in, opts := papertest.Open("")
	in.Reader = io.NewSectionReader(nil, 0, int64(format.MaxFile)+1)
	if got := papertest.Collect(read(in, opts)); !strings.Contains(got[0].Err, "limit of 200 MB") {
		t.Errorf("got %v", got)
	}
}

func TestCancellingStopsPDFium(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	lib, release, err := sharedEngine().sandbox(ctx, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	pages := slices.Repeat([]string{strings.Repeat(show(50, 300, 10, "many words on a line"), 50)}, 200)
	if c, err := extract(lib, []byte(build("", pages...)), cancel); err == nil {
		t.Errorf("all %d pages were read, though the work was cancelled after the first", len(c.pages))
	}

	in, opts := papertest.Open(twoColumns())
	opts.Context = ctx
	for _, err := range read(in, opts) {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	}
}

func TestPDFiumSeesNoFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.pdf")
	if err := os.WriteFile(path, []byte(twoColumns()), 0o600); err != nil {
		t.Fatal(err)
	}
	lib, release, err := sharedEngine().sandbox(t.Context(), func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	if _, err := lib.OpenDocument(&requests.OpenDocument{FilePath: &path}); err == nil {
		t.Error("PDFium opened a file on the disk")
	}
}

func TestAFaultyCacheOnlyCostsTime(t *testing.T) {
	dir := t.TempDir()
	entry := filepath.Join(dir, "version", "entry")
	if err := errors.Join(os.Mkdir(filepath.Dir(entry), 0o700),
		os.WriteFile(entry, []byte("damaged"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		dir    string
		cached []bool // for each attempt
	}{{"", []bool{false}}, {filepath.Join(entry, "beneath a file"), []bool{false}}, {dir, []bool{true, false}}} {
		var cached []bool
		_, err := compileCached(c.dir, func(cache wazero.CompilationCache) (pdfium.Pool, error) {
			if cached = append(cached, cache != nil); cache != nil {
				return nil, errors.New("damaged")
			}
			return nil, nil
		})
		if err != nil || !slices.Equal(cached, c.cached) {
			t.Errorf("in %q: attempts used the cache %v with error %v, want %v", c.dir, cached, err, c.cached)
		}
	}
	if _, err := os.Stat(entry); err == nil {
		t.Error("the damaged entry is still there")
	}
}
