package phrasepage

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
)

func TestAPageOfKeywordsLinksEachToItsPlaces(t *testing.T) {
	f := format.Format{NewWriter: NewWriter}
	page := formattest.Write(t, f, format.WriteOptions{Marks: format.Keywords}, formattest.Keywords())
	for _, want := range []string{
		"<title>Keywords</title>", `id="d1p1">ALD<`, `<a href="#d1p1" title="Mention 2">2</a>`,
		`<a href="#d1p2">zinc oxide</a>`, "<b>R&amp;D</b>", "in the title",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
