package subword

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "github.com/salient/salient/internal/sys/seeded"
)

// checkPieces holds pieces to the promises of Piece.
func checkPieces(t interface{ Fatalf(string, ...any) }, tokenizer *Tokenizer, s string) {
	boundary := make([]bool, len(s)+1)
	for i := range s + " " {
		boundary[i] = true
	}
	var last Piece
	for _, p := range tokenizer.Append(nil, s) {
		if p.ID < 0 || int(p.ID) >= tokenizer.Size() || p.Start > p.End || p.End < last.End || !boundary[p.Start] || !boundary[p.End] {
			t.Fatalf("%+q gives %+v after %+v", s, p, last)
		}
		last = p
	}
}

func TestPiecesAreInOrderAndBetweenCharacters(t *testing.T) {
	parts := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{" ", "  ", "\n", "'s", "the", "é", "\u0301", "한", "İ", "\xff", "\xe5\xae", "\x80"}))
	for _, name := range tinyNames {
		tokenizer := tiny(name)
		rapid.Check(t, func(t *rapid.T) {
			checkPieces(t, tokenizer, strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), ""))
		})
	}
}

func slicesOf(tokenizer *Tokenizer, s string) []string {
	var got []string
	for _, p := range tokenizer.Append(nil, s) {
		got = append(got, s[p.Start:p.End])
	}
	return got
}

