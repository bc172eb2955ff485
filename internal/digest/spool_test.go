package digest_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

func TestASpoolGivesItsRecordsBackInEveryPass(t *testing.T) {
	spool, err := digest.NewSpool()
	if err != nil {
		t.Fatal(err)
	}
	defer spool.Close()
	for _, rec := range []format.Record{
		{File: "b", Document: text.Document{Text: "gold"}},
		{File: "b", Err: errors.New("bad")},
		{File: "a", Document: text.Document{Text: "zinc"}},
	} {
		if err := spool.Add(rec); err != nil {
			t.Fatal(err)
		}
	}
	for range 2 {
		var got []string
		for rec, err := range spool.All {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprintln(rec.File, rec.Input, rec.Number, rec.Err != nil, rec.Text))
		}
		equal(t, "records", got, []string{"b 0 1 false gold\n", "b 0 2 true \n", "a 1 1 false zinc\n"})
	}
}
