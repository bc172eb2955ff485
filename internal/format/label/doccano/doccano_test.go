package doccano

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/papertest"
)

func TestWrite(t *testing.T) {
	const want = `{"id":"a","text":"🎉 gold & metal","label":[[3,7,"Material"],[10,15,"Material"]],` +
		`"entities":[{"id":1,"label":"Material","start_offset":3,"end_offset":7},{"id":2,"label":"Material","start_offset":10,"end_offset":15}],` +
		`"relations":[{"id":1,"from_id":1,"to_id":2,"type":"Hyponym-of"}],"meta":{"year":2020},"error":""}
{"id":"b","text":"","label":[],"entities":[],"relations":[],"meta":{},"error":"no text"}
{"id":"c","text":"Plain.","label":[],"entities":[],"relations":[],"meta":{},"error":""}
`
	var opts format.WriteOptions
	records := papertest.Marked()
	if diff := cmp.Diff(want, papertest.Write(t, newWriter, opts, records...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	opts.Offsets = "codepoints"
	got := papertest.Write(t, newWriter, opts, records[0], records[0])
	if !strings.Contains(got, `[[2,6,"Material"]`) || !strings.Contains(got, `{"id":2,"from_id":3,"to_id":4,`) {
		t.Errorf("want code points and ids that run on, got %s", got)
	}
}
