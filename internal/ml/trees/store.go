package trees

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/nlpodyssey/safetensors"

	"github.com/salient/salient/internal/ml/tensors"
)

const (
	storeVersion = 1
	mostLeaf     = 1e100 // the greatest size of a leaf's value, so that no sum of them overflows
)

// Store adds the model to a set, as the tensors name.nodes and name.leaves. docs/papers/trees.md gives their layout.
func (m *Model) Store(set tensors.Set, name string) {
	var nodes, leaves []byte
	put := func(numbers ...int) {
		for _, n := range numbers {
			nodes = binary.AppendUvarint(nodes, uint64(n))
		}
	}
	put(storeVersion, int(m.kind), m.columns, m.outputs, len(m.trees))
	for _, t := range m.trees {
		put(len(t.splits), len(t.leaves)/m.leafWidth())
		stack := []ref{t.root()}
		for len(stack) > 0 {
			at := pop(&stack)
			if at.isLeaf() {
				put(2*at.leaf() + 1)
				continue
			}
			s := t.splits[at]
			put(2 * int(s.column))
			nodes = binary.LittleEndian.AppendUint32(nodes, math.Float32bits(s.threshold))
			stack = append(stack, s.children[1], s.children[0])
		}
		for _, v := range t.leaves {
			leaves = binary.LittleEndian.AppendUint64(leaves, math.Float64bits(v))
		}
	}
	set[name+".nodes"] = tensors.Of(nodes, len(nodes))
	set[name+".leaves"] = tensors.Array{Type: safetensors.F64, Shape: []int{len(leaves) / 8}, Bytes: leaves}
}

// Load reads what Store added, and keeps no view of the set. Whatever the tensors hold, it takes memory in proportion
// to their size, and a model that it returns predicts finite numbers.
func Load(set tensors.Set, name string) (*Model, error) {
	nodes, hasNodes := set[name+".nodes"]
	leaves, hasLeaves := set[name+".leaves"]
	if !hasNodes || !hasLeaves {
		return nil, fmt.Errorf("the tensor %[1]s.nodes or %[1]s.leaves is missing", name)
	}
	d := decoder{nodes: nodes.Bytes, leaves: leaves.Bytes}
	d.damaged = nodes.Type != safetensors.U8 || leaves.Type != safetensors.F64
	if version := d.number(1, math.MaxInt32); version > storeVersion {
		return nil, fmt.Errorf("the trees in %s are of version %d, and this Salient reads up to %d; "+
			"install a newer Salient", name, version, storeVersion)
	}
	m := &Model{
		kind:    kind(d.number(0, int(averaged))),
		columns: d.number(1, math.MaxInt32),
		outputs: d.number(1, mostClasses),
	}
	count := d.number(0, len(d.nodes))
	for len(m.trees) < count && !d.damaged {
		m.trees = append(m.trees, d.tree(m))
	}
	if d.damaged || len(d.nodes)+len(d.leaves) > 0 || m.check() != nil {
		return nil, fmt.Errorf("the trees in %s are damaged", name)
	}
	return m, nil
}

// check holds a model that was read to what its trees' shapes do not settle.
func (m *Model) check() error {
	switch {
	case (m.kind == summed) != (m.outputs == 1):
		return fmt.Errorf("its objective cannot have %d outputs", m.outputs)
	case m.kind == averaged && len(m.trees) == 0, m.kind == softmax && len(m.trees)%m.outputs != 0:
		return fmt.Errorf("it has %d trees for %d classes", len(m.trees), m.outputs)
	}
	for _, t := range m.trees {
		for _, s := range t.splits {
			if math.IsNaN(float64(s.threshold)) {
				return errors.New("a threshold is not a number")
			}
		}
		for _, v := range t.leaves {
			if !(math.Abs(v) <= mostLeaf) {
				return fmt.Errorf("a leaf has the value %v", v)
			}
		}
	}
	return nil
}

// decoder consumes the two tensors. Once it has met damage, what it returns is in range but means nothing.
type decoder struct {
	nodes, leaves []byte
	damaged       bool
}

func (d *decoder) number(least, most int) int {
	n, size := binary.Uvarint(d.nodes)
	if d.damaged || size <= 0 || n < uint64(least) || n > uint64(most) {
		d.damaged = true
		return least
	}
	d.nodes = d.nodes[size:]
	return int(n)
}

func (d *decoder) tree(m *Model) tree {
	const splitSize = 5 // at the least
	splits := d.number(0, min(len(d.nodes)/splitSize, math.MaxInt32))
	leaves := d.number(1, min(len(d.leaves)/8/m.leafWidth(), splits+1))
	if d.damaged {
		return tree{}
	}
	t := tree{splits: make([]split, 0, splits), leaves: make([]float64, leaves*m.leafWidth())}
	for i := range t.leaves {
		t.leaves[i] = math.Float64frombits(binary.LittleEndian.Uint64(d.leaves))
		d.leaves = d.leaves[8:]
	}
	// The nodes come in preorder, and each fills the next open place. So no bytes can make a cycle.
	open := []*ref{new(ref)}
	for len(open) > 0 && !d.damaged {
		place, n := pop(&open), d.number(0, math.MaxInt32)
		switch index := n / 2; {
		case n%2 == 1 && index < leaves:
			*place = leafRef(index)
		case n%2 == 0 && index < m.columns && len(t.splits) < splits && len(d.nodes) >= 4:
			*place = ref(len(t.splits))
			threshold := math.Float32frombits(binary.LittleEndian.Uint32(d.nodes))
			t.splits = append(t.splits, split{column: int32(index), threshold: threshold})
			d.nodes = d.nodes[4:]
			open = append(open, &t.splits[*place].children[1], &t.splits[*place].children[0])
		default:
			d.damaged = true
		}
	}
	d.damaged = d.damaged || len(t.splits) != splits
	return t
}
