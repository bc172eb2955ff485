package caption_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/caption/ass"
	"github.com/salient/salient/internal/format/caption/srt"
	"github.com/salient/salient/internal/format/caption/vtt"
	"github.com/salient/salient/internal/format/caption/whisper"
	"github.com/salient/salient/internal/format/splice/splicetest"
	"github.com/salient/salient/internal/format/unspaced"
	_ "github.com/salient/salient/internal/sys/seeded"
)

var subtitles = []format.Format{srt.Format, srt.SBV, vtt.Format, ass.Format}

const sample = "WEBVTT\n\n00:01.000 --> 00:02.504\n<v Mia>[sighs] <i>Salt &amp; pepper</i>\nfirst\n\n01:00:00.000 --> 01:00:01.000\n \nGo\n"

func TestConversion(t *testing.T) {
	rec := splicetest.Stress(splicetest.Read(t, vtt.Format, format.Words, sample), "pepper")
	for _, c := range []struct {
		to     format.Format
		ending string
	}{
		{srt.Format, "1\n00:00:01,000 --> 00:00:02,504\n[sighs] <i>Salt & <b>pepper</b></i>\nfirst\n\n2\n01:00:00,000 --> 01:00:01,000\nGo\n\n"},
		{srt.SBV, "0:00:01.000,0:00:02.504\n[sighs] <i>Salt & <b>pepper</b></i>\nfirst\n\n1:00:00.000,1:00:01.000\nGo\n\n"},
		{ass.Format, `0:00:01.00,0:00:02.50,Default,Mia,0,0,0,,[sighs] {\i1}Salt & {\b1}pepper{\b0}{\i0}\Nfirst` + "\nDialogue: 0,1:00:00.00,1:00:01.00,Default,,0,0,0,,Go\n"},
		{whisper.Format, `{"word":"pepper","emphasis":0.75,"emphasized":true},{"word":"first","emphasis":0.25,"emphasized":false}]},` +
			`{"id":1,"start":3600,"end":3601,"text":" Go","words":[{"word":"Go","emphasis":0.25,"emphasized":false}]}]}` + "\n"},
	} {
		if got := splicetest.Write(t, c.to, format.WriteOptions{}, rec); !strings.HasSuffix(got, c.ending) {
			t.Errorf("%s: got %q, want it to end in %q", c.to.Name, got, c.ending)
		}
	}
}

// wordsOf overlooks the spaces of a text in a script such as Chinese, where a line may break between any two words.
func wordsOf(s string) []string {
	if unspaced.In(s) {
		return []string{strings.Join(strings.Fields(s), "")}
	}
	return strings.Fields(s)
}

func TestConvertedTextNeverBecomesMarkup(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		said := splicetest.AwkwardText().Draw(t, "text")
		rec := splicetest.Read(t, whisper.Format, format.Words,
			`[{"start":1,"end":2,"text":`+string(format.Marshal(said))+`}]`)
		rec = splicetest.StressSome(rec, rapid.Uint8().Draw(t, "mask"))
		for _, f := range subtitles {
			out := splicetest.Write(t, f, format.WriteOptions{}, rec)
			back := splicetest.Write(t, whisper.Format, format.WriteOptions{}, splicetest.Read(t, f, format.Words, out))
			fields, err := format.ParseMeta([]byte(back))
			if err != nil || !slices.Equal(wordsOf(fields[0].Text()), wordsOf(said)) {
				t.Fatalf("%s %q shows %s (error %v)", f.Name, out, back, err)
			}
		}
	})
}

func TestTextWithoutTimesIsRefused(t *testing.T) {
	untimed := splicetest.Read(t, whisper.Format, format.Words, `{"segments":[{"text":"Go"}]}`)
	for _, f := range subtitles {
		for _, rec := range []format.Record{splicetest.Plain("Go"), untimed} {
			if out, err := splicetest.TryWrite(f, format.WriteOptions{}, rec); !errors.Is(err, caption.ErrNoTimes) ||
				out != "" {
				t.Errorf("%s: got %q and %v", f.Name, out, err)
			}
		}
	}
}

