package caption_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/caption/srt"
	"github.com/salient/salient/internal/format/caption/vtt"
	"github.com/salient/salient/internal/format/caption/whisper"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

const rolling = "WEBVTT\n\n00:00.100 --> 00:02.000\n \nwe<00:00:00.500><c> bake</c>\n\n00:02.000 --> 00:02.010\nwe bake\n \n\n" +
	"00:02.010 --> 00:04.000\nwe bake\nno<00:00:03.000><c> cake</c>\n\n00:04.000 --> 00:04.010\nno cake\n \n\n" +
	"00:04.010 --> 00:05.000\nno cake\n[Music]\n\n00:05.000 --> 00:05.010\n[Music]\n \n"

// cues returns WebVTT in which each cue lasts a second, and the next follows at once.
func cues(texts ...string) string {
	file := "WEBVTT\n"
	for i, text := range texts {
		file += fmt.Sprintf("\n00:%02d.000 --> 00:%02d.000\n%s\n", i, i+1, text)
	}
	return file
}

func TestWordsAndTheirTimes(t *testing.T) {
	for _, c := range []struct {
		from     format.Format
		in, want string // a time that is estimated has a tilde
	}{
		{vtt.Format, rolling, "we 0.1-0.5, bake 0.5-2, no 2.01-3, cake 3-4"},
		{vtt.Format, cues("[sighs] MIA: a bcd", "<00:01.500>ef <i>g</i>h"), "a ~0-0.25, bcd ~0.25-1, ef 1.5-1.75, gh ~1.75-2"},
		{vtt.Format, cues("a", "a\nb", "b\nc"), "a ~0-1, b ~1-2, c ~2-3"},
		{vtt.Format, cues("a", "a b", "a b c"), "a ~0-1, b ~1-2, c ~2-3"},
		{vtt.Format, cues("No.", "No.", "Why?", "So."), "No. ~0-1, No. ~1-2, Why? ~2-3, So. ~3-4"},
		{whisper.Format, `[{"words":[{"word":" Sa","start":1,"end":2},{"word":"ve","start":2,"end":2.5},{"word":" 40%"},` +
			`{"word":" now.","start":3,"end":4}]}]`, "Save 1-2.5, 40% ~2.5-3, now. 3-4"},
		{whisper.Format, `{"events":[{"tStartMs":1000,"dDurationMs":2000,"segs":[{"utf8":"go"},{"utf8":" on","tOffsetMs":500}]}]}`,
			"go ~1-1.5, on 1.5-3"},
	} {
		rec := splicetest.Read(t, c.from, format.Words, c.in)
		var got []string
		for _, w := range rec.Source.(interface{ Words() []caption.Word }).Words() {
			estimated := map[bool]string{false: "~"}[w.Exact]
			got = append(got, fmt.Sprintf("%s %s%v-%v",
				w.At.In(rec.Text), estimated, w.Start.Seconds(), w.End.Seconds()))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q:\ngot  %s\nwant %s", c.in, strings.Join(got, ", "), c.want)
		}
	}
}

func TestRollingCaptionsConvertWithEachWordOnce(t *testing.T) {
	rec := splicetest.Stress(splicetest.Read(t, vtt.Format, format.Words, rolling), "cake")
	want := "1\n00:00:00,100 --> 00:00:02,010\nwe bake\n\n2\n00:00:02,010 --> 00:00:04,010\nno <b>cake</b>\n\n" +
		"3\n00:00:04,010 --> 00:00:05,010\n[Music]\n\n"
	if got := splicetest.Write(t, srt.Format, format.WriteOptions{}, rec); got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	var transcript struct {
		Text     string
		Segments []struct {
			Words []struct {
				Word       string
				Start, End float64
			}
		}
	}
	err := json.Unmarshal([]byte(splicetest.Write(t, whisper.Format, format.WriteOptions{}, rec)), &transcript)
	want = "{ we bake no cake [Music] [{[{we 0.1 0.5} {bake 0.5 2}]} {[{no 2.01 3} {cake 3 4}]} {[]}]}"
	if got := fmt.Sprint(transcript); err != nil || got != want {
		t.Errorf("got %s (error %v), want %s", got, err, want)
	}
}

func TestCaptionsThatDoNotRollConvertWhole(t *testing.T) {
	for _, texts := range [][]string{{"No.", "No.\nI will not.", "Why?"}, {"<u>a</u> b", "a <u>b</u>", "a b"}} {
		got := splicetest.Write(t, srt.Format, format.WriteOptions{},
			splicetest.Read(t, vtt.Format, format.Words, cues(texts...)))
		for _, text := range texts {
			if !strings.Contains(got, ",000\n"+text+"\n\n") {
				t.Errorf("%q lacks %q", got, text)
			}
		}
	}
}

func TestWordsStayInOrderAndInsideTheirCues(t *testing.T) {
	const flash = "\n\n00:01.000 --> 00:01.010\n"
	texts := splicetest.Joined(
		"go",
		"go",
		"on",
		"Al Bo:",
		" ",
		" ",
		"\n",
		"\x01",
		"[",
		"]",
		"(",
		")",
		"&amp;",
		"<i>",
		"<rt>",
		"</ruby>",
		"<00:00.300>",
		"<00:00.600>",
		flash,
		flash,
	)
	rapid.Check(t, func(t *rapid.T) {
		rec := splicetest.StressSome(splicetest.Read(t, vtt.Format, format.Words, cues(texts.Draw(t, "text"))), 0x55)
		if rec.Err != nil {
			return
		}
		splicetest.Write(t, srt.Format, format.WriteOptions{}, rec)
		splicetest.Write(t, whisper.Format, format.WriteOptions{}, rec)
		var last caption.Word
		for _, w := range rec.Source.(interface{ Words() []caption.Word }).Words() {
			if w.Start < 0 || w.End < w.Start || w.Cue == last.Cue && w.Start < last.End ||
				strings.ContainsAny(w.At.In(rec.Text), " \n") {
				t.Fatalf("%+v follows %+v in %q", w, last, rec.Text)
			}
			last = w
		}
	})
}

func FuzzConvert(f *testing.F) {
	f.Add(rolling, uint8(0x55))
	f.Add(cues("a: <ruby>b<rt>c</rt></ruby> &amp;", "a: b (c) &amp;\nd: e"), uint8(0xff))
	f.Fuzz(func(t *testing.T, in string, mask uint8) {
		rec := splicetest.Read(t, vtt.Format, format.Words, in)
		if rec.Err != nil {
			return
		}
		for _, to := range []format.Format{srt.Format, srt.SBV, whisper.Format} {
			out := splicetest.Write(t, to, format.WriteOptions{}, splicetest.StressSome(rec, mask))
			if to.Name == whisper.Format.Name && !json.Valid([]byte(out)) {
				t.Fatalf("%q became %q", in, out)
			}
		}
	})
}
