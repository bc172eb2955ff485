package elmo

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Open loads a model from a folder that has one NAMEoptions.json and one NAMEweights.hdf5, or from the path of such
// weights with their options beside them.
func Open(path string) (*Model, error) {
	optionsPath, weightsPath, err := locate(path)
	if err != nil {
		return nil, err
	}
	o, err := readOptions(optionsPath)
	if err != nil {
		return nil, fmt.Errorf("cannot read ELMo's options in %s: %w", optionsPath, err)
	}
	m, err := readWeights(weightsPath, o)
	if err != nil {
		return nil, fmt.Errorf("cannot read ELMo's weights in %s: %w", weightsPath, err)
	}
	return m, nil
}

// Is reports whether path is meant for Open: an HDF5 file, or a folder that has one.
func Is(path string) bool {
	entries, _ := os.ReadDir(path)
	isHDF5 := func(name string) bool { return filepath.Ext(name) == ".hdf5" }
	return isHDF5(path) || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isHDF5(e.Name()) })
}

const optionsSuffix, weightsSuffix = "options.json", "weights.hdf5"

func locate(path string) (options, weights string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", "", fmt.Errorf("cannot find ELMo: %w; name the folder with its %s and %s",
			err, optionsSuffix, weightsSuffix)
	}
	weights = path
	if info.IsDir() {
		if weights, err = onlyFile(path, weightsSuffix); err != nil {
			return "", "", err
		}
	}
	options = strings.TrimSuffix(weights, weightsSuffix) + optionsSuffix
	if _, missing := os.Stat(options); missing != nil {
		options, err = onlyFile(filepath.Dir(weights), optionsSuffix)
	}
	return options, weights, err
}

func onlyFile(dir, suffix string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !strings.HasSuffix(e.Name(), suffix) })
	if len(entries) != 1 {
		return "", fmt.Errorf("%s has %d files whose names end in %s; "+
			"put one ELMo's %s and %s in a folder, and name that",
			dir, len(entries), suffix, optionsSuffix, weightsSuffix)
	}
	return filepath.Join(dir, entries[0].Name()), nil
}
