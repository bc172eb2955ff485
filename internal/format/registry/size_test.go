package registry

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/salient/salient/internal/format"
)

// firstFault reads a file, and returns the first error of any record.
func firstFault(t *testing.T, name, file string, admit func(int64) error) error {
	opts := format.ReadOptions{Context: t.Context(), Marks: format.Spans, Warn: func(string) {}, Admit: admit}
	for rec := range Records([]Source{Stream(name, strings.NewReader(file))}, nil, opts) {
		if rec.Err != nil {
			return rec.Err
		}
	}
	return nil
}

func zipped(name, content string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	w, _ := archive.Create(name)
	_, _ = io.WriteString(w, content)
	_ = archive.Close()
	return file.String()
}

func TestAFileOfTinyPartsIsRefusedAtALimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads files of up to 20 MB")
	}
	const cue = "00:00:01.000 --> 00:00:02.000\n"
	long := strings.Repeat("a", int(format.MaxText)/2+1)
	lines := strings.Repeat("a\n", format.MaxLines+1)
	for _, c := range []struct{ name, file, want string }{
		{"a.txt", strings.Repeat(",", format.MaxTokens+1), "5,000,000 words"},
		{"a.html", strings.Repeat("<p>a", format.MaxNodes+1), "2,000,000 tags"},
		{"a.html", "<p>" + strings.Repeat("&lt", format.MaxNodes+1), "2,000,000 pieces"},
		{"a.md", lines, "1,000,000 lines"},
		{"a.md", strings.Repeat("|a", 100) + "\n" + strings.Repeat("|-", 100) + strings.Repeat("\n"+strings.Repeat("|b", 100), 10_001), "table cells"},
		{"a.srt", cue + lines, "1,000,000 lines"},
		{"a.vtt", "WEBVTT\n\n" + cue + lines, "1,000,000 lines"},
		{"a.ass", "[Script Info]\n" + lines, "1,000,000 lines"},
		{"a.json", `{"segments":[{"start":0,"end":1,"text":"a"}` + strings.Repeat(",0", format.MaxValues) + "]}", "5,000,000 values"},
		{"a.ris", "TY  - JOUR\nKW  - " + long + "\nAU  - " + long + "\nER  - \n", "20 MB"},
		{"a.bib", "@article{k, author = {" + long + "}, note = {" + long + "}}", "20 MB"},
		{"a.xlsx", zipped("xl/styles.xml", long+long), "styles.xml"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if err := firstFault(t, c.name, c.file, nil); !format.TooLarge(err) ||
				!strings.Contains(err.Error(), c.want) {
				t.Errorf("got %.200v, want a limit of %s", err, c.want)
			}
		})
	}
}

func TestAPackedFileAsksBeforeItUnpacks(t *testing.T) {
	long := strings.Repeat("a", 100_000)
	var table bytes.Buffer
	if err := parquet.Write(&table, []struct{ Text string }{{long}}, parquet.Compression(&parquet.Snappy)); err != nil {
		t.Fatal(err)
	}
	errNoRoom := errors.New("no room")
	for name, file := range map[string]string{"a.parquet": table.String(), "a.xlsx": zipped("xl/sharedStrings.xml", long)} {
		err := firstFault(t, name, file, func(unpacked int64) error {
			if unpacked >= int64(len(long)) {
				return errNoRoom
			}
			return nil
		})
		if !errors.Is(err, errNoRoom) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
