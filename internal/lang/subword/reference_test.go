package subword

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// tinyNames are the tokenizers in testdata.
var tinyNames = []string{"uncased", "cased", "unclean", "bpe", "bpe-prefix", "bpe-untrimmed", "unigram"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tiny(name string) *Tokenizer {
	return must(Parse(must(os.ReadFile("testdata/" + name + ".json"))))
}

func reloaded(t *Tokenizer) *Tokenizer {
	return must(Unmarshal(must(t.MarshalBinary())))
}

func decode[T any](data []byte) (value T) {
	err := json.Unmarshal(data, &value)
	return must(value, err)
}

func TestGolden(t *testing.T) {
	for _, name := range tinyNames {
		parsed := tiny(name)
		tokenizers := map[string]*Tokenizer{"parsed": parsed, "reloaded": reloaded(parsed)}
		for line := range bytes.Lines(must(os.ReadFile("testdata/" + name + ".golden.jsonl"))) {
			want := decode[struct {
				Text   string
				Pieces [][3]int
			}](line)
			for how, tokenizer := range tokenizers {
				got := [][3]int{}
				for _, p := range tokenizer.Append(nil, want.Text) {
					got = append(got, [3]int{int(p.ID), p.Start, p.End})
				}
				if diff := cmp.Diff(want.Pieces, got); diff != "" {
					t.Errorf("%s, %s, on %+q (-want +got):\n%s", name, how, want.Text, diff)
				}
			}
		}
	}
}

// referenceFiles returns the real tokenizers that `tools/subword_golden.py full` wrote, and their texts.
func referenceFiles(tb testing.TB) (paths, texts []string) {
	dir := os.Getenv("SALIENT_TEST_SUBWORD")
	if dir == "" {
		tb.Skip("SALIENT_TEST_SUBWORD does not name the output of tools/subword_golden.py full")
	}
	paths = must(filepath.Glob(filepath.Join(dir, "*.tokenizer.json")))
	if len(paths) == 0 {
		tb.Fatalf("no tokenizers in %s", dir)
	}
	return paths, decode[[]string](must(os.ReadFile(filepath.Join(dir, "texts.json"))))
}

func TestReference(t *testing.T) {
	paths, texts := referenceFiles(t)
	for _, path := range paths {
		base := strings.TrimSuffix(path, ".tokenizer.json")
		t.Run(filepath.Base(base), func(t *testing.T) {
			tokenizer := reloaded(must(Parse(must(os.ReadFile(path)))))
			want := decode[[]uint32](must(os.ReadFile(base + ".digests.json")))
			var pieces []Piece
			var total, wrong int
			for i, s := range texts {
				pieces = tokenizer.Append(pieces[:0], s)
				total += len(pieces)
				if digest(s, pieces) != want[i] {
					if wrong++; wrong <= 5 {
						t.Errorf("text %d differs: %+.200q", i, s)
					}
				}
			}
			t.Logf("%d texts, %d pieces, %d texts differ", len(texts), total, wrong)
		})
	}
}

// digest is the one that the script's write_full describes.
func digest(s string, pieces []Piece) uint32 {
	codePoints, n := make([]uint32, len(s)+1), uint32(0)
	for i := range s {
		codePoints[i] = n
		n++
	}
	codePoints[len(s)] = n
	var data []byte
	for _, p := range pieces {
		data = binary.LittleEndian.AppendUint32(data, uint32(p.ID))
	}
	for _, p := range pieces {
		data = binary.LittleEndian.AppendUint32(data, codePoints[p.Start])
		data = binary.LittleEndian.AppendUint32(data, codePoints[p.End])
	}
	return crc32.ChecksumIEEE(data)
}

func BenchmarkReference(b *testing.B) {
	paths, _ := referenceFiles(b)
	const s = "We deposited zinc oxide films by atomic layer deposition (ALD) on silicon wafers at 200 °C."
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".tokenizer.json")
		tokenizer := must(Parse(must(os.ReadFile(path))))
		b.Run(name+"/Append", func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			b.ReportAllocs()
			var pieces []Piece
			for b.Loop() {
				pieces = tokenizer.Append(pieces[:0], s)
			}
		})
		b.Run(name+"/Unmarshal", func(b *testing.B) {
			data := must(tokenizer.MarshalBinary())
			for b.Loop() {
				must(Unmarshal(data))
			}
			b.ReportMetric(float64(len(data)), "bytes")
		})
	}
}
