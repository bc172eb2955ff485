package doccano

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/papertest"
)

func TestWrite(t *testing.T) {
	const want = `{"id":"a","text":"🎉 gold & metal","label":[[2,6,"Material"],[9,14,"Material"]],` +
		`"entities":[{"id":1,"label":"Material","start_offset":2,"end_offset":6},{"id":2,"label":"Material","start_offset":9,"end_offset":14}],` +
		`"relations":[{"id":1,"from_id":1,"to_id":2,"type":"Hyponym-of"}],"meta":{"year":2020},"error":""}
{"id":"b","text":"","label":[],"entities":[],"relations":[],"meta":{},"error":"no text"}
{"id":"c","text":"Plain.","label":[],"entities":[],"relations":[],"meta":{},"error":""}
`
	var warnings []string
	opts := format.WriteOptions{Warn: func(s string) { warnings = append(warnings, s) }}
	records := papertest.Marked()
	if diff := cmp.Diff(want, papertest.Write(t, newWriter, opts, records...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	opts.Offsets = "utf16"
	got := papertest.Write(t, newWriter, opts, records[0], records[0])
	if !strings.Contains(got, `[[3,7,"Material"]`) || !strings.Contains(got, `{"id":2,"from_id":3,"to_id":4,`) {
		t.Errorf("want UTF-16 offsets and ids that run on, got %s", got)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "--offsets utf16") {
		t.Errorf("want one warning about the emoji in code points, got %q", warnings)
	}
}
