package csv

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/text"
)

func TestKeywordsTakeOneRowForEachRecord(t *testing.T) {
	rec := formattest.Keywords()
	rec.Text, rec.Meta = strings.ReplaceAll(rec.Text, "\n", " "), []byte(`{"Keywords":"the authors' own"}`)
	formula := format.Record{Document: text.Document{ID: "f", Keywords: []text.Keyword{{Text: "=A1", Score: 1}}}}
	want := "id,text,keywords,keyword_scores,meta.Keywords,meta,error\n" +
		"p," + rec.Text + ",atomic layer deposition; zinc oxide; R&D,0.9; 0.75; 0.5,the authors' own,,\n" +
		"f,,'=A1,1,,,\n"
	if got := formattest.Write(t, Commas, format.WriteOptions{Marks: format.Keywords}, rec, formula); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
