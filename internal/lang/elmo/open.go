package elmo

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/edsrzf/mmap-go"

	"github.com/salient/salient/internal/lang/elmo/hdf5"
	"github.com/salient/salient/internal/ml/kernel"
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
		return "", "", fmt.Errorf("cannot find ELMo: %w; name the folder with its %s and %s", err, optionsSuffix, weightsSuffix)
	}
	weights = path
	if info.IsDir() {
		if weights, err = only(path, weightsSuffix); err != nil {
			return "", "", err
		}
	}
	options = strings.TrimSuffix(weights, weightsSuffix) + optionsSuffix
	if _, missing := os.Stat(options); missing != nil {
		options, err = only(filepath.Dir(weights), optionsSuffix)
	}
	return options, weights, err
}

func only(dir, suffix string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !strings.HasSuffix(e.Name(), suffix) })
	if len(entries) != 1 {
		return "", fmt.Errorf("%s has %d files whose names end in %s; put one ELMo's %s and %s in a folder, and name that",
			dir, len(entries), suffix, optionsSuffix, weightsSuffix)
	}
	return filepath.Join(dir, entries[0].Name()), nil
}

// options are the parts of the official file that bear on the result.
type options struct {
	LSTM struct {
		Cells          int     `json:"dim"`
		Projection     int     `json:"projection_dim"`
		Layers         int     `json:"n_layers"`
		CellClip       float32 `json:"cell_clip"`
		ProjectionClip float32 `json:"proj_clip"`
		Skip           bool    `json:"use_skip_connections"`
	} `json:"lstm"`
	CNN struct {
		Embedding struct {
			Width int `json:"dim"`
		} `json:"embedding"`
		Filters    [][2]int `json:"filters"` // {characters covered, count}
		Highways   int      `json:"n_highway"`
		Characters int      `json:"max_characters_per_token"`
		Activation string   `json:"activation"`
	} `json:"char_cnn"`
}

func readOptions(path string) (o options, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return o, err
	}
	if err := json.Unmarshal(data, &o); err != nil {
		return o, err
	}
	const mostCharacters = 1000
	switch {
	case min(o.LSTM.Cells, o.LSTM.Projection, o.LSTM.Layers, o.CNN.Embedding.Width, len(o.CNN.Filters)) < 1:
		return o, errors.New("lstm needs dim, projection_dim and n_layers, and char_cnn needs embedding and filters")
	case o.CNN.Activation != "relu" && o.CNN.Activation != "tanh":
		return o, fmt.Errorf("the activation is %q, and must be relu or tanh", o.CNN.Activation)
	case o.CNN.Characters < 3 || o.CNN.Characters > mostCharacters:
		return o, fmt.Errorf("max_characters_per_token is %d, and must be from 3 to %d", o.CNN.Characters, mostCharacters)
	}
	for _, f := range o.CNN.Filters {
		if f[0] < 1 || f[0] > o.CNN.Characters || f[1] < 1 {
			return o, fmt.Errorf("there cannot be %d filters over %d of a token's %d characters", f[1], f[0], o.CNN.Characters)
		}
	}
	return o, nil
}

func readWeights(path string, o options) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var data mmap.MMap
	if info, err := f.Stat(); err == nil && info.Size() > 0 { // nothing cannot be mapped
		if data, err = mmap.Map(f, mmap.RDONLY, 0); err != nil {
			return nil, err
		}
		defer func() { _ = data.Unmap() }()
	}
	file, err := hdf5.Parse(data)
	if err != nil {
		return nil, err
	}
	l := &loader{file: file, options: o}
	m := &Model{characters: l.characterCNN(), skip: o.LSTM.Skip}
	for direction := range m.lstms {
		for layer := 0; layer < o.LSTM.Layers && l.err == nil; layer++ {
			m.lstms[direction] = append(m.lstms[direction], l.lstm(direction, layer))
		}
	}
	if l.err != nil {
		return nil, l.err
	}
	h := sha256.New()
	fmt.Fprintln(h, o)
	h.Write(data)
	m.Checksum = fmt.Sprintf("sha256:%x", h.Sum(nil))
	return m, nil
}

// loader reads datasets under their official names. It remembers its first error, and after that returns nothing.
type loader struct {
	options
	file *hdf5.File
	err  error
}

// matrix reads a dataset of the given shape, whose last dimension becomes the columns.
func (l *loader) matrix(name string, shape ...int) kernel.Matrix {
	if l.err != nil {
		return kernel.Matrix{}
	}
	values, found, err := l.file.Floats(name)
	if l.err = err; err == nil && !slices.Equal(found, shape) {
		l.err = fmt.Errorf("%s has shape %v, and the options ask for %v; use the options that came with these weights", name, found, shape)
	}
	if l.err != nil {
		return kernel.Matrix{}
	}
	cols := shape[len(shape)-1]
	return kernel.Dense(values, len(values)/cols, cols)
}

// linear reads weights of the given shape, and their bias.
func (l *loader) linear(weights, bias string, shape ...int) linear {
	return linear{l.matrix(weights, shape...), l.matrix(bias, shape[len(shape)-1]).Data}
}

func (l *loader) characterCNN() characterCNN {
	c := characterCNN{length: l.CNN.Characters, activate: relu, embeddings: l.matrix("char_embed", characterIDs, l.CNN.Embedding.Width)}
	if l.CNN.Activation == "tanh" {
		c.activate = tanh
	}
	width := 0
	for i, f := range l.CNN.Filters {
		filters := l.linear(fmt.Sprintf("CNN/W_cnn_%d", i), fmt.Sprintf("CNN/b_cnn_%d", i), 1, f[0], l.CNN.Embedding.Width, f[1])
		c.convolutions = append(c.convolutions, convolution{filters, f[0]})
		width += f[1]
	}
	for i := 0; i < l.CNN.Highways && l.err == nil; i++ {
		group := fmt.Sprintf("CNN_high_%d/", i)
		c.highways = append(c.highways, highway{
			transform: l.linear(group+"W_transform", group+"b_transform", width, width),
			gate:      l.linear(group+"W_carry", group+"b_carry", width, width),
		})
	}
	c.projection = l.linear("CNN_proj/W_proj", "CNN_proj/b_proj", width, l.LSTM.Projection)
	return c
}

func (l *loader) lstm(direction, layer int) lstm {
	group := fmt.Sprintf("RNN_%d/RNN/MultiRNNCell/Cell%d/LSTMCell/", direction, layer)
	cells, p := l.LSTM.Cells, l.LSTM.Projection
	w, bias, projection := l.matrix(group+"W_0", 2*p, 4*cells), l.matrix(group+"B", 4*cells), l.matrix(group+"W_P_0", cells, p)
	if l.err != nil {
		return lstm{}
	}
	return lstm{
		input:      linear{w.Block(0, 0, p, 4*cells), bias.Data},
		recurrent:  w.Block(p, 0, p, 4*cells),
		projection: projection,
		cellClip:   l.LSTM.CellClip, projectionClip: l.LSTM.ProjectionClip,
	}
}
