package tensors

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/nlpodyssey/safetensors"
)

var (
	sampleSet      = Set{"a": Of([]float32{1, 2, 3, 4}, 2, 2), "b": Of([]int8{-1}, 1)}
	sampleMetadata = map[string]string{"k": "v"}
)

func written(tb testing.TB, set Set, metadata map[string]string) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := Write(&file, set, metadata); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func TestAFileGivesBackWhatWasWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, written(t, sampleSet, sampleMetadata), 0o600); err != nil {
		t.Fatal(err)
	}
	done := errors.New("done")
	err := Use(path, func(set Set, metadata map[string]string) error {
		if diff := cmp.Diff(sampleSet, set) + cmp.Diff(sampleMetadata, metadata); diff != "" {
			t.Error(diff)
		}
		return done
	})
	if !errors.Is(err, done) {
		t.Error(err)
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	file := string(written(t, sampleSet, sampleMetadata))
	for content, want := range map[string]string{
		"":                       "not a safetensors file",
		"<html>Not found</html>": "not a safetensors file",
		file[:20]:                "cut off within its header",
		file[:len(file)-1]:       "damaged or cut off",
		strings.Replace(file, "[2,2]", "[9,9]", 1): "damaged or cut off",
	} {
		if _, _, err := Parse([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}

func TestGetChecksTheShape(t *testing.T) {
	_, right := sampleSet.Get("a", 2, 2)
	_, wrong := sampleSet.Get("a", 4)
	_, missing := sampleSet.Get("c")
	if right != nil || wrong == nil || missing == nil {
		t.Errorf("the right shape gave %v, a wrong one %v, and a missing name %v", right, wrong, missing)
	}
}

func TestHalfPrecisionIsWidened(t *testing.T) {
	const leastSubnormal = 0x1p-24 // of F16
	want := []float32{1, -2.5, 0, leastSubnormal, float32(math.Inf(-1))}
	for kind, data := range map[safetensors.DType]string{
		safetensors.F16:  "\x00\x3c\x00\xc1\x00\x00\x01\x00\x00\xfc",
		safetensors.BF16: "\x80\x3f\x20\xc0\x00\x00\x80\x33\x80\xff",
	} {
		got := make([]float32, len(want))
		if err := (Array{Type: kind, Bytes: []byte(data)}).ReadFloats(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%v gave %v: %v", kind, got, err)
		}
	}
	if sampleSet["b"].ReadFloats(make([]float32, 1)) == nil {
		t.Error("integers were read as floats")
	}
}

// FuzzParse holds that Parse accepts whatever Write makes, and that whatever else it accepts can be read without a
// panic, and holds no more than the file does.
func FuzzParse(f *testing.F) {
	file := written(f, sampleSet, sampleMetadata)
	f.Add(file)
	f.Add(bytes.Replace(file, []byte("[2,2]"), []byte("[9,9]"), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		wrapped, _, err := Parse(written(t, Set{"data": Of(data, len(data))}, nil))
		if err != nil || !bytes.Equal(wrapped["data"].Bytes, data) {
			t.Fatalf("as a tensor, the bytes came back as %q: %v", wrapped["data"].Bytes, err)
		}

		set, _, _ := Parse(data)
		for name, a := range set {
			size := 1
			for _, n := range a.Shape {
				size *= n
			}
			if size != a.Len() || len(a.Bytes) > len(data) {
				t.Fatalf("%s has the shape %v and %d values", name, a.Shape, a.Len())
			}
			_ = a.ReadFloats(make([]float32, size))
		}
	})
}
