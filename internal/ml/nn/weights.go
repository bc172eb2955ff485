package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/tensors"
)

// Use is what a network's layers are built for.
type Use int

// The uses.
const (
	Int8     Use = iota // inference, with the large layers in integers
	Float32             // inference in floats, the reference for Int8
	Training            // floats with gradients
)

// Param is a tensor that training changes.
type Param struct {
	*Tensor
	Name      string
	RateScale float32 // multiplies the learning rate
	Decay     bool    // whether weight decay applies
}

// Weights makes layers from stored tensors, and stores them again after training. A matrix is stored as floats, or
// as integers with one float step for each row under its name plus ".step". After a fault it makes empty layers, so
// a network is built in straight lines and checks Err once.
type Weights struct {
	Use  Use
	From tensors.Set
	// Fresh, if set, gives random values to the parameters that From lacks.
	Fresh *rand.Rand
	// Rounded has large layers take their products in integers while they train. Their weights stay floats.
	Rounded bool
	// RateScale is given to the parameters that follow.
	RateScale float32

	Params []Param
	Err    error
	stores []func(tensors.Set)
}

const (
	stepSuffix = ".step"
	// leastRounded is the size of the smallest layer whose products are worth rounding.
	leastRounded = 1 << 17
)

// Store returns the layers as they now are, with the large ones in integers. Use must not be Int8.
func (w *Weights) Store() tensors.Set {
	set := tensors.Set{}
	for _, store := range w.stores {
		store(set)
	}
	return set
}

// Linear makes a layer with that many outputs and inputs.
func (w *Weights) Linear(name string, out, in int) *Linear {
	l, limit := &Linear{out: out, in: in}, 0
	if kernel.Packable(out, in) && kernel.Packable(in, out) {
		limit = kernel.WeightLimit
	}
	l.rounded = w.Rounded && limit > 0 && out*in >= leastRounded
	l.bias = w.param(name+".bias", 0, 0, out)
	if w.Use != Int8 || limit == 0 {
		l.weight = w.param(name+".weight", 1/math.Sqrt(float64(3*in)), limit, out, in)
	} else if ints, steps := w.ints(name+".weight", limit, out, in); w.Err == nil {
		l.packed = kernel.PackWeights(ints, steps, l.bias.Data)
		l.transposed = sync.OnceValues(l.packed.Transposed)
	}
	return l
}

// Adapt returns a layer that shares base's weights, and adds an adapter of that rank. A fresh one adds nothing.
// Its second half starts from zero, and so learns faster than its first (Hayou et al., 2024).
func (w *Weights) Adapt(name string, base *Linear, rank int) *Linear {
	l, scale := *base, w.RateScale
	l.down = w.param(name+".down", 1/math.Sqrt(float64(3*l.in)), math.MaxInt8, rank, l.in)
	w.RateScale *= 4
	l.up = w.param(name+".up", 0, math.MaxInt8, rank, l.out)
	w.RateScale = scale
	return &l
}

// Norm makes a layer normalisation.
func (w *Weights) Norm(name string, cols int, epsilon float32) *Norm {
	return &Norm{gain: w.param(name+".weight", 0, 0, cols), bias: w.param(name+".bias", 0, 0, cols), epsilon: epsilon}
}

// Embedding makes a table that is learnt, from zeros. Graph.Pick looks its rows up.
func (w *Weights) Embedding(name string, rows, cols int) *Tensor {
	return w.param(name, 0, 0, rows, cols)
}

// Table makes a table that is not learnt. Training reads it in integers, as the stored model will, unless
// it is too small for that to save much.
func (w *Weights) Table(name string, rows, cols int) *Table {
	t := &Table{cols: cols}
	if w.Use == Float32 || rows*cols < 1<<14 {
		t.floats = w.floats(name, rows, cols)
		w.stores = append(w.stores, func(set tensors.Set) { set[name] = tensors.Of(t.floats, rows, cols) })
		return t
	}
	t.ints, t.steps = w.ints(name, math.MaxInt8, rows, cols)
	w.stores = append(w.stores, func(set tensors.Set) { storeInts(set, name, t.ints, t.steps) })
	return t
}

