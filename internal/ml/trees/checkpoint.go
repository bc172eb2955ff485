package trees

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"

	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/internal/sys/atomicfile"
)

// checkpoint is the file that a run of Boost keeps its trees in. Without a path it does nothing.
type checkpoint struct {
	path        string
	fingerprint string // of the data and the settings, so that one run does not resume another
}

func newCheckpoint(path string, d *Data, labels []float32, p Params) checkpoint {
	if path == "" {
		return checkpoint{}
	}
	p.NumIterations = 0 // a longer run starts with the same trees
	h := crc32.NewIEEE()
	_ = json.NewEncoder(h).Encode(p) // so that a new setting, which is left out at its zero, changes no fingerprint
	write := func(slices ...any) {
		for _, s := range slices {
			_ = binary.Write(h, binary.LittleEndian, s) // numbers always encode, and a hash takes all
		}
	}
	write(d.rows, labels)
	for _, c := range d.columns {
		write(c.cuts, c.rows, c.narrow, c.wide)
	}
	return checkpoint{path, fmt.Sprintf("%dx%d %08x", len(d.rows), len(d.columns), h.Sum32())}
}

func checksum(set tensors.Set) string {
	nodes, leaves := set["trees.nodes"].Bytes, set["trees.leaves"].Bytes
	return fmt.Sprintf("%08x%08x", crc32.ChecksumIEEE(nodes), crc32.ChecksumIEEE(leaves))
}

func (c checkpoint) save(m *Model) error {
	if c.path == "" {
		return nil
	}
	set := tensors.Set{}
	m.Store(set, "trees")
	return atomicfile.Write(c.path, func(w io.Writer) error {
		return tensors.Write(w, set, map[string]string{"fingerprint": c.fingerprint, "crc32": checksum(set)})
	})
}

// resume returns the trees in the file, if there is one.
func (c checkpoint) resume(d *Data) (trees []tree, err error) {
	if c.path == "" {
		return nil, nil
	}
	err = tensors.Use(c.path, func(set tensors.Set, metadata map[string]string) error {
		switch {
		case metadata["fingerprint"] == "":
			return errors.New("it is not a checkpoint of boosted trees")
		case metadata["fingerprint"] != c.fingerprint:
			return errors.New("it is of a run with other data or settings, which the earlier command would resume")
		case metadata["crc32"] != checksum(set):
			return errors.New("it is damaged")
		}
		m, err := Load(set, "trees")
		if err != nil {
			return err
		}
		trees = m.trees
		return m.checkBins(d)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot resume from %s: %w; delete it to start afresh", c.path, err)
	}
	return trees, nil
}
