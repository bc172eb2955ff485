package whisper

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption/srt"
	"github.com/salient/salient/internal/format/splice/splicetest"
	_ "github.com/salient/salient/internal/sys/seeded"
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
	"whisper.cpp, with tokens": `{"transcription":[{"offsets":{"from":200,"to":1500},"text":" Save 40% today.","tokens":[{"text":"[_BEG_]"},` +
		`{"text":" Save","offsets":{"from":200,"to":500}},{"text":" 40% today.","offsets":{"from":500,"to":1500}}]}]}`,
	"whisper.cpp, in pieces": `{"transcription":[{"offsets":{"from":200,"to":200},"text":""},{"offsets":{"from":200,"to":500},"text":" Save"},` +
		`{"offsets":{"from":500,"to":900},"text":" 40"},{"offsets":{"from":900,"to":1000},"text":"%"},` +
		`{"offsets":{"from":1000,"to":1200},"text":" to"},{"offsets":{"from":1200,"to":1500},"text":"day."}]}`,
	"whisper.cpp, cut in a word": `{"transcription":[{"offsets":{"from":200,"to":1200},"text":" Save 40% to"},{"offsets":{"from":1200,"to":1500},"text":"day."}]}`,
	"transformers, by word":      `{"chunks":[{"text":" Save","timestamp":[0.2,0.5]},{"text":" 40%","timestamp":[0.5,1]},{"text":" today.","timestamp":[1,1.5]}]}`,
	"assemblyai": `{"text":"Save 40% today.","words":[{"text":"Save","start":200,"end":500,"confidence":1,"speaker":null},` +
		`{"text":"40%","start":500,"end":1000},{"text":"today.","start":1000,"end":1500}],"utterances":null}`,
	"assemblyai, sentences": `{"sentences":[{"text":"Save 40% today.","start":200,"end":1500,"words":[{"text":"Save","start":200,"end":500,"confidence":1},` +
		`{"text":"40%","start":500,"end":1000},{"text":"today.","start":1000,"end":1500}]}]}`,
	"elevenlabs": `{"text":"Save 40% today.","words":[{"text":"Save","start":0.2,"end":0.5,"type":"word"},{"text":" ","start":0.5,"end":0.6,"type":"spacing"},` +
		`{"text":"40%","start":0.6,"end":1},{"text":" "},{"text":"today.","start":1,"end":1.5}]}`,
	"deepgram": `{"results":{"channels":[{"alternatives":[{"transcript":"Save 40% today.","words":[{"word":"save","start":0.2,"end":0.5,"punctuated_word":"Save"},` +
		`{"word":"40%","start":0.5,"end":1},{"word":"today","start":1,"end":1.5,"punctuated_word":"today."}]}]}]}}`,
	"google": `{"results":[{"alternatives":[{"transcript":"Save 40% today.","words":[{"startTime":"0.200s","endTime":"0.500s","word":"Save"},` +
		`{"word":"40%"},{"startTime":"1s","endTime":"1.500s","word":"today."}]}]},{"alternatives":[{"words":[{"word":"Save","speakerTag":1}]}]}]}`,
	"speechmatics": `{"results":[{"alternatives":[{"content":"Save"}],"start_time":0.2,"end_time":0.5},{"alternatives":[{"content":"40%"}]},` +
		`{"alternatives":[{"content":"today"}],"start_time":1,"end_time":1.5},{"alternatives":[{"content":"."}],"start_time":1.5,"end_time":1.5}]}`,
	"amazon": `{"results":{"transcripts":[{"transcript":"Save 40% today."}],"items":[{"alternatives":[{"content":"Save"}],"start_time":"0.2","end_time":"0.5"},` +
		`{"alternatives":[{"content":"40%"}]},{"alternatives":[{"content":"today"}],"start_time":"1","end_time":"1.5"},{"alternatives":[{"content":"."}]}]}}`,
	"azure, batch": `{"combinedRecognizedPhrases":[],"recognizedPhrases":[{"offsetInTicks":2000000.0,"durationInTicks":13000000.0,` +
		`"nBest":[{"display":"Save 40% today.","words":[{"word":"save"},{"word":"forty"},{"word":"percent"},{"word":"today"}]}]}]}`,
	"azure, fast": `{"combinedPhrases":[],"phrases":[{"offsetMilliseconds":200,"durationMilliseconds":1300,"text":"Save 40% today."}]}`,
	"rev": `{"monologues":[{"elements":[{"value":"Save","ts":0.2,"end_ts":0.5},{"value":" "},{"value":"40%"},{"value":" "},` +
		`{"value":"today","ts":1,"end_ts":1.5},{"value":"."}]}]}`,
	"vosk": `{"result":[{"conf":1,"end":0.5,"start":0.2,"word":"Save"},{"word":"40%"},{"end":1.5,"start":1,"word":"today."}],"text":"Save 40% today."}`,
	"json3": `{"events":[{"tStartMs":0,"dDurationMs":9000,"id":1},{"tStartMs":200,"dDurationMs":1300,"segs":[{"utf8":"Save"},` +
		`{"utf8":" 40%","tOffsetMs":300},{"utf8":" today.","tOffsetMs":800}]},{"tStartMs":1400,"aAppend":1,"segs":[{"utf8":"\n"}]}]}`,
	"remotion":               `[{"text":"Save","startMs":200,"endMs":500},{"text":" 40%","startMs":500,"endMs":900},{"text":" today.","startMs":900,"endMs":1500}]`,
	"youtube-transcript-api": `[{"text": "Save 40% today.", "start": 0.2, "duration": 1.3}]`,
}