// Bytes returns a tensor that is only carried along, or nil if there is none.
func (w *Weights) Bytes(name string) []byte {
	data := w.From[name].Bytes
	w.stores = append(w.stores, func(set tensors.Set) { set[name] = tensors.Of(data, len(data)) })
	return data
}

// param makes a vector or a matrix. Fresh values have the given spread. With a limit, it is stored as integers.
func (w *Weights) param(name string, spread float64, limit int, shape ...int) *Tensor {
	rows, cols := 1, shape[len(shape)-1]
	if len(shape) == 2 {
		rows = shape[0]
	}
	var data []float32
	if _, stored := w.From[name]; stored || w.Fresh == nil {
		data = w.floats(name, shape...)
		if _, wereInts := w.From[name].Int8s(); wereInts && w.Use == Training && w.Err == nil {
			dither(data, w.floats(name+stepSuffix, rows), limit)
		}
	} else {
		data = kernel.Aligned[float32](rows * cols)
		for i := range data {
			data[i] = float32(spread * w.Fresh.NormFloat64())
		}
	}
	if w.Err != nil {
		return nil
	}
	t := &Tensor{Matrix: kernel.Dense(data, rows, cols)}
	if w.Use == Training {
		t.Grad, t.learns = kernel.Aligned[float32](len(data)), true
		w.Params = append(w.Params, Param{Tensor: t, Name: name, RateScale: w.RateScale, Decay: spread > 0})
	}
	w.stores = append(w.stores, func(set tensors.Set) {
		if limit == 0 {
			set[name] = tensors.Of(slices.Clone(data), shape...)
			return
		}
		ints, steps := quantize(data, rows, limit)
		storeInts(set, name, ints, steps)
	})
	return t
}

// get checks a tensor's shape before anything of that size is allocated.
func (w *Weights) get(name string, shape ...int) (a tensors.Array) {
	if w.Err == nil {
		a, w.Err = w.From.Get(name, shape...)
	}
	return a
}

func (w *Weights) floats(name string, shape ...int) []float32 {
	a := w.get(name, shape...)
	if w.Err != nil {
		return nil
	}
	data := kernel.Aligned[float32](a.Len())
	if ints, ok := a.Int8s(); ok && len(shape) == 2 {
		for i, step := range w.floats(name+stepSuffix, shape[0]) {
			for j := i * shape[1]; j < (i+1)*shape[1]; j++ {
				data[j] = step * float32(ints[j])
			}
		}
	} else if err := a.ReadFloats(data); err != nil {
		w.Err = fmt.Errorf("%s: %w", name, err)
	}
	return data
}

// ints returns stored integers without copying them, and rounds stored floats.
func (w *Weights) ints(name string, limit, rows, cols int) (ints []int8, steps []float32) {
	if ints, ok := w.get(name, rows, cols).Int8s(); ok {
		return ints, w.floats(name+stepSuffix, rows)
	}
	data := w.floats(name, rows, cols)
	if w.Err != nil {
		return nil, nil
	}
	return quantize(data, rows, limit)
}

func quantize(data []float32, rows, limit int) (ints []int8, steps []float32) {
	ints, steps = make([]int8, len(data)), make([]float32, rows)
	cols := len(data) / rows
	for i := range steps {
		steps[i] = kernel.Quantize(ints[i*cols:][:cols], data[i*cols:][:cols], limit)
	}
	return ints, steps
}

// dither moves each weight that was stored as an integer to a random place among those that round to it. A short run
// moves a weight by less than half a step. From the middle of its step none would then change, and rounding would undo
// all that was learnt. A row's greatest weights stay, since they set its step.
func dither(data, steps []float32, limit int) {
	random := rand.New(rand.NewPCG(uint64(len(data)), uint64(math.Float32bits(steps[0]))))
	cols := len(data) / len(steps)
	for i, step := range steps {
		row, greatest := data[i*cols:][:cols], (float32(limit)-0.5)*step
		for j, v := range row {
			if -greatest < v && v < greatest {
				row[j] += 0.98 * (random.Float32() - 0.5) * step
			}
		}
	}
}

func storeInts(set tensors.Set, name string, ints []int8, steps []float32) {
	set[name] = tensors.Of(ints, len(steps), len(ints)/len(steps))
	set[name+stepSuffix] = tensors.Of(steps, len(steps))
}
