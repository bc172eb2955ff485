package elmo

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/lang/elmo/hdf5"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The reference ran each list of sentences in order, with the LSTMs' states carried over.
func TestTheTopLayerMatchesAllenNLP(t *testing.T) {
	dir := filepath.Join(os.Getenv("SALIENT_DATA"), "elmo-tiny")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("SALIENT_DATA does not name a folder with elmo-tiny")
	}
	m, worst := must(Open(dir)), 0.0
	var lists [][]string
	must(0, json.Unmarshal(must(os.ReadFile(dir+"/sentences.json")), &lists))
	for k, list := range lists {
		expected, states := must(
			hdf5.Parse(must(os.ReadFile(fmt.Sprintf("%s/lm_embeddings_%d.hdf5", dir, k)))),
		), m.zeroStates(
			1,
		)
		for i, sentence := range list {
			top := m.embed(t.Context(), [][]string{strings.Fields(sentence)}, states)[0][2]
			want, shape, err := expected.Floats(fmt.Sprint(i))
			if err != nil || !slices.Equal(shape, []int{2, top.Rows, 16}) {
				t.Fatalf("sentence %d of list %d has the shape %v: %v", i, k, shape, err)
			}
			for at, v := range want {
				worst = max(worst, math.Abs(float64(v-top.Row(at / 16 % top.Rows)[at/16/top.Rows*16+at%16])))
			}
		}
	}
	if t.Logf("off by at most %.2g", worst); len(lists) != 3 || !(worst <= 1e-5) {
		t.Error("the bar is 1e-5, on three lists")
	}
}

// The test above needs a corpus. These values were recorded from code that passed it, and guard the arithmetic wherever
// that is missing.
func TestTheTinyModelStillGivesItsEmbedding(t *testing.T) {
	want := []float32{-0.230856, 0.670564, 0.314138, 0.694568, -0.027701, -0.400003, -0.143523, -0.267464}
	got := must(must(Open("testdata")).Embed(t.Context(), [][]string{{"rain", "on", "tin"}}))[0].Mean().Row(1)
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASentenceDoesNotDependOnItsBatch(t *testing.T) {
	m := must(Open("testdata"))
	sentences := [][]string{{"tin", "roofs"}, {}, {"rain", "on", "tin", strings.Repeat("é", 99), "."}, {"roofs", "tin"}}
	together := must(m.Embed(t.Context(), sentences))
	for i := range sentences {
		alone := must(m.Embed(t.Context(), sentences[i:i+1]))[0].Mean()
		if alone.Rows != len(sentences[i]) || alone.Cols != m.Width() ||
			!slices.Equal(alone.Data, together[i].Mean().Data) {
			t.Errorf("%q differs alone", sentences[i])
		}
	}
	if a, b := together[0], together[3]; !slices.Equal(a[0].Row(0), b[0].Row(1)) ||
		slices.Equal(a[2].Row(0), b[2].Row(1)) {
		t.Error("context must change a token's states, and not its characters' vector")
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	options, weights := string(
		must(os.ReadFile("testdata/options.json")),
	), string(
		must(os.ReadFile("testdata/weights.hdf5")),
	)
	for _, c := range []struct{ options, weights, want string }{
		{"{}", weights, "lstm needs dim"},
		{strings.Replace(options, `"n_layers": 2`, `"n_layers": 2000000000`, 1), weights, "it has no RNN_0/RNN/MultiRNNCell/Cell2"},
		{strings.Replace(options, `"projection_dim": 4`, `"projection_dim": 5`, 1), weights, "use the options that came with"},
		{options, "", "not an HDF5 file"},
		{options, weights[:len(weights)/2], "cut off"},
		{options, weights[:8] + "\x02" + weights[9:], "plain layout"},
	} {
		dir := t.TempDir()
		must(0, os.WriteFile(dir+"/x_options.json", []byte(c.options), 0o600))
		must(0, os.WriteFile(dir+"/x_weights.hdf5", []byte(c.weights), 0o600))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzHDF5(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/weights.hdf5")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := hdf5.Parse(data); err == nil {
			if values, _, _ := file.Floats("CNN/W_cnn_0"); 4*len(values) > len(data) {
				t.Error("more values than bytes")
			}
		}
	})
}
