package salient_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient/salient"
)

func TestAZeroModelIsAnError(t *testing.T) {
	for _, m := range []*salient.Model{nil, {}} {
		path := filepath.Join(t.TempDir(), "model")
		_, emphasisErr := m.Emphasize(t.Context(), "a", salient.EmphasisOptions{})
		_, keywordsErr := m.Keywords(t.Context(), "a", salient.KeywordOptions{})
		_, phrasesErr := m.Extract(t.Context(), "a", salient.KeyphraseOptions{Labels: []string{"metal"}})
		for _, err := range []error{emphasisErr, keywordsErr, phrasesErr, m.Save(path)} {
			if err == nil || !strings.Contains(err.Error(), "salient.Load") {
				t.Errorf("got %v", err)
			}
		}
		if _, err := os.Stat(path); err == nil || m.Info().Jobs != nil {
			t.Errorf("it was saved, or has the jobs %v", m.Info().Jobs)
		}
	}
}
