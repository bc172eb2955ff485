package elmo

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/edsrzf/mmap-go"

	"github.com/salient/salient/internal/lang/elmo/hdf5"
	"github.com/salient/salient/internal/ml/kernel"
)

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
	l.err = err
	if err == nil && !slices.Equal(found, shape) {
		l.err = fmt.Errorf("%s has shape %v, and the options ask for %v; "+
			"use the options that came with these weights", name, found, shape)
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
	c := characterCNN{
		length:     l.CNN.Characters,
		activate:   relu,
		embeddings: l.matrix("char_embed", characterIDs, l.CNN.Embedding.Width),
	}
	if l.CNN.Activation == "tanh" {
		c.activate = tanh
	}
	width := 0
	for i, f := range l.CNN.Filters {
		weights, bias := fmt.Sprintf("CNN/W_cnn_%d", i), fmt.Sprintf("CNN/b_cnn_%d", i)
		filters := l.linear(weights, bias, 1, f[0], l.CNN.Embedding.Width, f[1])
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
	w := l.matrix(group+"W_0", 2*p, 4*cells)
	bias := l.matrix(group+"B", 4*cells)
	projection := l.matrix(group+"W_P_0", cells, p)
	if l.err != nil {
		return lstm{}
	}
	return lstm{
		input:          linear{w.Block(0, 0, p, 4*cells), bias.Data},
		recurrent:      w.Block(p, 0, p, 4*cells),
		projection:     projection,
		cellClip:       l.LSTM.CellClip,
		projectionClip: l.LSTM.ProjectionClip,
	}
}
