package srt

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
	_ "github.com/salient/salient/internal/sys/seeded"
)

var bold, yellow = format.WriteOptions{}, format.WriteOptions{Color: "yellow"}

// file returns cues of a second each, half a second apart.
func file(cues ...string) string {
	var out strings.Builder
	for i, cue := range cues {
		fmt.Fprintf(&out, "%d\n00:00:%02d,000 --> 00:00:%02d,500\n%s\n\n", i+1, i, i, cue)
	}
	return out.String()
}

func TestOnlySpeechIsMarked(t *testing.T) {
	for in, want := range map[string]string{
		`{\an8}[door slams] ♪ Run home ♪`:    `{\an8}[door slams] ♪ <b>Run home</b> ♪`,
		"<i>Salt &amp; pepper</i> first":     "<i><b>Salt</b> &amp; <b>pepper</b></i> <b>first</b>",
		"- MIA: Go.\n- Dr. Lee: No.":         "- MIA: <b>Go</b>.\n- Dr. Lee: <b>No</b>.",
		"MAN (V.O.): (sighs) Go (now)":       "MAN (V.O.): (sighs) <b>Go</b> (now)",
		"<i>[door\nslams]</i> *gasps* >> Go": "<i>[door\nslams]</i> *gasps* >> <b>Go</b>",
		"MIA: GO HOME":                       "MIA: <b>GO HOME</b>",
		"<B>Go</B> home\\Nnow":               "<B>Go</B> <b>home</b>\\N<b>now</b>",
		"-\u00a0OLD\u00a0MAN:\u00a0Go":       "-\u00a0OLD\u00a0MAN:\u00a0<b>Go</b>",
		"1984":                               "<b>1984</b>",
		"at 5:30\n\nsharp":                   "<b>at 5:30</b>\n\n<b>sharp</b>",
		`<font color="red">un</font>real`:    `<font color="red"><b>un</b></font><b>real</b>`,
	} {
		if got := splicetest.Emphasize(t, Format, bold, file(in, "[end]")); got != file(want, "[end]") {
			t.Errorf("got %q, want the cue %q", got, want)
		}
		splicetest.CheckSplice(t, Format, bold, file(in), 0xff)
	}
}

func TestSentencesRunAcrossCues(t *testing.T) {
	for want, in := range map[string]string{
		"We doubled our profit.":     file("We doubled", "[cheers]", "our\nprofit."),
		"we won\n\nwho did":          file("we won", "", "", "who did"),
		"we won\n\nwho did\n\nus":    file("we won", "- who did\n-us"),
		"we won it\n\nwho did":       file("[A]: we won", "[A]: it", "[B]: who did"),
		"it fell to -5 degrees":      file("it fell to\n-5 degrees"),
		"by deposition (ALD) we did": file("by deposition (ALD) we did"),
		"first second":               "00:00:01,000 --> 00:00:02,000\nfirst\n7\n0:0:2.0-->0:0:3.0 X1:5\nsecond",
	} {
		if rec := splicetest.Read(t, Format, format.Spans, in); rec.Text != want || !rec.Running {
			t.Errorf("%q: got %q (error %v), want %q", in, rec.Text, rec.Err, want)
		}
	}
}

func TestDisplayNamesAreSpeakers(t *testing.T) {
	for want, in := range map[string]string{
		"Why?\n\nIt is: blue. Still.\n\nAgain?": file("Host: Why?", "Guest | Lab (she/her): It is: blue.", "Still.", "guest's iPhone: Again?"),
		"go\n\nno":                              file("+1 555-0100: go", "<i>会议室 2:</i>\nno"),
		"a b c d e":                             file("Guest Speaker: a", "b", "c", "Guest Speaker: d", "e"),
		"the rule is: run and hide":             file("the rule is: run", "and hide"),
		"Tip: a b c Tip: d e":                   file("Tip: a", "b", "c", "Tip: d", "e"),
	} {
		if got := splicetest.Read(t, Format, format.Spans, in).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		splicetest.CheckSplice(t, Format, bold, in, 0xff)
	}
}

