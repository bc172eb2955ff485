package salient_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/ml/kernel"
)

// The test runs itself again without AVX-512, and that run writes its results to the file that this variable names.
const narrowResults = "SALIENT_TEST_NARROW_RESULTS"

func TestResultsAreTheSameBytesWithAVX2AndAVX512(t *testing.T) {
	long := strings.Repeat(abstract+" ", 8)
	results := string(must(json.Marshal([]any{
		must(small().Emphasize(t.Context(), long, salient.EmphasisOptions{})),
		must(small().Extract(t.Context(), long, salient.KeyphraseOptions{Threshold: 0.01})),
	})))
	if path := os.Getenv(narrowResults); path != "" {
		must(0, os.WriteFile(path, []byte(kernel.Name()+results), 0o600))
		return
	}
	if runtime.GOARCH != "amd64" || !strings.HasPrefix(kernel.Name(), "AVX-512") {
		t.Skip("this processor has no AVX-512")
	}
	path := filepath.Join(t.TempDir(), "results")
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	again.Env = append(os.Environ(), "GODEBUG=cpu.avx512f=off", narrowResults+"="+path)
	if out, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if narrow := string(must(os.ReadFile(path))); narrow != "AVX2"+results {
		t.Errorf("AVX-512 gave %.300s, and the other run %.300s", results, narrow)
	}
}
