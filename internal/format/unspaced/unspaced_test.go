package unspaced

import (
	"strings"
	"testing"
)

func TestCut(t *testing.T) {
	for _, want := range []string{
		"and/or",
		"한국어는,띄어쓰기",
		"我们|研究|“气候”，|农业。",
		"用|Python/Go|写",
		"Go，|Rust",
		"「東京」|へ",
		"ฉัน|ชอบ|กิน|ข้าว ",
	} {
		if got := strings.Join(Cut(strings.ReplaceAll(want, "|", "")), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
