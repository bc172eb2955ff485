package whisper

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption/srt"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

var noOptions format.WriteOptions

// kinds holds "Save 40% today." as each program writes it.
var kinds = map[string]string{
	"whisper": `{"text": " Save 40% today.", "segments": [{"id": 0, "start": 0.2, "end": 1.5, "text": " Save 40\u0025 today.", "words": ` +
		`[{"word": " Save", "start": 0.2, "end": 0.5}, {"word": " 40", "start": 0.5, "end": 0.8}, {"word": "%", "start": 0.8, "end": 1.1}, {"word": " today.", "start": 1.1, "end": 1.5}]}]}`,
	"whisperx":     `{"segments":[{"words":[{"word":"Save","start":0.2,"end":0.5},{"word":"40%","start":NaN},{"word":"today.","start":1.1,"end":1.5}]}]}`,
	"api":          `{"task":"transcribe","text":"Save 40% today.","words":[{"word":"Save","start":0.2,"end":0.5},{"word":"40"},{"word":"today","start":1.1,"end":1.5}]}`,
	"whisper.cpp":  `{"transcription":[{"timestamps":{},"offsets":{"from":200,"to":1500},"text":" Save 40% today."}]}`,
	"transformers": `{"text":" Save 40% today.","chunks":[{"timestamp":[0.2,1.5],"text":" Save 40% today."}]}`,
}

func TestEveryKindBecomesTheSameCue(t *testing.T) {
	for name, in := range kinds {
		rec := splicetest.Stress(splicetest.Read(t, Format, format.Words, in), "40%")
		if got, want := splicetest.Write(t, srt.Format, noOptions, rec), "1\n00:00:00,200 --> 00:00:01,500\nSave <b>40%</b> today.\n\n"; got != want {
			t.Errorf("%s: got %q (error %v)", name, got, rec.Err)
		}
		splicetest.CheckSplice(t, Format, noOptions, in, 0b10)
		if !Format.Sniff([]byte(in)) {
			t.Errorf("%s is not recognised", name)
		}
	}
}

func TestSniff(t *testing.T) {
	for head, want := range map[string]bool{
		`{"text": " A talk that is longer than the head`:                   true,
		`{"id":"1","text":"Go","words":[{"text":"Go","start":0,"end":2}]}`: false,
		`[{"text":"Go"}]`:                false,
		`{"text":"Go","segments":["a"]}`: false,
		`{"text":"a","segments":[{"start":1}]}` + "\n" + `{"text":"b"}`:     false,
		`{"text":"a","words":[{"word":"a"}]}` + "\r\n\r\n" + `{"text":"b"}`: false,
	} {
		if Format.Sniff([]byte(head)) != want {
			t.Errorf("%q: want %v", head, want)
		}
	}
}

func TestOnlyOurFieldsAreAdded(t *testing.T) {
	for in, want := range map[string]string{
		`{"x":1e3,"segments":[{"words":[{"word":"Save","score":0.90},{"word":"40%"}]}],"word_segments":[{"word":"Save"},{"word":"40%"}]}`: `{"x":1e3,"segments":[{"words":[` +
			`{"word":"Save","score":0.90,"emphasis":0.25,"emphasized":false},{"word":"40%","emphasis":0.75,"emphasized":true}]}],"word_segments":[` +
			`{"word":"Save","emphasis":0.25,"emphasized":false},{"word":"40%","emphasis":0.75,"emphasized":true}]}`,
		`[{"text":"40%","a":-Infinity,"b":Infinity}]`:         `[{"text":"40%","a":-Infinity,"b":Infinity,"emphasized_words":["40%"]}]`,
		"[{\n  \"text\": \"Save 40%\"\n}]":                    "[{\n  \"text\": \"Save 40%\",\n  \"emphasized_words\": [\"40%\"]\n}]",
		`[{"words": [{"emphasized": false, "word": "40%"}]}]`: `[{"words": [{"emphasized": true, "word": "40%", "emphasis": 0.75}]}]`,
	} {
		if got := splicetest.Emphasize(t, Format, noOptions, in, "40%"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestALongSegmentBecomesShortCues(t *testing.T) {
	var words []string
	for i, word := range strings.Fields("We walked along the river for most of the morning and saw nobody at all. Then the rain came down, so we ran for the old mill. Bye.") {
		if word == "Bye." {
			i += 5
		}
		words = append(words, fmt.Sprintf(`{"word":%q,"start":%d,"end":%d.5}`, word, i, i))
	}
	rec := splicetest.Read(t, Format, format.Words, `{"segments":[{"words":[`+strings.Join(words, ",")+`]}]}`)
	want := "1\n00:00:00,000 --> 00:00:14,500\nWe walked along the river for most of\nthe morning and saw nobody at all.\n\n" +
		"2\n00:00:15,000 --> 00:00:26,500\nThen the rain came down,\nso we ran for the old mill.\n\n3\n00:00:32,000 --> 00:00:32,500\nBye.\n\n"
	if got := splicetest.Write(t, srt.Format, noOptions, rec); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAMissingTimeIsNotZero(t *testing.T) {
	rec := splicetest.Read(t, Format, format.Words, `[{"start":5,"end":6,"text":"a"},{"text":"b"},{"start":9,"end":null,"text":"c"}]`)
	want := "1\n00:00:05,000 --> 00:00:06,000\na\n\n2\n00:00:06,000 --> 00:00:09,000\nb\n\n3\n00:00:09,000 --> 00:00:11,000\nc\n\n"
	if got := splicetest.Write(t, srt.Format, noOptions, rec); got != want {
		t.Errorf("got %q", got)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for in, want := range map[string]string{
		"{\n\"segments\": [{\"text\": \"cut": "in.json:2: this is not valid JSON",
		"":                                   "in.json:1: this is not valid JSON",
		`{"text":"Go"}`:                      `in.json:1: there is no list of "segments"`,
		"{\"segments\":[\n7]}":               "in.json:2: a segment must be an object",
	} {
		if err := splicetest.Read(t, Format, format.Words, in).Err; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, in := range kinds {
		f.Add(in, uint8(0b110))
	}
	f.Fuzz(func(t *testing.T, in string, mask uint8) {
		rec := splicetest.Read(t, Format, format.Words, in)
		if rec.Err != nil {
			return
		}
		rec = splicetest.StressSome(rec, mask)
		_, _ = splicetest.TryWrite(srt.Format, noOptions, rec) // it may lack times, and must not panic
		out := splicetest.Write(t, Format, noOptions, rec)
		if json.Valid([]byte(in)) && !json.Valid([]byte(out)) || splicetest.Read(t, Format, format.Words, out).Text != rec.Text {
			t.Fatalf("%q became %q", in, out)
		}
	})
}