// asSRT returns the cues of a transcript, each on one line.
func asSRT(t *testing.T, transcript string) []string {
	t.Helper()
	rec := splicetest.Read(t, Format, format.Words, transcript)
	if rec.Err != nil {
		t.Fatal(rec.Err)
	}
	var cues []string
	for cue := range strings.SplitSeq(strings.TrimSpace(splicetest.Write(t, srt.Format, noOptions, rec)), "\n\n") {
		_, cue, _ = strings.Cut(cue, "\n")
		cues = append(cues, strings.NewReplacer("00:00:", "", " --> ", "-", "\n", "|").Replace(cue))
	}
	return cues
}

func TestCues(t *testing.T) {
	const two = `"segments":[{"start":0,"end":1.2,"text":" Hello there."},{"start":1.2,"end":2.4,"text":" There we go, now."}]`
	ofTwo := []string{"00,000-01,200|Hello there.", "01,200-02,400|There we go, now."}
	loose := func(starts ...float64) string {
		words := strings.Fields("Hello there There we go now")
		for i, word := range words {
			words[i] = fmt.Sprintf(`{"word":%q,"start":%v,"end":%[2]v}`, word, starts[i])
		}
		return `{` + two + `,"words":[` + strings.Join(words, ",") + `]}`
	}
	for name, c := range map[string]struct {
		in   string
		want []string
	}{
		"a word as late as the next segment": {loose(0, 1.2, 1.2, 1.6, 1.8, 2), ofTwo},
		"a word before its segment":          {loose(0, 0.5, 1.1, 1.15, 1.8, 2), ofTwo},
		"a word that the text lacks": {strings.Replace(loose(0, 0.5, 1.2, 1.6, 1.8, 2), `"we"`, `"oui"`, 1),
			ofTwo},
		"whole seconds": {`[{"start":0,"end":30,"text":"Go"}]`, []string{"00,000-30,000|Go"}},
		"milliseconds":  {`[{"start":0,"end":900,"text":"Go on"}]`, []string{"00,000-00,900|Go on"}},
		"two speakers": {`{"words":[{"text":"Go?","start":0,"end":400,"speaker":"A"},{"text":"No.","start":400,"end":900,"speaker":"B"}]}`,
			[]string{"00,000-00,400|Go?", "00,400-00,900|No."}},
		"two channels": {`{"results":{"channels":[{"alternatives":[{"words":[{"word":"b","start":1,"end":2}]}]},` +
			`{"alternatives":[{"words":[{"word":"a","start":0,"end":1}]}]}]}}`, []string{"00,000-01,000|a", "01,000-02,000|b"}},
		"captions that linger": {`{"events":[{"tStartMs":0,"dDurationMs":4000,"segs":[{"utf8":"go\non"}]},{"tStartMs":1990,"segs":[{"utf8":"\n"}]},` +
			`{"tStartMs":2000,"dDurationMs":3000,"segs":[{"utf8":"home"}]}]}`, []string{"00,000-02,000|go on", "02,000-05,000|home"}},
		"sentences without spaces": {`[{"start":0,"end":2,"text":"实验很好"},{"start":2,"end":5,"text":"再见"}]`,
			[]string{"00,000-02,000|实验很好", "02,000-05,000|再见"}},
		"no times for the words": {`[{"start":0,"end":10,"text":"` + strings.Repeat("word ", 20) + `"}]`,
			[]string{"00,000-05,000|word word word word word|word word word word word", "05,000-10,000|word word word word word|word word word word word"}},
		"no time at the start": {`[{"text":"Go on"},{"start":5,"end":6,"text":"Go home"}]`, []string{"03,000-05,000|Go on", "05,000-06,000|Go home"}},
		"silence":              {`{"text":"","words":[]}`, []string{""}},
	} {
		if got := asSRT(t, c.in); !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}

func TestNoCueHasThreeLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var words, list []string
		for i, n := range rapid.SliceOfN(rapid.IntRange(1, 30), 1, 60).Draw(t, "lengths") {
			words = append(words, strings.Repeat("a", n)+[]string{".", ",", "", "", ""}[n%5])
			list = append(list, fmt.Sprintf(`{"word":%q,"start":%d,"end":%d}`, words[i], i, i+1))
		}
		rec := splicetest.Read(t, Format, format.Words, `[{"words":[`+strings.Join(list, ",")+`]}]`)
		var shown []string
		for _, cue := range rec.Source.(source).Cues {
			lines := strings.Split(cue.Text(), "\n")
			if len(lines) > 2 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > lineLength }) {
				t.Fatalf("a cue has the lines %q", lines)
			}
			shown = append(shown, strings.Fields(cue.Text())...)
		}
		if !slices.Equal(shown, words) {
			t.Fatalf("the cues show %q", shown)
		}
	})
}

