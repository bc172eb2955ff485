package vectors

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/hub"
	"github.com/salient/salient/internal/hub/hubtest"
	"github.com/salient/salient/internal/ml/tensors"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const glove = "tin 0.5 -1.25\nZinc 2 1e-1\nzinc 3 4\n"

func floats(values ...float32) string { return string(tensors.Of(values).Bytes) }

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(w.Write([]byte(s)))
	must(0, w.Close())
	return b.String()
}

func zipped(namesAndContents ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for pair := range slices.Chunk(namesAndContents, 2) {
		must(must(w.Create(pair[0])).Write([]byte(pair[1])))
	}
	must(0, w.Close())
	return b.String()
}

func opened(t *testing.T, content, member string) (*Table, error) {
	path := filepath.Join(t.TempDir(), "vectors")
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return Open(t.Context(), nil, path+member)
}

func TestEveryFormatGivesTheSameTable(t *testing.T) {
	want := must(opened(t, glove, ""))
	if !slices.Equal(want.Find("TIN"), []float32{0.5, -1.25}) || want.Find("Zinc")[1] != 0.1 ||
		want.Find("ZINC")[1] != 4 ||
		want.Find("lead") != nil {
		t.Errorf("the table is %v", want.rows)
	}
	binary := "3 2\ntin " + floats(0.5, -1.25) + "\nZinc " + floats(2, 0.1) + "\nzinc " + floats(3, 4) + "\n"
	for i, c := range [][2]string{
		{"3 2\n" + glove}, {"\ufeff" + strings.ReplaceAll(glove, "\n", " \r\n")}, {strings.TrimSpace(glove)}, {glove + "tin 7 7\n"},
		{binary}, {gzipped(binary)}, {gzipped(glove)}, {zipped("a.txt", glove)}, {zipped("a.txt", "x 1\n", "b.txt", glove), "#b.txt"},
	} {
		if got, err := opened(t, c[0], c[1]); err != nil || got.Checksum() != want.Checksum() {
			t.Errorf("file %d differs: %v", i, err)
		}
	}
}

func TestThePapersSetsComeFromTheHub(t *testing.T) {
	server, weights := hubtest.New(t), strings.Builder{}
	must(
		0,
		tensors.Write(&weights, tensors.Set{weightsTensor: tensors.Of([]float32{0.5, -1.25, 2, 0.1, 3, 4}, 3, 2)}, nil),
	)
	server.Push("sentence-transformers/average_word_embeddings_komninos", "main",
		map[string]string{vocabularyFile: `{"vocab":["tin","Zinc","zinc"]}`, weightsFile: weights.String()})
	server.Push("stanfordnlp/glove", "main", map[string]string{gloveArchive: "a later version"})
	server.Push(
		"stanfordnlp/glove",
		gloveCommit[1:],
		map[string]string{gloveArchive: zipped("glove.6B.50d.txt", glove, "glove.6B.100d.txt", "x 1\n")},
	)
	client := &hub.Client{Endpoint: server.URL, Cache: t.TempDir()}
	for _, name := range []string{"komninos", "sentence-transformers/average_word_embeddings_komninos", "glove-50"} {
		if got, err := Open(
			t.Context(),
			client,
			name,
		); err != nil ||
			got.Checksum() != must(opened(t, glove, "")).Checksum() {
			t.Errorf("%s differs: %v", name, err)
		}
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	long := strings.Repeat(glove, 50_000) // of more than one block
	for content, want := range map[string]string{
		"":                               "no vectors",
		glove + "lead 1\n":               `line 4 has 1 numbers after "lead", not 2`,
		long + "lead 1 2 3\n":            "line 150001 has 3 numbers",
		glove + "lead 1 NaN\n":           "finite number",
		"4 2\n" + glove:                  "promises 4 words",
		"tin 1 2\rlead 3 4\r":            "lone carriage returns",
		"2000000000 2\ntin " + floats(1): "cut off",
		gzipped(long)[:900]:              "cut off",
		zipped("a", glove, "b", glove):   "it holds a, b; choose one",
		"\xba\x16\x4f\x2f":               "use the .vec file",
	} {
		if _, err := opened(t, content, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAModelCarriesFrequentWordsAndItsOwn(t *testing.T) {
	set := tensors.Set{}
	must(opened(t, glove+"lead 5 6\n", "")).Store(set, "v", 1, []string{"LEAD"})
	got := must(Load(set, "v"))
	if got.Len() != 2 || got.Find("zinc") != nil || math.Abs(float64(got.Find("lead")[0]-5)) > 0.03 {
		t.Errorf("%q are %v", got.words, got.rows)
	}
	delete(set, "v.words")
	if _, err := Load(set, "v"); err == nil {
		t.Error("vectors without words were loaded")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(glove)
	f.Add("1 2\ntin " + floats(1, 2))
	f.Fuzz(func(t *testing.T, content string) {
		if table, err := Read(t.Context(), strings.NewReader(content)); err == nil && len(table.rows) != table.Len() {
			t.Error("words and rows differ")
		}
	})
}

// BenchmarkAMillionWords reads 300 values for each, as text.
func BenchmarkAMillionWords(b *testing.B) {
	var file bytes.Buffer
	values := strings.Repeat(" -0.12345 0.6789 1.0203", 100)
	for i := range 1_000_000 {
		fmt.Fprintf(&file, "w%d%s\n", i, values)
	}
	b.ReportAllocs()
	for b.Loop() {
		must(Read(b.Context(), bytes.NewReader(file.Bytes())))
	}
}
