package labelstudio

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/papertest"
)

func TestWrite(t *testing.T) {
	const want = `[
{"data":{"id":"a","text":"🎉 gold & metal","meta":{"year":2020}},"predictions":[{"model_version":"salient","score":0.75,"result":[` +
		`{"id":"p0","type":"labels","from_name":"label","to_name":"text","value":{"start":2,"end":6,"text":"gold","labels":["Material"]},"score":0.5},` +
		`{"id":"p1","type":"labels","from_name":"label","to_name":"text","value":{"start":9,"end":14,"text":"metal","labels":["Material"]},"score":1},` +
		`{"type":"relation","from_id":"p0","to_id":"p1","direction":"right","labels":["Hyponym-of"]}]}]},
{"data":{"id":"b","text":"","error":"no text"},"predictions":[]},
{"data":{"id":"c","text":"Plain."},"predictions":[{"model_version":"salient","score":0,"result":[]}]}
]
`
	if diff := cmp.Diff(want, papertest.Write(t, newWriter, format.WriteOptions{}, papertest.Marked()...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := papertest.Write(t, newWriter, format.WriteOptions{}); got != "[]\n" {
		t.Errorf("no records give %q", got)
	}
}
