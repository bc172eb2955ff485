package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/hub/hubtest"
)

// expectRun checks a command's exit status, and that its two streams together hold each of parts.
func expectRun(t *testing.T, command string, status int, parts ...string) (stdout string) {
	t.Helper()
	var out, errs strings.Builder
	a := &app{stdin: strings.NewReader(""), stdout: &out, stderr: &errs, getenv: os.Getenv}
	got := a.run(t.Context(), strings.Fields(command))
	for _, part := range parts {
		if all := out.String() + errs.String(); got != status || !strings.Contains(all, part) {
			t.Errorf("salient %s: exit %d, want %d and %q in:\n%s", command, got, status, part, all)
		}
	}
	return out.String()
}

func TestModelsCommand(t *testing.T) {
	h := hubtest.New(t)
	tokenizer, _ := os.ReadFile("../lang/encoder/testdata/bert/tokenizer.json")
	files := map[string]string{
		"config.json":       `{"model_type":"bert"}`,
		"tokenizer.json":    string(tokenizer),
		"model.safetensors": strings.Repeat("w", 2e6),
	}
	first := h.Push("org/tiny", "main", files)
	t.Setenv("HF_ENDPOINT", h.URL)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")

	t.Setenv("HF_HUB_OFFLINE", "1")
	expectRun(
		t,
		"models",
		exitOK,
		"emphasis, keywords, keyphrases  nothing",
		"roberta-large (to download)",
		"No encoders",
	)
	for _, name := range salient.BuiltInModels() {
		expectRun(t, "models", exitOK, "\n"+name+"  ")
		expectRun(t, "keywords --help", exitOK, name)
		expectRun(t, "keywords --model typo -t Hello", exitFailed, `"`+name+`"`)
	}
	expectRun(t, "emphasize --model best -t Hello", exitFailed, "roberta-large", "HF_HUB_OFFLINE")
	expectRun(t, "models pull small", exitOK, "nothing to download")
	expectRun(t, "models pull ../../testdata/models/keyphrases-eelection", exitOK, "nothing to download")
	expectRun(t, "models pull org/tiny", exitFailed, "HF_HUB_OFFLINE")

	t.Setenv("HF_HUB_OFFLINE", "")
	expectRun(t, "models pull", exitUsage, "name an encoder")
	expectRun(t, "models pull org/typo", exitFailed, "check the model's name")
	h.Push(
		"org/chat",
		"main",
		map[string]string{"config.json": `{"model_type":"gpt2"}`, "tokenizer.json": "{}", "model.safetensors": "w"},
	)
	expectRun(t, "models pull org/chat", exitFailed, `"gpt2" is not supported`, "roberta")
	dir := strings.TrimSpace(expectRun(t, "models pull org/tiny", exitOK, first))
	if _, err := os.Stat(filepath.Join(dir, "model.safetensors")); err != nil {
		t.Error(err)
	}
	expectRun(t, "models list", exitOK, "org/tiny  "+first[:7]+"  2.0 MB")

	files["tokenizer.json"] += " "
	second := h.Push("org/tiny", "main", files)
	expectRun(t, "models pull org/tiny", exitOK, first)
	expectRun(t, "models pull --update org/tiny", exitOK, second)
}

func TestDataCommand(t *testing.T) {
	source := httptest.NewServer(http.NotFoundHandler())
	defer source.Close()
	t.Setenv("SALIENT_DATA_ENDPOINT", source.URL)
	t.Setenv("SALIENT_DATA", t.TempDir())
	t.Chdir(t.TempDir())
	own := filepath.Join("own", "emphasis")
	if err := os.MkdirAll(own, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"train.txt", "dev.txt", "test_data.txt"} {
		if err := os.WriteFile(filepath.Join(own, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}

	expectRun(t, "data", exitOK, "emphasis (to download)", "Shirani", "CC BY-SA 4.0")
	expectRun(t, "data list --data own", exitOK, "emphasis (ready)", "scienceie (to download)")
	expectRun(t, "data path", exitOK, os.Getenv("SALIENT_DATA"))
	expectRun(t, "data path emphasis", exitFailed, "'salient data pull emphasis'")
	expectRun(t, "data path emphasis --data own", exitOK, own)
	expectRun(t, "data --data own/emphasis/dev.txt", exitFailed, "is a file")
	expectRun(t, "data pull emphases", exitUsage, "emphasis, scienceie")
	expectRun(t, "data pull scienceie", exitFailed, "by Augenstein et al.", "404", "put your own copy at")
	if out := expectRun(
		t,
		"data pull --data own",
		exitFailed,
		"could not download scienceie, ud-ewt, uner-ewt",
	); out != own+"\n" {
		t.Errorf("printed %q, want only the folder that is ready", out)
	}
}
