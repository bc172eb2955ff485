package format

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestReadAllNamesFileAndLimit(t *testing.T) {
	if got, err := (Input{Reader: strings.NewReader("abc")}).ReadAll(3); string(got) != "abc" || err != nil {
		t.Errorf("at the limit: %q, %v", got, err)
	}
	_, err := Input{Reader: strings.NewReader("abcd"), Name: "a.pdf"}.ReadAll(3)
	if _, ok := errors.AsType[*LimitError](err); !ok ||
		!strings.HasPrefix(err.Error(), "a.pdf: the file is larger than the limit of 3 bytes") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestAtKeepsTheFirstPlace(t *testing.T) {
	if got := At("a.txt", 0, Input{Name: "a.ann"}.Errorf(3, "bad")).Error(); got != "a.ann:3: bad" {
		t.Error(got)
	}
}

func TestMetaKeepsOrderAndValues(t *testing.T) {
	var m Meta
	m.AddText("z", "R&D")
	m.AddText("empty", "")
	m.Add("a", json.RawMessage("12345678901234567890.10"))
	const want = `{"z":"R&D","a":12345678901234567890.10}`
	back, err := ParseMeta(m.JSON())
	if string(m.JSON()) != want || string(back.JSON()) != want || err != nil {
		t.Errorf("got %s, then %s, %v", m.JSON(), back.JSON(), err)
	}
}

func TestPage(t *testing.T) {
	rec := Record{Pages: []int{0, 10, 10, 20}}
	for offset, want := range map[int]int{0: 1, 9: 1, 10: 3, 25: 4} {
		if got := rec.Page(offset); got != want {
			t.Errorf("offset %d is on page %d, want %d", offset, got, want)
		}
	}
}