func TestMarksGoAroundWholeWordsOfMojibake(t *testing.T) {
	got := splicetest.Emphasize(t, Format, bold, file("â™ª â€œdonâ€™tâ€\u009d, cafÃ©."))
	if want := file("â™ª â€œ<b>donâ€™t</b>â€\u009d, <b>cafÃ©</b>."); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSubViewer(t *testing.T) {
	for _, want := range []string{
		"0:00:00.500,0:00:03.200\r\n<b>Knead it</b>\r\n<b>1984</b>\r\n0:00:03.200,0:00:05.900\r\n>> <b>At 5:30</b>,<b>rest</b>.\r\n",
		"[INFORMATION]\n[TITLE]Bread\n[END INFORMATION]\n\n00:00:00.50,00:00:03.20\n<b>Knead</b>[br]<b>it</b>\n",
	} {
		in := strings.NewReplacer("<b>", "", "</b>", "").Replace(want)
		if got := splicetest.CheckSplice(t, SBV, bold, in, 0xff); got != want || !SBV.Sniff([]byte(in)) ||
			Format.Sniff([]byte(in)) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	err := splicetest.Read(t, SBV, format.Words, "0:00:01.000,0:00:02.000\nGo\n\n0:00:0x.000,0:00:04.000\nhome").Err
	if err == nil || !strings.HasPrefix(err.Error(), "in.sbv:4: cannot read the times") {
		t.Errorf("got %v", err)
	}
}

func TestEncodingAndLineEndsStay(t *testing.T) {
	const in, want = "1\r\n00:00:01,000 --> 00:00:02,500\r\nKeep café", "1\r\n00:00:01,000 --> 00:00:02,500\r\nKeep <b>café</b>"
	for _, e := range []format.Encoding{{BOM: true}, {Charset: format.UTF16LE, BOM: true}, {Charset: format.UTF16BE, BOM: true}} {
		for _, lineEnd := range []string{"\r\n", "\r"} {
			save := func(s string) string { return string(e.Encode([]byte(strings.ReplaceAll(s, "\r\n", lineEnd)))) }
			if got := splicetest.Emphasize(t, Format, bold, save(in), "café"); got != save(want) {
				t.Errorf("%+v: got %q", e, got)
			}
		}
	}
}

func TestColor(t *testing.T) {
	got := splicetest.CheckSplice(t, Format, yellow, file("<font color=red>Go</font>, <b>now</b>"), 0xff)
	if want := file(
		`<font color=red><font color="#ffff00">Go</font></font>, <b><font color="#ffff00">now</font></b>`,
	); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for in, want := range map[string]string{
		file("Go") + "2\n00:00:03,000 -> 00:00:04,000\nhome":  "in.srt:6: cannot read the times",
		file("Go") + "2\n00:00:0x,000 --> 00:00:04,000\nhome": "in.srt:6: cannot read the times",
		"Just some text.": "in.srt:1: no line gives times",
	} {
		if err := splicetest.Read(t, Format, format.Words, in).Err; err == nil ||
			!strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
	}
}

func TestTakingOutTheTagsGivesTheInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := file(splicetest.AwkwardText().Draw(t, "first"), splicetest.AwkwardText().Draw(t, "second"))
		out := splicetest.CheckSplice(t, Format, yellow, in, rapid.Uint8().Draw(t, "mask"))
		if strings.NewReplacer(`<font color="#ffff00">`, "", "</font>", "").Replace(out) != in {
			t.Fatalf("%q became %q", in, out)
		}
	})
}

func TestASecondRunChangesNothing(t *testing.T) {
	cues := splicetest.Joined(
		"go",
		"home",
		"MIA",
		"Mia",
		"1",
		":",
		" ",
		" ",
		"\n",
		"\n\n",
		"-",
		">>",
		"[",
		"]",
		"(",
		")",
		"*",
		"♪",
		"<i>",
		"</i>",
		"<b>",
		"</b>",
		"<",
		">",
		"{",
		"}",
		`\`,
		`\N`,
		"&",
		"amp;",
		"\u00a0",
		"\n00:00:01,500 --> 00:00:01,510\n",
	)
	rapid.Check(t, func(t *rapid.T) {
		splicetest.CheckSplice(t, Format, bold, file("go", cues.Draw(t, "cue")), rapid.Uint8().Draw(t, "mask"))
	})
}

func FuzzRead(f *testing.F) {
	f.Add(file(`{\an8}[door] ♪ <i>Run &amp; hide</i>`, "- MIA: Go (now)\\N>> <font color=red>no"), uint8(0xff))
	f.Add("0:00:00.500,0:00:03.200\na b: Go[br]on\n\n0:00:03.200,0:00:05.900\nc: on\n", uint8(0xff))
	f.Fuzz(func(t *testing.T, in string, mask uint8) {
		splicetest.CheckSplice(t, Format, bold, in, mask)
		splicetest.CheckSplice(t, SBV, bold, in, mask)
	})
}
