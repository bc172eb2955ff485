package card

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
	"github.com/salient/salient/text"
)

func TestAttributions(t *testing.T) {
	for _, c := range []struct{ text, meta, quote, name string }{
		{"Go on.\n— Seneca", "", "Go on.", "Seneca"},
		{"Go on.\r\n\r\n-Seneca \r\n", "", "Go on.", "Seneca"},
		{"Go on.\n-- Seneca", `{"author":"Cato"}`, "Go on.", "Seneca"},
		{"Go on.", `{"Author Name":" – Seneca"}`, "Go on.", "Seneca"},
		{"Go on.", `{"authors":["Cato","Seneca"]}`, "Go on.", "Cato, Seneca"},
		{"Go on.", `{"authors":["Cato","Ovid","Livy","Seneca"]}`, "Go on.", "Cato et al."},
		{"Go on.", `{"author":7,"year":"65"}`, "Go on.", ""},
		{"Today only\n-40% on shoes", "", "Today only\n-40% on shoes", ""},
		{"Buy\n- milk\n- eggs", "", "Buy\n- milk\n- eggs", ""},
		{"— Go on.", "", "— Go on.", ""},
	} {
		rec := splicetest.Plain(c.text)
		rec.Meta = []byte(c.meta)
		if quote, credit := attribution(rec); quote != c.quote || strings.TrimPrefix(credit, "— ") != c.name {
			t.Errorf("%q with %s: got %q and %q", c.text, c.meta, quote, credit)
		}
	}
}

func TestAnAttributionIsSmallAndNeverStressed(t *testing.T) {
	opts := format.WriteOptions{Size: "540x540", Color: "lime", TextColor: "white"}
	img := render(t, PNG, opts, splicetest.Stress(splicetest.Plain("Begin again\n— Seneca")))
	if quote, credit := extent(img, green), extent(img, white); credit.Min.Y < quote.Max.Y || credit.Dy() > 24 {
		t.Errorf("the stressed words cover %v, and the plain ones %v", quote, credit)
	}
}

func TestALineOfPlainTextTakesTheAttributionBeneathIt(t *testing.T) {
	lines := func(yield func(format.Record, error) bool) {
		for _, line := range []string{"Go on.", "— Seneca", "Buy", "- milk", "- eggs", "- tea", "Stop."} {
			if !yield(format.Record{Document: text.Document{Text: line}, Format: &format.Format{Name: "text"}}, nil) {
				return
			}
		}
	}
	var texts, open []string
	for rec := range PNG.Prepare(lines) {
		texts = append(texts, rec.Text)
		for _, w := range rec.Words {
			open = append(open, w.Text)
		}
	}
	if !slices.Equal(texts, []string{"Go on.\n— Seneca", "Buy", "- milk", "- eggs", "- tea", "Stop."}) {
		t.Errorf("the records are %q", texts)
	}
	if !slices.Equal(open, []string{"Go", "on"}) {
		t.Errorf("the words that are named as open to stress are %q", open)
	}
}
