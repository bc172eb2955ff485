// Package xlsx reads a sheet of an Excel workbook as a table.
package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/columns"
)

// Format is Excel's workbook.
var Format = format.Format{
	Name:       "xlsx",
	Summary:    "an Excel workbook",
	Extensions: []string{".xlsx", ".xlsm"},
	MediaType:  "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	Binary:     true,
	Sniff: func(head []byte) bool {
		namesWorkbook := bytes.Contains(head, []byte("xl/work")) || bytes.Contains(head, []byte("xl/_rels"))
		return bytes.HasPrefix(head, []byte("PK\x03\x04")) && namesWorkbook
	},
	Reads: format.Text,
	Read:  columns.Joining(read),
	Flags: []string{"text-field", "id-field", "no-header", "sheet"},
}

func read(in format.Input, opts format.ReadOptions) iter.Seq2[format.Record, error] {
	return columns.Records(func(yield func(columns.Row, error) bool) {
		book, err := open(in, opts)
		if err != nil {
			yield(columns.Row{}, err)
			return
		}
		defer book.Close()
		sheet, err := chooseSheet(book, in, opts)
		if err != nil {
			yield(columns.Row{}, err)
			return
		}
		rows(book, sheet)(yield)
	}, in, opts)
}

func open(in format.Input, opts format.ReadOptions) (book *excelize.File, err error) {
	data, err := in.ReadAll(format.MaxFile)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("this is not an xlsx workbook, or it is cut off or has a password; " +
			"save it again as xlsx or CSV")
	}
	unpacked := 0
	for _, f := range archive.File {
		unpacked += int(min(f.UncompressedSize64, uint64(format.MaxUnpacked)+1))
		if err := format.MaxUnpacked.Check("the unpacked workbook", unpacked); err != nil {
			return nil, err
		}
		if isSetting(f.Name) && f.UncompressedSize64 > uint64(format.MaxText) {
			what := fmt.Sprintf("the workbook's part %.40q", f.Name)
			return nil, &format.LimitError{What: what, Limit: format.MaxText}
		}
	}
	if err := opts.Unpacking(int64(unpacked)); err != nil {
		return nil, err
	}
	options := excelize.Options{UnzipSizeLimit: int64(format.MaxUnpacked), ShortDatePattern: "yyyy-mm-dd"}
	// The caller has made room in memory, so no large sheet needs a temporary file, which a kill would leave behind.
	if opts.Admit != nil {
		options.UnzipXMLSizeLimit = options.UnzipSizeLimit
	}
	err = format.CatchPanic(func() (err error) {
		book, err = excelize.OpenReader(bytes.NewReader(data), options)
		return err
	})
	return book, damaged(err)
}

// isSetting knows the parts that are small in any real workbook, and are decoded whole at many times their size.
func isSetting(part string) bool {
	name := strings.ToLower(path.Base(part))
	return slices.Contains([]string{"workbook.xml", "styles.xml", "theme1.xml", "[content_types].xml"}, name) ||
		strings.HasSuffix(name, "workbook.xml.rels") || name == ".rels"
}

// chooseSheet returns the sheet that the user named, or else the first visible one that has a text column.
func chooseSheet(book *excelize.File, in format.Input, opts format.ReadOptions) (string, error) {
	sheets := book.GetSheetList()
	if opts.Sheet != "" {
		if i := slices.IndexFunc(sheets, func(s string) bool { return strings.EqualFold(s, opts.Sheet) }); i >= 0 {
			return sheets[i], nil
		}
		return "", fmt.Errorf("there is no sheet %q; give --sheet one of %q", opts.Sheet, sheets)
	}
	var certain, likely, filled []string
	for _, sheet := range sheets {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		var top []columns.Row
		for row, err := range rows(book, sheet) {
			if err != nil {
				return "", err
			}
			if !row.IsEmpty() {
				top = append(top, row)
			}
			if len(top) == columns.HeaderDepth {
				break
			}
		}
		if len(top) > 0 {
			filled = append(filled, sheet)
		}
		// A lone "Summary" or "Description" is more often the heading of a cover sheet than a column's name.
		switch header := columns.Header(top, opts.TextField); {
		case header < 0:
		case columns.IsPlainHeader(top[header].Cells, opts.TextField) && !opts.NoHeader:
			certain = append(certain, sheet)
		default:
			likely = append(likely, sheet)
		}
	}
	chosen := cmp.Or(slices.Concat(certain, likely, filled, sheets)...)
	if withText := slices.Concat(certain, likely); len(withText) > 1 {
		warning := in.Errorf(0, "of the sheets %q, only %q is read; --sheet names another", withText, chosen)
		opts.Warn(warning.Error())
	}
	return chosen, nil
}

// rows yields the cells as Excel shows them.
func rows(book *excelize.File, sheet string) iter.Seq2[columns.Row, error] {
	return func(yield func(columns.Row, error) bool) {
		var it *excelize.Rows
		err := format.CatchPanic(func() (err error) {
			it, err = book.Rows(sheet)
			return err
		})
		if err != nil {
			yield(columns.Row{}, damaged(err))
			return
		}
		defer it.Close()
		last := lastRow(book, sheet)
		for line := 1; ; line++ {
			row := columns.Row{Line: line, Sparse: true, Progress: float64(line) / float64(max(last, line))}
			found := false
			err := format.CatchPanic(func() (err error) {
				found = it.Next()
				if found {
					row.Cells, err = it.Columns()
				}
				return errors.Join(err, it.Error())
			})
			if err != nil {
				yield(row, damaged(err))
				return
			}
			if !found || !yield(row, nil) {
				return
			}
		}
	}
}

// lastRow returns the number of a sheet's last row, or 0 if the sheet does not say.
func lastRow(book *excelize.File, sheet string) int {
	dimension, _ := book.GetSheetDimension(sheet)
	_, corner, _ := strings.Cut(dimension, ":")
	_, row, _ := excelize.CellNameToCoordinates(corner)
	return max(row, 0)
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the workbook is damaged (%w); save it again as xlsx or CSV", err)
}
