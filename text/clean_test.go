package text_test

import (
	"testing"

	"github.com/salient/salient/text"
)

func TestClean(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{"Thin ﬁlms grew by depo-\nsition on self-\nassembled mono\u00adlayers of\nleaf litter.", "Thin films grew by deposition on self-assembled monolayers of leaf litter."},
		{" one\r\ntwo \t\u00a0three\n", "one two three"},
		{"\ufeff Cafe\u0301 ＡＢＣ１ 10² “it’s” X\u2011ray", `Café ABC1 10² "it's" X-ray`},
		{"a\u200bb \u200b c\x00 \xff", "ab c \ufffd"},
		{"X-\nray TiO2-\ncoated DNA-\r\nbinding state-of-\nthe-art DEPO-\nSITION mono\u00ad\nlayer", "X-ray TiO2-coated DNA-binding state-of-the-art DEPOSITION monolayer"},
		{"high-\nest high-\nspeed in-\ndependent size-\ndependent", "highest high-speed independent size-dependent"},
		{"micro-\nand nano -\nyes end-\n\nnext", "micro- and nano - yes end- next"},
		{"👩🏽\u200d🔬", "👩🏽\u200d🔬"},
		{"\r\n", ""},
	} {
		if got := text.Clean(c.in).Text; got != c.want {
			t.Errorf("Clean(%q)\n got %q\nwant %q", c.in, got, c.want)
		}
	}
}

func TestCleanedKeepsPositions(t *testing.T) {
	const s = "  ﬁne\u200b   depo-\nsition \u200bend\n"
	c := text.Clean(s)
	raw := text.Words(s)
	for i, w := range text.Words(c.Text) {
		if got := c.Original(w); got != raw[i] {
			t.Errorf("%q came from %q, want %q", w.In(c.Text), got.In(s), raw[i].In(s))
		}
		if got := c.FromOriginal(raw[i]); got != w {
			t.Errorf("%q became %q, want %q", raw[i].In(s), got.In(c.Text), w.In(c.Text))
		}
	}
	if got := c.Original(text.Span{Start: 1, End: 2}).In(s); got != "ﬁ" {
		t.Errorf("half a ligature came from %q", got)
	}
}

func TestCleanTextCostsNoMemory(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { text.Clean("A well-kept café, 5 µm wide.") }); n != 0 {
		t.Errorf("%v allocations, want none", n)
	}
}
