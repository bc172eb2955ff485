package vtt

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

var bold format.WriteOptions

// styled and rolling are outputs; without their <b> tags they are the inputs.
const (
	styled = `WEBVTT - a title
Kind: captions

STYLE
::cue(i) { color: red }

NOTE this is
not --> speech

intro
00:01.000 --> 00:02.000 line:10%
<v.loud Mia><i><b>Salt</b> &amp; <b>pepper</b></i> <b>first</b>

1984
00:02.000 --> 00:03.000
<v Mia><b>then oil</b></v> <v Leo><c.red><b>why</b></c>
`
	rolling = "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n \nwe<00:00:01.200><c> <b>doubled</b></c><00:00:01.600><c> our</c>\n\n" +
		"00:00:02.000 --> 00:00:02.010\nwe <b>doubled</b> our\n \n\n" +
		"00:00:01.900 --> 00:00:04.000\nwe <b>doubled</b> our\n<b>profit</b> this year\n\n" +
		"00:00:04.000 --> 00:00:05.000\n<b>profit</b> this year\nand\n\n" +
		"00:00:05.000 --> 00:00:06.000\nand more\n"
)

func plain(s string) string { return strings.NewReplacer("<b>", "", "</b>", "").Replace(s) }

func TestStylingStays(t *testing.T) {
	if got := splicetest.CheckSplice(t, Format, bold, plain(styled), 0xff); got != styled {
		t.Errorf("got %q", got)
	}
	if got, want := splicetest.Read(t, Format, format.Words, styled).Text,
		"Salt & pepper first then oil\n\nwhy"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRollingLinesAreReadOnceAndMarkedEachTime(t *testing.T) {
	if got, want := splicetest.Read(t, Format, format.Words, plain(rolling)).Text,
		"we doubled our profit this year and more"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := splicetest.Emphasize(t, Format, bold, plain(rolling), "doubled", "profit"); got != rolling {
		t.Errorf("got %q", got)
	}
}

func TestAnIDAfterALineOfSpacesIsNotSpeech(t *testing.T) {
	const in = "WEBVTT\n\n00:01.000 --> 00:02.000\nGo\n \ntwo\n00:02.000 --> 00:03.000\nhome\n"
	if got := splicetest.Read(t, Format, format.Words, in).Text; got != "Go home" {
		t.Errorf("got %q", got)
	}
}

func TestColorBringsItsRuleOnce(t *testing.T) {
	got := splicetest.CheckSplice(t, Format, format.WriteOptions{Color: "#fc0"},
		"WEBVTT\n\n00:01.000 --> 00:02.000\nGo\n", 0xff)
	if want := "WEBVTT\n\rSTYLE\n::cue(.colorFFCC00) { color: #ffcc00; }\n\n00:01.000 --> 00:02.000\n<c.colorFFCC00>Go</c>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for in, want := range map[string]string{
		"00:01.000 --> 00:02.000\nGo":         "in.vtt:1: the file does not start with WEBVTT",
		"WEBVTT\n\nid\n00:01.000 --> soon\nx": "in.vtt:4: cannot read the times",
	} {
		if err := splicetest.Read(t, Format, format.Words, in).Err; err == nil ||
			!strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(styled, uint8(0xff))
	f.Add(plain(rolling), uint8(0x55))
	f.Fuzz(func(t *testing.T, in string, mask uint8) { splicetest.CheckSplice(t, Format, bold, in, mask) })
}
