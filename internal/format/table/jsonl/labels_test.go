package jsonl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
)

const (
	gold      = `"text":"gold is a\nmetal"`
	triples   = `"label":[[0,4,"M"],[10,15,"M"]]`
	entities  = `"entities":[{"id":1,"label":"E","start_offset":0,"end_offset":4},{"id":2,"label":"E","start_offset":10,"end_offset":15}]`
	relations = `"relations":[{"id":1,"from_id":1,"to_id":2,"type":"R"}]`
	regions   = `{"id":"a","value":{"start":0,"end":4,"text":"gold","labels":["M"]}},` +
		`{"id":"b","value":{"start":8,"end":15,"text":"a\\nmetal","labels":["M"]}},{"type":"choices","value":{"choices":["x"]}}`
)

var exports = []struct{ name, record, want string }{
	{"doccano, plain", `{` + gold + `,` + relations + `,` + triples + `,"Comments":[]}`, "gold:M metal:M"},
	{"doccano, plain and older", `{` + gold + `,` + relations + `,` + triples + `}`, "gold:M metal:M"},
	{"doccano, plain and emptied", `{` + gold + `,` + entities + `,` + relations + `,"label":[],"Comments":[]}`, ""},
	{
		"doccano, with relations",
		`{` + gold + `,` + triples + `,` + entities + `,` + relations + `,"Comments":[]}`,
		"gold:E metal:E 0R1",
	},
	{"doccano, with relations and emptied", `{` + gold + `,` + triples + `,"entities":[],"relations":[]}`, ""},
	{
		"doccano, given results",
		`{` + gold + `,"phrases":[[5,7,"P"]],"relations":[],"summary":[],` + triples + `,"Comments":[]}`,
		"gold:M metal:M",
	},
	{
		"offsets as floats",
		`{` + gold + `,"phrases":[[0.0,4.00,"v1.0 "],{"start":10.0 ,"end":15.0,"type":"M","score":0.05}],` +
			`"relations":[{"from":0.0,"to":1.0,"type":"R"}]}`,
		"gold:v1.0  metal:M 0R1",
	},
	{"no classes", `{` + gold + `,` + entities + `,"label":[]}`, "gold:E metal:E"},

	{"Label Studio", `{"annotations":[{"result":[]},{"result":[` + regions +
		`,{"type":"relation","from_id":"a","to_id":"b","direction":"left","labels":["R"]}]},{"result":[],"was_cancelled":true}],` +
		`"data":{` + gold + `,` + triples + `}}`, "gold:M a\nmetal:M 1R0"},
	{
		"ground truth",
		`{"data":{` + gold + `},"annotations":[{"result":[],"ground_truth":true},{"result":[` + regions + `]}]}`,
		"",
	},
	{
		"not yet annotated",
		`{"data":{` + gold + `},"annotations":[],"predictions":[{"result":[` + regions + `]}]}`,
		"unlabelled",
	},
	{"for import", `{"data":{` + gold + `},"predictions":[{"result":[` + regions + `]}]}`, "gold:M a\nmetal:M"},
	{"JSON-MIN", `{` + gold + `,"ner":[{"start":0,"end":4,"text":"gold","labels":["M","N"]}]}`, "gold:M gold:N"},
	{"JSON-MIN without spans", `{` + gold + `,"annotation_id":3,"lead_time":1.5}`, ""},
}

func TestLabelsOfAnnotationTools(t *testing.T) {
	for _, c := range exports {
		rec := Unmarshal([]byte(c.record), format.ReadOptions{Marks: format.Spans, Labels: true})
		var got []string
		if rec.Phrases == nil {
			got = append(got, "unlabelled")
		}
		for _, p := range rec.Phrases {
			got = append(got, p.Text+":"+p.Type)
		}
		for _, r := range rec.Relations {
			got = append(got, fmt.Sprintf("%d%s%d", r.From, r.Type, r.To))
		}
		if got := strings.Join(got, " "); got != c.want || rec.Err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, rec.Err, c.want)
		}
	}
}