func TestParseColor(t *testing.T) {
	for in, want := range map[string]string{"": "", "Gold": "ffd700", "#FC0": "ffcc00", "00ff7f": "00ff7f"} {
		if got, err := caption.ParseColor(in); got != want || err != nil {
			t.Errorf("%q: got %q and %v", in, got, err)
		}
	}
	for _, in := range []string{"#", "#ffcc", "loud", `red">`} {
		if _, err := caption.ParseColor(in); err == nil {
			t.Errorf("%q is taken for a colour", in)
		}
	}
}

func TestFFmpegReadsEveryCue(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	rec := splicetest.Stress(splicetest.Read(t, vtt.Format, format.Words, sample), "pepper")
	dir := t.TempDir()
	// One run converts all files, because ffmpeg is slow to start.
	var inputs, outputs []string
	want := map[string]string{}
	for _, f := range []format.Format{srt.Format, vtt.Format, ass.Format} {
		for color, marked := range map[string]string{"": `{\b1}pepper{\b0}`, "#ffcc00": "pepper"} {
			n := strconv.Itoa(len(want))
			in, out := filepath.Join(dir, n+f.Extensions[0]), filepath.Join(dir, f.Name+n+".out.ass")
			if err := os.WriteFile(in, []byte(splicetest.Write(t, f, format.WriteOptions{Color: color}, rec)),
				0o600); err != nil {
				t.Fatal(err)
			}
			inputs = append(inputs, "-i", in)
			outputs = append(outputs, "-map", n, out)
			want[out] = marked
		}
	}
	if log, err := exec.Command("ffmpeg",
		slices.Concat([]string{"-v", "warning"}, inputs, outputs)...).CombinedOutput(); err != nil || len(log) > 0 {
		t.Fatalf("ffmpeg: %v: %s", err, log)
	}
	for path, marked := range want {
		got, err := os.ReadFile(path)
		if err != nil || strings.Count(string(got), "Dialogue:") != 2 || !strings.Contains(string(got), marked) {
			t.Errorf("%s lacks a cue or %s: %s (error %v)", filepath.Base(path), marked, got, err)
		}
	}
}

func TestAnEscapeCompletesNoOtherTag(t *testing.T) {
	for said, want := range map[string]string{"<go<b>": "&lt;go&lt;b>", "{y:{i}": "&#123;y:&#123;i}", "<3 <3": "<3 <3"} {
		if got := caption.EscapeTagged(said); got != want {
			t.Errorf("%q became %q, want %q", said, got, want)
		}
	}
}

func TestAReadingStaysApartFromItsBase(t *testing.T) {
	for cue, want := range map[string][2]string{
		"Dream <ruby>big<rt>huge</rt></ruby> today":            {"Dream big today", "Dream <b>big</b> (huge) today"},
		"<ruby>big<rp>(</rp><rt>hu<i>ge</i><rp>)</rp></ruby>!": {"big!", "<b>big</b> (hu<i>ge)</i>!"},
		"<ruby>漢<rt>かん</rt>字<rt>じ</ruby>です":                    {"漢字です", "漢 (かん)字 (じ)です"},
	} {
		rec := splicetest.Read(t, vtt.Format, format.Words, "WEBVTT\n\n00:01.000 --> 00:02.000\n"+cue)
		got := splicetest.Write(t, srt.Format, format.WriteOptions{}, splicetest.Stress(rec, "big"))
		if rec.Text != want[0] || !strings.HasSuffix(got, "\n"+want[1]+"\n\n") {
			t.Errorf("%q reads as %q and became %q", cue, rec.Text, got)
		}
	}
}

func TestASSAsksForItsColoursAsWritten(t *testing.T) {
	got := splicetest.Write(t, ass.Format, format.WriteOptions{}, splicetest.Read(t, vtt.Format, format.Words, sample))
	if info, _, _ := strings.Cut(got, "[V4+ Styles]"); !strings.Contains(info, "\nYCbCr Matrix: None\n") {
		t.Errorf("the header is %q", info)
	}
}