func TestEveryKindBecomesTheSameCue(t *testing.T) {
	for name, in := range kinds {
		rec := splicetest.Stress(splicetest.Read(t, Format, format.Words, in), "40%")
		if got, want := splicetest.Write(
			t,
			srt.Format,
			noOptions,
			rec,
		), "1\n00:00:00,200 --> 00:00:01,500\nSave <b>40%</b> today.\n\n"; got != want {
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
		`[{"text":"[Music]","startMs":0,"endMs":900}]`:                                 true,
		`[{"word":"go","text":"To move."}]`:                                            false,
		`[{"id":"1","text":"Go","words":[{"text":"Go","start":0,"end":2,"score":1}]}]`: false,
		`[{"text":"Paris","start":0,"end":5,"confidence":1}]`:                          false,
		`{"id":"1","text":"Go","words":[{"text":"Go","start":0,"end":2}]}`:             false,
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
		`[{"text":"40%","a":-Infinity,"b":Infinity}]`: `[{"text":"40%","a":-Infinity,"b":Infinity,"emphasized_words":["40%"]}]`,
		"[{\n  \"text\": \"Save 40%\"\n}]":            "[{\n  \"text\": \"Save 40%\",\n  \"emphasized_words\": [\"40%\"]\n}]",
		`[{"text":"4","startMs":0},{"text":"0%","startMs":9},{"text":" off","startMs":20}]`: `[` +
			`{"text":"4","startMs":0,"emphasis":0.75,"emphasized":true,"emphasized_words":["40%"]},` +
			`{"text":"0%","startMs":9,"emphasis":0.75,"emphasized":true,"emphasized_words":["40%"]},` +
			`{"text":" off","startMs":20,"emphasis":0.25,"emphasized":false,"emphasized_words":[]}]`,
		`{"words":[{"text":"40%"}],"utterances":[{"words":[{"text":"40%"}]}]}`: `{"words":[{"text":"40%","emphasis":0.75,"emphasized":true}],` +
			`"utterances":[{"words":[{"text":"40%","emphasis":0.75,"emphasized":true}]}]}`,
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
	rec := splicetest.Read(
		t,
		Format,
		format.Words,
		`[{"start":5,"end":6,"text":"a"},{"text":"b"},{"start":9,"end":null,"text":"c"}]`,
	)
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
		if err := splicetest.Read(t, Format, format.Words, in).Err; err == nil ||
			!strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		words := make([]string, n)
		for i := range words {
			words[i] = fmt.Sprintf(`{"text":"word.","start":%d,"end":%d}`, 300*i, 300*i+280)
		}
		file := `{"text":"` + strings.Repeat("word. ", n) + `","words":[` + strings.Join(words, ",") + `]}`
		b.Run(fmt.Sprint(n, " words"), func(b *testing.B) {
			for b.Loop() {
				splicetest.Read(b, Format, format.Words, file)
			}
		})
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
		rec.Source.(source).Words()
		_, _ = splicetest.TryWrite(srt.Format, noOptions, rec) // it may lack times, and must not panic
		out := splicetest.Write(t, Format, noOptions, rec)
		if json.Valid([]byte(in)) && !json.Valid([]byte(out)) ||
			splicetest.Read(t, Format, format.Words, out).Text != rec.Text {
			t.Fatalf("%q became %q", in, out)
		}
	})
}
