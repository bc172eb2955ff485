package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Supported returns an error unless the folder's small files describe an encoder that runs here as it does in Python.
// New training asks it. A model that was trained already goes on reading its encoder as it did then.
func Supported(dir string) error {
	config, _, err := readConfig(dir)
	if err != nil {
		return err
	}
	if config.Decoder {
		return errors.New("config.json sets is_decoder, so the model reads only from left to right; choose an encoder")
	}
	if _, err := importTokenizer(dir); err != nil {
		return err
	}
	return checkTokenizerSettings(dir)
}

// checkTokenizerSettings refuses settings that contradict tokenizer.json. Python would let them overrule it.
func checkTokenizerSettings(dir string) error {
	var settings struct {
		Lowercase    *bool `json:"do_lower_case"`
		StripAccents *bool `json:"strip_accents"`
	}
	var tokenizer struct {
		Normalizer struct {
			Type         string
			Lowercase    bool
			StripAccents *bool `json:"strip_accents"`
		}
	}
	err := cmp.Or(readJSON(dir, "tokenizer_config.json", &settings), readJSON(dir, "tokenizer.json", &tokenizer))
	n := tokenizer.Normalizer
	var setting string
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil || n.Type != "BertNormalizer":
		return err
	case *cmp.Or(settings.Lowercase, &n.Lowercase) != n.Lowercase:
		setting = "do_lower_case"
	case settings.StripAccents != nil && *settings.StripAccents != *cmp.Or(n.StripAccents, &n.Lowercase):
		setting = "strip_accents"
	default:
		return nil
	}
	return fmt.Errorf("%s in tokenizer_config.json contradicts tokenizer.json; "+
		"load the model and its tokenizer in Python, write them to a folder with save_pretrained, "+
		"and name that folder", setting)
}

func readJSON(dir, name string, into any) error {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