func TestInvalidUTF8(t *testing.T) {
	for name, want := range map[string][]string{
		"uncased": {"films"},
		"unclean": {"films"},
		"bpe":     {"\xff", "\xe5\xae", "films"}, // the start of 实 is one of its merges
	} {
		if got := slicesOf(tiny(name), "\xff\xe5\xae films"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// Quadratic work on a word this long would outlast the test's time limit.
func TestHugeWord(t *testing.T) {
	s := strings.Repeat("a", 1<<19)
	wordPiece := tiny("uncased")
	_, _, unknown := wordPiece.Specials()
	if got := wordPiece.Append(nil, s); !slices.Equal(got, []Piece{{unknown, 0, len(s)}}) {
		t.Errorf("WordPiece gives %v", got)
	}
	if got := slicesOf(tiny("bpe"), s); strings.Join(got, "") != s || len(got) > len(s)/2 {
		t.Errorf("BPE gives %d pieces, which are unmerged or do not spell the word", len(got))
	}
	if got := tiny("unigram").Append(nil, s); got[len(got)-1].End != len(s) {
		t.Errorf("Unigram stops at %v", got[len(got)-1])
	}
}

func TestPartsAreSpeltAsInTheWholeText(t *testing.T) {
	const s = "the (ALD) films"
	for _, name := range []string{"uncased", "bpe", "unigram"} {
		tokenizer := tiny(name)
		var got []Piece
		for _, part := range [][2]int{{0, 3}, {4, 9}, {10, 15}} {
			got = tokenizer.AppendPart(got, s, part[0], part[1])
		}
		if want := tokenizer.Append(nil, s); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAnAttachedPartStartsNoWord(t *testing.T) {
	tokenizer := tiny("unigram")
	tokens := tokenizer.model.(sentencePiece).model.tokens
	for s, want := range map[string]string{"( films": "▁films", "((films": "films"} {
		got := ""
		for _, piece := range tokenizer.AppendPart(nil, s, 2, len(s)) {
			got += tokens[piece.ID]
		}
		if got != want {
			t.Errorf("the end of %q is spelt %q, want %q", s, got, want)
		}
	}
}

func TestAppendKeepsDstAndAllocatesNothing(t *testing.T) {
	const s = "The café in İzmir anneals 한국어 films."
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) // its pools drop items
	for _, name := range []string{"uncased", "bpe"} {
		tokenizer := tiny(name)
		pieces := tokenizer.Append([]Piece{{ID: -7}}, "\u0378 "+s)
		if pieces[0].ID != -7 {
			t.Errorf("%s overwrote dst", name)
		}
		if n := testing.AllocsPerRun(20, func() { pieces = tokenizer.Append(pieces[:0], s) }); n > 0 && !race {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for _, name := range tinyNames {
		tokenizer := tiny(name)
		for _, s := range []string{"Never stop learning", "annealed films of 实验室"} {
			want := tokenizer.Append(nil, s)
			group.Go(func() {
				for range 200 {
					if got := tokenizer.Append(nil, s); !slices.Equal(got, want) {
						t.Errorf("%s: got %v, want %v", name, got, want)
						return
					}
				}
			})
		}
	}
	group.Wait()
}

// edited parses a tokenizer of testdata after replacing a part of it.
func edited(t *testing.T, name, old, replacement string) (*Tokenizer, error) {
	before, after, ok := strings.Cut(string(must(os.ReadFile("testdata/"+name+".json"))), old)
	if !ok {
		t.Fatalf("%s has no %s", name, old)
	}
	return Parse([]byte(before + replacement + after))
}

func TestSpecialsAndSize(t *testing.T) {
	template := `"post_processor":{"single":[{"SpecialToken":{"id":"[PAD]"}},{"Sequence":{}},{"SpecialToken":{"id":"[CLS]"}}]},"x":`
	for _, tc := range []struct {
		name, old, replacement string
		want                   [3]int32
	}{
		{"uncased", "", "", [3]int32{2, 3, 1}},
		{"uncased", `"post_processor":`, `"x":`, [3]int32{2, 3, 1}},
		{"uncased", `"post_processor":`, template, [3]int32{0, 2, 1}},
		{"uncased", `"type":"WordPiece",`, "", [3]int32{2, 3, 1}},
		{"bpe", `"type":"BPE",`, "", [3]int32{0, 2, 3}},
	} {
		first, last, unknown := reloaded(must(edited(t, tc.name, tc.old, tc.replacement))).Specials()
		if got := [3]int32{first, last, unknown}; got != tc.want {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
	if size := must(edited(t, "bpe", `"added_tokens":[`, `"added_tokens":[{"id":999,"content":"<mask>","special":true},`)).Size(); size != 1000 {
		t.Errorf("an added token with id 999 gives the size %d", size)
	}
}

func TestParseErrors(t *testing.T) {
	for _, tc := range []struct{ name, old, replacement, want string }{
		{"uncased", `{`, `<html>`, "not a tokenizer.json"},
		{"uncased", `"WordPiece"`, `"WordLevel"`, "model (WordLevel) is not supported; supported are WordPiece"},
		{"uncased", `"BertNormalizer"`, `"NFKC"`, "normalizer (NFKC)"},
		{"uncased", `"BertPreTokenizer"`, `"Metaspace"`, "pre-tokenizer (Metaspace)"},
		{"uncased", `"special":true`, `"special":false`, `added word ("[PAD]")`},
		{"uncased", `"vocab":{`, `"vocab":{"zz":2000000000,`, "ids must be from 0 to"},
		{"uncased", `"vocab":{`, `"vocab":{"zz":-1,`, "ids must be from 0 to"},
		{"uncased", `"vocab":{`, `"vocab":{"zz":2,`, `both "[CLS]" and "zz"`},
		{"uncased", `"vocab":`, `"x":`, "model.vocab"},
		{"uncased", `"unk_token":"[UNK]"`, `"unk_token":"?"`, "no ? token"},
		{"uncased", `_per_word":20`, `_per_word":0`, "max_input_chars_per_word is 0"},
		{"bpe", `"use_regex":true`, `"use_regex":false`, "use_regex"},
		{"bpe", `"ignore_merges":false`, `"ignore_merges":true`, "ignore_merges"},
		{"bpe", `"!":`, `"!!":`, "byte 0x21"},
		{"bpe", `"merges":[`, `"merges":["q q",`, `merge "q q"`},
		{"bpe", `"merges":[`, `"merges":[["a"],`, `merge ["a"]`},
		{"unigram", `{"type":"WhitespaceSplit"}`, `{"type":"Digits"}`, "pre-tokenizer (Digits, Metaspace)"},
		{"unigram", `"always"`, `"first"`, "prepend_scheme (first)"},
		{"unigram", `"split":true`, `"split":false`, "split (false)"},
		{"unigram", `"byte_fallback":false`, `"byte_fallback":true`, "byte_fallback"},
		{"unigram", `"unk_id":3`, `"unk_id":null`, "unk_id"},
		{"unigram", `"vocab":[`, `"vocab":[["a","b"],`, "model.vocab"},
		{"unigram", `_charsmap":"`, `_charsmap":"////`, "precompiled_charsmap is damaged"},
	} {
		if _, err := edited(t, tc.name, tc.old, tc.replacement); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%+v: got %v", tc, err)
		}
	}
}

// body returns a tokenizer's binary form without the checksum.
func body(name string) []byte {
	data := must(tiny(name).MarshalBinary())
	return data[:len(data)-crc32.Size]
}

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(body), crc32.ChecksumIEEE(body))
}

func TestDamagedData(t *testing.T) {
	for _, name := range []string{"uncased", "bpe", "unigram"} {
		good := body(name)
		for i := range good {
			flipped := sealed(good)
			flipped[i] ^= 1
			for how, data := range map[string][]byte{"flipped": flipped, "cut": good[:i], "cut and sealed": sealed(good[:i])} {
				if _, err := Unmarshal(data); err == nil {
					t.Fatalf("%s, %s at %d: no error", name, how, i)
				}
			}
		}
		good[0]++
		if _, err := Unmarshal(sealed(good)); err == nil || !strings.Contains(err.Error(), "version 2") {
			t.Errorf("a newer version gives %v", err)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, name := range tinyNames {
		f.Add(body(name), "İt's  annealed \xff 한국어")
	}
	f.Fuzz(func(t *testing.T, body []byte, s string) {
		if tokenizer, err := Unmarshal(sealed(body)); err == nil {
			checkPieces(t, reloaded(tokenizer), s)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, name := range tinyNames {
		f.Add(must(os.ReadFile("testdata/" + name + ".json")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if tokenizer, err := Parse(data); err == nil {
			checkPieces(t, reloaded(tokenizer), "İt's  annealed \xff 한국어")
		}
	})
}

func TestEveryDecompositionIsKnown(t *testing.T) {
	for r := range rune(utf8.MaxRune + 1) {
		if classOf(r)&decomposes != 0 && utf8.ValidRune(r) && len(appendNFD(nil, r)) == 0 {
			t.Errorf("%U would vanish", r)
		}
	}
}
