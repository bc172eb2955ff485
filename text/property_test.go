package text_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

var awkward = []string{
	"a", "Word", "OH", "2", "e.g", "Fig", "http", "://", "self", "and ", " ", "  ", "\n", "\r\n", "\n\n", "\t", ".", ",", "!", "-", "\u2011",
	"'", "’", `"`, "(", ")", "[", "]", "{", "}", "$", `\`, `\(`, `\)`, "_", "^", "@", "#", "%", "+", "/", "\u00ad", "\u200b", "\u200d",
	"\u0301", "\ufe0f", "\u20e3", "\u0600", "ﬁ", "İ", "实", "Ａ", "🎉", "👩🏽\u200d🔬", "🇳", "\xff", "\xe2\x80", "\x00",
	"验室", "カ", "ｶﾞ", "ー", "の", "⼈", "เ", "ก", "้", "ำ", "ข้าว", "ខ្", "မ", "ာ",
}

func TestInvariants(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkInvariants(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 60).Draw(t, "parts"), ""))
	})
}

func FuzzText(f *testing.F) {
	f.Add(strings.Join(awkward, ""))
	f.Add("İZMİR 实验室 tested Teﬂon™ at 5 µm. [Fe(CN)6]3− and CrPS$_4$ (see https://example.org/a), depo-\nsition")
	f.Fuzz(func(t *testing.T, s string) { checkInvariants(t, s) })
}

type failer interface{ Fatalf(string, ...any) }

func checkInvariants(t failer, s string) {
	boundary := map[int]bool{0: true}
	for g := uniseg.NewGraphemes(s); g.Next(); {
		_, end := g.Positions()
		boundary[end] = true
	}
	tokens, sentences := text.Tokens(s), text.Sentences(s)
	for _, spans := range [][]text.Span{tokens, sentences} {
		end := 0
		for _, p := range spans {
			if p.Start < end || p.End <= p.Start || !boundary[p.Start] || !boundary[p.End] {
				t.Fatalf("%v of %q is empty, out of order or inside a grapheme", p, s)
			}
			if lost := text.Tidy(s[end:p.Start]); lost != "" {
				t.Fatalf("%q of %q is in no span", lost, s)
			}
			end = p.End
		}
		if lost := text.Tidy(s[end:]); lost != "" {
			t.Fatalf("%q at the end of %q is in no span", lost, s)
		}
	}

	c := text.Clean(s)
	if !utf8.ValidString(c.Text) || c.Text != strings.Join(strings.Fields(c.Text), " ") {
		t.Fatalf("Clean(%q) = %q", s, c.Text)
	}
	for _, token := range tokens {
		if p := c.FromOriginal(token); p.In(c.Text) == "" || c.Original(p) != token {
			t.Fatalf("%v of %q became %v, which came from %v", token, s, p, c.Original(p))
		}
		if !slices.ContainsFunc(sentences, func(p text.Span) bool { return p.Contains(token) }) {
			t.Fatalf("%v of %q is in no sentence", token, s)
		}
	}

	for unit, length := range map[text.Unit]func(string) int{
		text.Bytes:      func(s string) int { return len(s) },
		text.CodePoints: utf8.RuneCountInString,
		text.UTF16:      func(s string) int { return len(utf16.Encode([]rune(s))) },
	} {
		offsets := text.NewOffsets(s, unit)
		for at := range boundary {
			want := length(s[:at])
			if back, ok := offsets.ToBytes(want); offsets.FromBytes(at) != want || !ok || back != at {
				t.Fatalf("byte %d of %q is %d in %v, want %d; back it is %d, %v", at, s, offsets.FromBytes(at), unit, want, back, ok)
			}
		}
		if _, ok := offsets.ToBytes(length(s) + 1); ok {
			t.Fatalf("an offset past the end of %q was taken in %v", s, unit)
		}
	}
}

func TestOffsetsInsideACodePointAreRefused(t *testing.T) {
	for _, unit := range []text.Unit{text.Bytes, text.UTF16} {
		if at, ok := text.NewOffsets("🎉", unit).ToBytes(1); ok {
			t.Errorf("offset 1 in %v gave byte %d", unit, at)
		}
	}
}

func TestParseUnit(t *testing.T) {
	for name, want := range map[string]text.Unit{"": text.CodePoints, "bytes": text.Bytes, "UTF-16": text.UTF16} {
		if got, err := text.ParseUnit(name); got != want || err != nil {
			t.Errorf("ParseUnit(%q) = %v, %v", name, got, err)
		}
	}
	if _, err := text.ParseUnit("lines"); err == nil {
		t.Error("lines was taken as a unit")
	}
}
