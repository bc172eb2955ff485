package encoder

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatWouldRunOtherwiseThanInPythonIsRefused(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"tokenizer_config.json", `{"do_lower_case": true, "strip_accents": null}`, ""},
		{"tokenizer_config.json", `{"do_lower_case": false}`, "do_lower_case in"},
		{"tokenizer_config.json", `{"strip_accents": false}`, "strip_accents in"},
		{"config.json", `{"model_type": "bert", "is_decoder": true}`, "is_decoder"},
		{"tokenizer.json", `{"model": {"type": "WordLevel"}}`, "WordLevel"},
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS("testdata/bert")); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := Supported(dir); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", c.content, err, c.want)
		}
	}
}
