package openalex

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format/paper/papertest"
)

type record = papertest.Record

const (
	full = `{"id":"W1","doi":"https://doi.org/10.5555/1","title":"<i>Gels</i>","publication_year":2020,` +
		`"primary_location":{"source":{"display_name":"Gel Letters"}},"abstract_inverted_index":{"the":[0,3],"gel":[1],"coats":[2],"wire":[4]}}`
	bare = `{"id":"W2","doi":null,"abstract_inverted_index":null}`
	page = `{"meta":{"count":2},"results":[` + full + ",\n" + bare + `]}`
)

func TestEveryShapeOfFile(t *testing.T) {
	want := []record{
		{ID: "W1", Text: "the gel coats the wire", Meta: `{"title":"Gels","doi":"https://doi.org/10.5555/1","year":2020,"journal":"Gel Letters",` +
			`"publication_year":2020,"primary_location":{"source":{"display_name":"Gel Letters"}}}`},
		{ID: "W2", Meta: `{"doi":null}`},
	}
	papertest.Check(t, read, full+"\n"+bare, want...)
	papertest.Check(t, read, "["+full+","+bare+"]", want...)
	papertest.Check(t, read, "{\n  "+full[1:], want[0])
	papertest.Check(t, read, "{\n  "+page[1:], want...)
	papertest.Check(t, read, strings.Repeat(strings.ReplaceAll(page, "\n", "")+"\n", 2), append(want, want...)...)
	papertest.Check(t, read, `{"meta":{"count":0},"results":[]}`)
}

func TestOddIndexes(t *testing.T) {
	for index, want := range map[string]record{
		`{"far":[9000000000000],"b":[1.0],"a":["1"],"first":[-1]}`: {Text: "first a b far"},
		`"{\"quoted\":[0]}"`: {Text: "quoted"},
		`NaN`:                {},
		`{}`:                 {},
		`{"a":"0"}`:          {Err: "in:1: abstract_inverted_index is not"},
		`{"` + strings.Repeat("w", 10_000) + `":[` + strings.Repeat("0,", 3000) + `0]}`: {Err: "limit of 20 MB"},
	} {
		papertest.Check(t, read, `{"abstract_inverted_index":`+index+`}`, want)
	}
}

func TestABadLineSpoilsNoOther(t *testing.T) {
	papertest.Check(t, read, "{\"id\":\"a\"}\n{\"id\":\nnull\n{\"id\":\"b\"}",
		record{ID: "a"}, record{Err: "in:2: not valid JSON"}, record{Err: "in:3: the work is not"}, record{ID: "b"})
}

func FuzzRead(f *testing.F) { papertest.Fuzz(f, sniff, read, full+"\n"+bare, page) }
