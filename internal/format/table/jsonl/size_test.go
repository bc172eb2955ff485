package jsonl

import (
	"io"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/text"
)

func TestALongWrapperIsStreamed(t *testing.T) {
	const count = 22
	record := `{"text":"]` + strings.Repeat("a", 1<<20) + `"}`
	for name, c := range map[string]struct {
		between, end string
		more, line   int // the records after the wrapper, and the line of the last of all
		fault        string
	}{
		"one line":      {between: ",", end: `],"next":null}`, line: 1},
		"more follows":  {between: ",\n", end: "]}\n{\"text\":\"b\"}", more: 1, line: count + 2},
		"cut off":       {between: ",", end: `,{"te`, line: 1, fault: "ends too soon"},
		"a second list": {between: ",", end: `],"test":[{"text":"b"}]}`, line: 1, fault: "second list"},
	} {
		file := strings.NewReader(`{"n":[1],"data": [` + c.between[1:] + strings.Repeat(record+c.between, count-1) +
			record + c.end)
		var read, line int
		var fault string
		for v, err := range records(file, format.ReadOptions{}) {
			if err != nil {
				fault = err.Error()
				break
			}
			if read++; read <= count && string(v.Data) != record || read == 1 && file.Len() == 0 {
				t.Errorf("%s: record %d is %.20q, and came with %d bytes unread", name, read, v.Data, file.Len())
			}
			line = v.Line
		}
		if read != count+c.more || line != c.line || !strings.Contains(fault, c.fault) || c.fault == "" && fault != "" {
			t.Errorf("%s: %d records up to line %d, and then %q", name, read, line, fault)
		}
	}
}

func TestALongRecordWithAListIsNoWrapper(t *testing.T) {
	file := `{"text":"x","parts":[{"text":"y"},{"text":"` + strings.Repeat("a", longWrapper) + `"}]}`
	if got := formattest.Read(t, Lines, file, format.ReadOptions{}).Records; len(got) != 1 || got[0].Text != "x" {
		t.Errorf("got %d records", len(got))
	}
}

func TestARecordIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	r, w := io.Pipe()
	go func() { _, _ = io.WriteString(w, "{\"text\":\"x\"}\n") }()
	for v := range records(r, format.ReadOptions{}) {
		if string(v.Data) != `{"text":"x"}` {
			t.Errorf("got %s", v.Data)
		}
		break
	}
}

func TestTooManyValuesAreRefused(t *testing.T) {
	line := `{"text":"x","label":[` + strings.Repeat("{},", format.MaxValues/2) + `{}]}`
	if rec := Unmarshal([]byte(line),
		format.ReadOptions{Marks: format.Spans, Labels: true}); !format.TooLarge(rec.Err) {
		t.Errorf("got %v", rec.Err)
	}
}

func TestManyWordsAreWrittenLikeFew(t *testing.T) {
	for _, meta := range []string{"", `{"words":[]}`} {
		rec := formattest.Poster(strings.Repeat("é ", 2*wordsAtOnce+1))
		rec.Meta = []byte(meta)
		want := string(Marshal(rec, format.Words, text.CodePoints)) + "\n"
		if got := formattest.Write(t, Lines, format.WriteOptions{Marks: format.Words}, rec); got != want {
			t.Errorf("it ends with %s", got[len(got)-100:])
		}
	}
}
