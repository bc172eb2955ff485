package registry

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
)

func TestTheManualHasEveryFormatAndLimit(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/formats.md")
	if err != nil {
		t.Fatal(err)
	}
	letters := func(marks format.Marks) (s string) {
		if marks.Has(format.Words) {
			s += " E"
		}
		if marks.Has(format.Spans) {
			s += " K"
		}
		return s
	}
	for _, f := range All {
		row := fmt.Sprintf(
			"(?m)^\\| \\[`%s`\\][^|]*\\|[^|]*\\|%s \\|%s \\|",
			f.Name,
			letters(f.Reads),
			letters(f.Writes),
		)
		if !regexp.MustCompile(row).Match(page) {
			t.Errorf("no row says that %s is read for %v and written for %v", f.Name, f.Reads, f.Writes)
		}
	}
	if rows := strings.Count(string(page), "\n| [`"); rows != len(All) {
		t.Errorf("the table has %d rows for %d formats", rows, len(All))
	}
	for _, limit := range []any{format.MaxText, format.MaxFile, format.MaxUnpacked, format.MaxColumns, fmt.Sprint(format.MaxDepth, " levels")} {
		if !strings.Contains(string(page), fmt.Sprintf("| %v |", limit)) {
			t.Errorf("the limit of %v is not stated", limit)
		}
	}
}
