package hub

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/salient/salient/internal/hub/download"
)

func TestRealHub(t *testing.T) {
	if os.Getenv("SALIENT_TEST_HUB") != "1" {
		t.Skip("set SALIENT_TEST_HUB=1 to download 91 MB from the Hugging Face hub")
	}
	const name = "sentence-transformers/all-MiniLM-L6-v2"
	c := FromEnv()
	c.Cache = t.TempDir()
	dir, err := c.Encoder(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	const weights = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"
	if err := download.Checksum(weights).Verify(filepath.Join(dir, "model.safetensors")); err != nil {
		t.Error(err)
	}
	c.Offline = true
	if again, err := c.Encoder(t.Context(), name); again != dir || err != nil {
		t.Errorf("offline: got %q, %v, want %q", again, err, dir)
	}
}
