package env

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// isolate hides the user's settings, and returns a new home folder.
func isolate(t *testing.T) string {
	prefixes := []string{"HF", "HUGGING", "HUGGINGFACE", "TRANSFORMERS", "XDG", "SALIENT"}
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if prefix, _, _ := strings.Cut(name, "_"); slices.Contains(prefixes, prefix) {
			t.Setenv(name, "")
		}
	}
	dir := t.TempDir()
	setHome(t, dir)
	return dir
}

func setHome(t *testing.T, dir string) {
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
}

func TestEachFolderOverridesTheOneBefore(t *testing.T) {
	home := isolate(t)
	for _, step := range []struct{ name, value, hub, data string }{
		{"HF_HOME", "", ".cache/huggingface/hub", ".cache/salient/data"},
		{"XDG_CACHE_HOME", "~/x", "x/huggingface/hub", "x/salient/data"},
		{"HF_HOME", filepath.Join(home, "h"), "h/hub", "x/salient/data"},
		{"HUGGINGFACE_HUB_CACHE", "~/old", "old", "x/salient/data"},
		{"HF_HUB_CACHE", "~/c", "c", "x/salient/data"},
		{"SALIENT_DATA", "~", "c", ""},
	} {
		t.Setenv(step.name, step.value)
		if HubCache() != filepath.Join(home, step.hub) || Data() != filepath.Join(home, step.data) {
			t.Errorf("%+v: got %s and %s", step, HubCache(), Data())
		}
	}
}

func TestNoHomeMeansNoFolder(t *testing.T) {
	isolate(t)
	setHome(t, "")
	if HubCache() != "" || Data() != "" {
		t.Errorf("got %q and %q", HubCache(), Data())
	}
}

func TestToken(t *testing.T) {
	home := isolate(t)
	if err := os.WriteFile(filepath.Join(home, "token"), []byte("saved\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ name, value, want string }{
		{"HF_TOKEN", "", ""},
		{"HF_HOME", home, "saved"},
		{"HUGGING_FACE_HUB_TOKEN", "former", "former"},
		{"HF_TOKEN", " given\n", "given"},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "yes", ""},
	} {
		if t.Setenv(step.name, step.value); HubToken() != step.want {
			t.Errorf("%+v: got %q", step, HubToken())
		}
	}
}

func TestValues(t *testing.T) {
	isolate(t)
	for value, want := range map[string]bool{"": false, "0": false, "1": true, "True": true, "on": true} {
		if t.Setenv("HF_HUB_OFFLINE", value); HubOffline() != want {
			t.Errorf("HF_HUB_OFFLINE=%s: got %v", value, !want)
		}
	}
	t.Setenv("TRANSFORMERS_OFFLINE", "1")
	for value, want := range map[string]bool{"": true, "0": false} {
		if t.Setenv("HF_HUB_OFFLINE", value); HubOffline() != want {
			t.Errorf("TRANSFORMERS_OFFLINE=1 HF_HUB_OFFLINE=%s: got %v", value, !want)
		}
	}
	for value, want := range map[string]time.Duration{"": 0, "soon": 0, "-1": 0, "90": 90, "99999999999999": 1<<31 - 1} {
		if t.Setenv("HF_HUB_ETAG_TIMEOUT", value); HubTimeout() != want*time.Second {
			t.Errorf("HF_HUB_ETAG_TIMEOUT=%s: got %v", value, HubTimeout())
		}
	}
	if t.Setenv("HF_ENDPOINT", "https://mirror.example/hf/"); HubEndpoint() != "https://mirror.example/hf" {
		t.Errorf("got the endpoint %s", HubEndpoint())
	}
}
