package xlsx

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
)

func workbook(t *testing.T) string {
	book := excelize.NewFile()
	defer book.Close()
	fill := func(sheet string, rows ...[]any) {
		if _, err := book.NewSheet(sheet); err != nil {
			t.Fatal(err)
		}
		for i, row := range rows {
			if err := book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row); err != nil {
				t.Fatal(err)
			}
		}
	}
	fill("Sheet1", []any{"Summary"}, []any{"Slogans for May"})
	fill("Data", []any{"Slogans"}, nil, []any{"ID", "Year", "Text"}, []any{1, 2020, "Dream\nbig"}, nil, []any{2},
		[]any{3, nil, 1984, "checked"})
	buf, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return buf.String()
}

func TestRead(t *testing.T) {
	file := workbook(t)
	got := formattest.Read(t, Format, file, format.ReadOptions{})
	if !got.Matches("1|Dream\nbig|{\"Year\":\"2020\"}\n2||{\"Year\":\"\"}\n3|1984|{\"Year\":\"\",\"4\":\"checked\"}") ||
		got.Records[1].Line != 6 {
		t.Errorf("got\n%s", got)
	}
	if len(got.Warnings) == 0 || !strings.Contains(got.Warnings[0], `only "Data" is read; --sheet names another`) {
		t.Errorf("warnings: %q", got.Warnings)
	}
	if !Format.Sniff([]byte(file)) {
		t.Error("not recognised")
	}
	for sheet, want := range map[string]string{"sheet1": "|Slogans for May", "x": `stop: there is no sheet "x"; give --sheet one of ["Sheet1" "Data"]`} {
		if got := formattest.Read(t, Format, file, format.ReadOptions{Sheet: sheet}); !got.Matches(want) {
			t.Errorf("--sheet %s: %s", sheet, got)
		}
	}
	if got := formattest.Read(t, Format, file[:len(file)/2],
		format.ReadOptions{}); !got.Matches("stop: this is not an xlsx workbook, or it is cut off...") {
		t.Errorf("cut off: %s", got)
	}
}

func TestAnArchiveThatUnpacksTooFarIsRefused(t *testing.T) {
	var file strings.Builder
	w := zip.NewWriter(&file)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: 1 << 40}); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if got := formattest.Read(
		t,
		Format,
		file.String(),
		format.ReadOptions{},
	); !got.Matches(
		"stop: the unpacked workbook is larger than the limit of 1000 MB...",
	) {
		t.Error(got)
	}
}
