package encoder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/lang/subword"
	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
)

// architecture says where one of Hugging Face's model types keeps each part of the encoder.
type architecture struct {
	layer                                     string // with a verb for the layer's number
	query, key, value                         string
	merge, mergeNorm, up, down, forwardNorm   string
	tokenTypes, positionsStartAfterPaddingRow bool
	prefix                                    string // of all the names, in a model that was saved with a head
}

var bert = architecture{
	layer: "encoder.layer.%d.", query: "attention.self.query", key: "attention.self.key", value: "attention.self.value",
	merge: "attention.output.dense", mergeNorm: "attention.output.LayerNorm",
	up: "intermediate.dense", down: "output.dense", forwardNorm: "output.LayerNorm", tokenTypes: true,
	prefix: "bert.",
}

func architectures() map[string]architecture {
	roberta := bert
	roberta.positionsStartAfterPaddingRow = true
	roberta.prefix = "roberta."
	return map[string]architecture{"bert": bert, "roberta": roberta, "xlm-roberta": roberta, "distilbert": {
		layer: "transformer.layer.%d.", query: "attention.q_lin", key: "attention.k_lin", value: "attention.v_lin",
		merge: "attention.out_lin", mergeNorm: "sa_layer_norm",
		up: "ffn.lin1", down: "ffn.lin2", forwardNorm: "output_layer_norm", prefix: "distilbert.",
	}}
}

// pretrainedConfig is config.json. DistilBERT has its own name for most sizes.
type pretrainedConfig struct {
	Type             string  `json:"model_type"`
	Vocabulary       int     `json:"vocab_size"`
	Positions        int     `json:"max_position_embeddings"`
	PositionKind     string  `json:"position_embedding_type"`
	TokenTypes       int     `json:"type_vocab_size"`
	Padding          int     `json:"pad_token_id"`
	Epsilon          float32 `json:"layer_norm_eps"`
	Width            int     `json:"hidden_size"`
	Inner            int     `json:"intermediate_size"`
	Layers           int     `json:"num_hidden_layers"`
	Heads            int     `json:"num_attention_heads"`
	Activation       string  `json:"hidden_act"`
	Decoder          bool    `json:"is_decoder"`
	DistilWidth      int     `json:"dim"`
	DistilInner      int     `json:"hidden_dim"`
	DistilLayers     int     `json:"n_layers"`
	DistilHeads      int     `json:"n_heads"`
	DistilActivation string  `json:"activation"`
}

func readConfig(dir string) (p pretrainedConfig, a architecture, err error) {
	data, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err != nil {
		return p, a, err
	}
	p = pretrainedConfig{TokenTypes: 2, Padding: 1, Epsilon: 1e-12}
	if err := json.Unmarshal(data, &p); err != nil {
		return p, a, fmt.Errorf("config.json: %w", err)
	}
	a, ok := architectures()[p.Type]
	switch activation := cmp.Or(p.Activation, p.DistilActivation, "gelu"); {
	case !ok:
		err = fmt.Errorf("the architecture %q is not supported; the supported ones are %s (MiniLM is a bert)",
			p.Type, strings.Join(slices.Sorted(maps.Keys(architectures())), ", "))
	case activation != "gelu":
		err = fmt.Errorf("the activation %q is not supported; only gelu is", activation)
	case cmp.Or(p.PositionKind, "absolute") != "absolute":
		err = fmt.Errorf("%q position embeddings are not supported; only absolute ones are", p.PositionKind)
	}
	return p, a, err
}

// folder holds Hugging Face's config.json, tokenizer.json and model.safetensors. The families differ only in names
// and in constants, which are folded into the position table, so nothing else tells them apart.
type folder struct {
	dir       string
	p         pretrainedConfig
	a         architecture
	c         Config
	tokenizer []byte
}

func openFolder(dir string) (f folder, err error) {
	p, a, err := readConfig(dir)
	if err != nil {
		return f, err
	}
	skipped := 0
	if a.positionsStartAfterPaddingRow {
		skipped = max(p.Padding, 0) + 1
	}
	f = folder{dir: dir, p: p, a: a, c: Config{
		Vocabulary: p.Vocabulary, Positions: p.Positions - skipped, Epsilon: p.Epsilon,
		Width: cmp.Or(p.Width, p.DistilWidth), Inner: cmp.Or(p.Inner, p.DistilInner),
		Layers: cmp.Or(p.Layers, p.DistilLayers), Heads: cmp.Or(p.Heads, p.DistilHeads),
	}}
	if err = f.c.validate(); err == nil {
		f.tokenizer, err = importTokenizer(dir)
	}
	return f, err
}

// use lends out the folder's tensors. The file is mapped anew each time, so that no more of it is resident than one
// call reads.
func (f folder) use(read func(tensors.Set) error) error {
	spelling := strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
	return tensors.Use(filepath.Join(f.dir, "model.safetensors"), func(stored tensors.Set, _ map[string]string) error {
		set := tensors.Set{}
		for name, array := range stored {
			set[spelling.Replace(strings.TrimPrefix(name, f.a.prefix))] = array
		}
		return read(set)
	})
}

// take returns the tensors that an importer's step copies, under our names.
func (f folder) take(step func(*importer)) (tensors.Set, error) {
	im := importer{to: tensors.Set{}}
	err := f.use(func(set tensors.Set) error {
		im.from = set
		step(&im)
		return im.err
	})
	return im.to, err
}

