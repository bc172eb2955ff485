package plain

import (
	"fmt"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
)

func TestKeywordsAreAListOnATerminalAndRowsInAPipe(t *testing.T) {
	rec := formattest.Keywords()
	rec.Title = "R&D \x1b[31m"
	for width, want := range map[int]string{
		0:  "p\t0.90\tatomic layer deposition\np\t0.75\tzinc oxide\np\t0.50\tR&D\n",
		20: "── p ───────────────\n" + Printable(rec.Title) + "\n\n  0.90  atomic layer deposition\n  0.75  zinc oxide\n  0.50  R&D\n",
	} {
		if got := formattest.Write(t, Format, format.WriteOptions{Marks: format.Keywords, Width: width},
			rec); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestTwelveOfAUsersTypesDifferInColour(t *testing.T) {
	r, seen := newReport(format.WriteOptions{}), map[string]bool{}
	for i := range 12 {
		seen[r.typeColor(fmt.Sprint("type ", i))] = true
	}
	if len(seen) != 12 {
		t.Errorf("%d colours", len(seen))
	}
}
