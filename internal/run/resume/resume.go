// Package resume lets a run that was cut off go on where it stopped.
//
// It keeps the model's results in a journal, and knows nothing of output formats. The next run reads its input and
// writes its output from the start, as any run does, but takes results from the journal for as long as that lasts.
// So it ends with the bytes of an unbroken run, even in a format that cannot be appended to.
//
// The state is a folder beside the output, which only its owner can read, since it holds the user's text:
//
//	state.json  the version of this layout, and what the run depends on
//	journal     frames of results; see journal.go
package resume

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// version changes with the layout of the folder or of the journal.
const version = 1

// Facts are what a run's results depend on, each under the name by which a message can refer to it.
type Facts map[string]string

// Run describes the run that saves its work.
type Run struct {
	Facts Facts
	// Defaults stand for the facts that the saved run did not record, because its release had no such option.
	Defaults Facts
	Model    Model
	// Verified says that Facts cover all of the input, so that a record can differ only by how it is read.
	Verified bool
}

// Model identifies a model.
type Model struct {
	Checksum string
	BuiltIn  string // its name, if it is built in, and so changes with the program
}

// modelFact is the name under which the header keeps Model.Checksum.
const modelFact = "the model"

// version1BuiltIns names the models of the release that did not yet record Model.BuiltIn.
var version1BuiltIns = map[string]string{
	"sha256:aedb835c097430fe5ce4b6d304730c544da74dcb3f3eeb8806ca52b09e774e8b": "small",
	"sha256:2135673ed29cf0d057630eadd3adceb5507c860599d5d86c97d5aee4f5b5d146": "best",
}

type header struct {
	Version int    `json:"version"`
	Facts   Facts  `json:"facts"`
	BuiltIn string `json:"built_in,omitempty"`
}

// State is the saved work of a run.
type State struct {
	// ModelChanged says that the saved results are those of another release's built-in model of the same name.
	ModelChanged bool

	run         Run
	target, dir string
	journal     *journal
}

// Dir returns the folder that holds the state of the run that writes to target.
func Dir(target string) string { return filepath.Clean(target) + ".resume" }

// Open returns the state of the run that writes to target, which is empty if there is nothing to resume.
// It refuses a state that was saved with other facts, and leaves it as it is. The caller holds target's lock.
func Open(target string, run Run) (*State, error) {
	s := &State{run: run, target: target, dir: Dir(target)}
	s.run.Facts = Facts{modelFact: run.Model.Checksum}
	maps.Copy(s.run.Facts, run.Facts)
	if err := os.Mkdir(s.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot keep the run's state: %w", err)
	}
	entries, _ := os.ReadDir(s.dir)
	if slices.ContainsFunc(entries, isStrayFile) {
		return nil, fmt.Errorf("cannot keep the run's state in %s, which holds other files; "+
			"move them, or give -o another name", s.dir)
	}
	if err := s.checkOrWriteHeader(); err != nil {
		return nil, err
	}
	var err error
	if s.journal, err = openJournal(s.path("journal")); err != nil {
		return nil, err
	}
	// The first release left these open to all, with its unfinished output. Not every file system has modes.
	_ = errors.Join(os.Chmod(s.dir, 0o700), os.Chmod(s.path("journal"), 0o600), os.Chmod(s.path("state.json"), 0o600))
	_ = os.RemoveAll(s.path("output"))
	return s, nil
}

func isStrayFile(e fs.DirEntry) bool {
	ours := []string{"state.json", "journal", "lock", "output"}
	return !slices.Contains(ours, e.Name()) && !strings.HasPrefix(e.Name(), ".")
}

// checkOrWriteHeader compares the header with this run, or writes it if there is no work to lose.
func (s *State) checkOrWriteHeader() error {
	if info, err := os.Stat(s.path("journal")); err != nil || info.Size() == 0 {
		h := header{Version: version, Facts: s.run.Facts, BuiltIn: s.run.Model.BuiltIn}
		return atomicfile.Write(s.path("state.json"), func(w io.Writer) error { return json.NewEncoder(w).Encode(h) })
	}
	saved, err := os.ReadFile(s.path("state.json"))
	if err != nil {
		return s.refuse("its state cannot be read")
	}
	return s.compare(saved)
}

func (s *State) compare(saved []byte) error {
	var h header
	if err := json.Unmarshal(saved, &h); err != nil {
		return s.refuse("its state is damaged")
	}
	if h.Version != version {
		return s.refuse(fmt.Sprintf("its state has version %d, and this program reads version %d", h.Version, version))
	}
	builtIn := cmp.Or(h.BuiltIn, version1BuiltIns[h.Facts[modelFact]])
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(s.run.Facts)) {
		was, known := h.Facts[name]
		if !known {
			was, known = s.run.Defaults[name]
		}
		switch {
		case !known || was == s.run.Facts[name]:
		case name == modelFact && builtIn != "" && builtIn == s.run.Model.BuiltIn:
			s.ModelChanged = true // the user cannot run it as before
		default:
			changed = append(changed, name)
		}
	}
	if len(changed) > 0 {
		return s.refuse(strings.Join(changed, " and ") + " changed since the run that was cut off")
	}
	return nil
}

// ChangedError says that the saved work belongs to some other run.
type ChangedError struct{ Target, Reason string }

func (e *ChangedError) Error() string {
	return fmt.Sprintf("cannot resume %s: %s; run it as before, or delete %s to start afresh",
		e.Target, e.Reason, Dir(e.Target))
}

func (s *State) refuse(reason string) error { return &ChangedError{s.target, reason} }

func (s *State) path(name string) string { return filepath.Join(s.dir, name) }

// Close keeps the state for the next run.
func (s *State) Close() error { return s.journal.close() }

// Finish deletes the state, once the output is in place.
func (s *State) Finish() error {
	// The journal goes first: without it, whatever a kill leaves here counts as nothing to resume.
	return errors.Join(s.Close(), os.Remove(s.path("journal")), os.RemoveAll(s.dir))
}