// embeddings returns the tokenizer and all that lies below the first layer. If asked to round, it gives the table of
// pieces in integers.
func (f folder) embeddings(round bool) (tensors.Set, error) {
	set, err := f.take(func(im *importer) {
		im.embeddings(f.c, f.p, f.a)
		if !round {
			words := im.read([]string{pretrainedWords}, f.c.Vocabulary, f.c.Width)
			im.to[wordsTensor] = tensors.Of(words, f.c.Vocabulary, f.c.Width)
		}
	})
	set[tokenizerTensor] = tensors.Of(f.tokenizer, len(f.tokenizer))
	if err == nil && round {
		err = f.roundWords(set)
	}
	return set, err
}

func (f folder) layer(i int) (tensors.Set, error) {
	return f.take(func(im *importer) { im.layer(f.c, f.a, i) })
}

// Import reads a pretrained encoder's folder, for all of it to be trained.
func Import(dir string) (Source, error) {
	f, err := openFolder(dir)
	if err != nil {
		return Source{}, err
	}
	all, err := f.embeddings(false)
	if err != nil {
		return Source{}, err
	}
	for i := range f.c.Layers {
		set, err := f.layer(i)
		if err != nil {
			return Source{}, err
		}
		maps.Copy(all, set)
	}
	return Source{Config: f.c, Tensors: all}, nil
}

// Open builds a pretrained encoder that stays as it is. With nn.Int8 it never holds all the floats at once.
func Open(dir string, use nn.Use) (*Encoder, error) {
	f, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	set, err := f.embeddings(use == nn.Int8 && f.c.Vocabulary > blockRows)
	if err != nil {
		return nil, err
	}
	e, err := newEmbeddings(&nn.Weights{Use: use, From: set}, f.c)
	if err != nil {
		return nil, err
	}
	for i := range f.c.Layers {
		w := &nn.Weights{Use: use}
		w.From, w.Err = f.layer(i)
		e.layers = append(e.layers, newLayer(w, f.c, i))
		if w.Err != nil {
			return nil, w.Err
		}
	}
	e.centre()
	return e, nil
}

func importTokenizer(dir string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(dir, "tokenizer.json"))
	if err != nil {
		return nil, err
	}
	tokenizer, err := subword.Parse(data)
	if err != nil {
		return nil, err
	}
	return tokenizer.MarshalBinary()
}

// importer copies tensors to our names, and keeps the first fault.
type importer struct {
	from, to tensors.Set
	err      error
}

// read returns the named tensors, each of that shape, end to end.
func (im *importer) read(names []string, shape ...int) (values []float32) {
	for _, name := range names {
		if im.err != nil {
			return nil
		}
		var a tensors.Array
		if a, im.err = im.from.Get(name, shape...); im.err == nil {
			start := len(values)
			values = append(values, make([]float32, a.Len())...)
			im.err = readFinite(values[start:], a, name)
		}
	}
	return values
}

// readFinite refuses the weights of a training run that diverged, which would be rounded to arbitrary integers.
func readFinite(dst []float32, a tensors.Array, name string) error {
	if err := a.ReadFloats(dst); err != nil {
		return err
	}
	for _, value := range dst {
		if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
			return fmt.Errorf("the tensor %s holds %v; use an earlier checkpoint of this encoder", name, value)
		}
	}
	return nil
}

// module copies a weight of that shape and its bias. Several modules are stacked into one with all their outputs.
func (im *importer) module(to string, from []string, shape ...int) {
	for _, suffix := range []string{".weight", ".bias"} {
		var names []string
		for _, name := range from {
			names = append(names, name+suffix)
		}
		im.to[to+suffix] = tensors.Of(im.read(names, shape...), append([]int{len(from) * shape[0]}, shape[1:]...)...)
		shape = shape[:1]
	}
}

func (im *importer) embeddings(c Config, p pretrainedConfig, a architecture) {
	table := func(name string, rows int) []float32 {
		return im.read([]string{"embeddings." + name + "_embeddings.weight"}, rows, c.Width)
	}
	im.module("encoder.norm", []string{"embeddings.LayerNorm"}, c.Width)
	positions := table("position", p.Positions)
	if a.tokenTypes { // every piece is of the first type
		if types := table("token_type", p.TokenTypes); len(types) > 0 {
			for row := range slices.Chunk(positions, c.Width) {
				kernel.Add(row, row, types)
			}
		}
	}
	if im.err == nil {
		im.to["encoder.positions"] = tensors.Of(positions[(p.Positions-c.Positions)*c.Width:], c.Positions, c.Width)
	}
}

func (im *importer) layer(c Config, a architecture, i int) {
	to, from := layerName(i), fmt.Sprintf(a.layer, i)
	im.module(to+"qkv", []string{from + a.query, from + a.key, from + a.value}, c.Width, c.Width)
	im.module(to+"merge", []string{from + a.merge}, c.Width, c.Width)
	im.module(to+"merge_norm", []string{from + a.mergeNorm}, c.Width)
	im.module(to+"up", []string{from + a.up}, c.Inner, c.Width)
	im.module(to+"down", []string{from + a.down}, c.Width, c.Inner)
	im.module(to+"forward_norm", []string{from + a.forwardNorm}, c.Width)
}
