package ass

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
	_ "github.com/salient/salient/internal/sys/seeded"
)

var bold format.WriteOptions

func file(style, cue string) string {
	return "[Script Info]\r\nTitle: a test\r\n\r\n[V4+ Styles]\r\nFormat: Name, Bold\r\nStyle: Light,0\r\nStyle: Heavy,-1\r\n\r\n" +
		"[Events]\r\nFormat: Start, End, Style, Name, Text\r\nComment: 0:00:00.00,0:00:01.00,Light,,a note\r\n" +
		"Dialogue: 0:00:01.00,0:00:02.50," + style + ",Mia," + cue + "\r\n"
}

func TestOnlySpeechIsMarked(t *testing.T) {
	// « and » stand for the codes; without them each is the input.
	for _, want := range []string{
		`{\an8\pos(1,2)\bord3\be1}«Go», «home»\N«now»\h«then»`,
		`{\b1}Go{\b0} «home» {\b700}now{\r} «then» {\rHeavy}and`,
		`{a note}«Go» {\t(0,9,\b1)}«home»`,
		`{\p1}m 0 0 l 9 9{\p0}«Go»`,
		`{\k20}«ka»{\k30}«ra» [music]`,
		`«Go», {open brace`,
	} {
		in := file("Light", strings.NewReplacer("«", "", "»", "").Replace(want))
		want = file("Light", strings.NewReplacer("«", `{\b1}`, "»", `{\b0}`).Replace(want))
		if got := splicetest.CheckSplice(t, Format, bold, in, 0xff); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestABoldStyleGetsAColorThatShows(t *testing.T) {
	for own, mark := range map[string]string{"&H00FFFFFF": "&H00CCFF&", "&H0000FFFF": "&HFFE500&", "65535": "&HFFE500&"} {
		styled := strings.NewReplacer("Name, Bold", "Name, Bold, PrimaryColour", "Heavy,-1", "Heavy,-1,"+own).Replace
		got := splicetest.CheckSplice(t, Format, bold, styled(file("Heavy", "Go")), 0xff)
		if want := styled(file("Heavy", `{\c`+mark+`}Go{\c}`)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestColorGivesBackTheColorBefore(t *testing.T) {
	got := splicetest.CheckSplice(t, Format, format.WriteOptions{Color: "#ffcc00"},
		file("Heavy", `Go {\1c&H0000FF&}home`), 0xff)
	if want := file("Heavy", `{\c&H00CCFF&}Go{\c} {\1c&H0000FF&}{\c&H00CCFF&}home{\c&H0000FF&}`); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for in, want := range map[string]string{
		"[Events]\nDialogue: 0,0:00:01.00,soon,Default,,0,0,0,,Go": "in.ass:2: cannot read this Dialogue",
		"[Events]\nDialogue: 0,0:00:01.00,0:00:02.00":              "in.ass:2: cannot read this Dialogue",
		"[Events]\nFormat: Text, Start":                            "in.ass:2: the last field",
		"Just some text.":                                          "in.ass:1: there is no [Events]",
	} {
		if err := splicetest.Read(t, Format, format.Words, in).Err; err == nil ||
			!strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
	}
}

func TestAnyCueKeepsItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		splicetest.CheckSplice(t, Format, bold, file("Light", splicetest.AwkwardText().Draw(t, "cue")),
			rapid.Uint8().Draw(t, "mask"))
	})
}

func FuzzRead(f *testing.F) {
	f.Add(file("Light", `{\b1\c&HFF&}Go{\r} home\N{\p1}m 0{\p0}\{now`), uint8(0xff))
	f.Fuzz(func(t *testing.T, in string, mask uint8) { splicetest.CheckSplice(t, Format, bold, in, mask) })
}
