// Package resume lets a run that was cut off go on where it stopped.
//
// It keeps the model's results in a journal, and knows nothing of output formats. The next run reads its input and
// writes its output from the start, as any run does, but takes results from the journal for as long as that lasts.
// So it ends with the bytes of an unbroken run, even in a format that cannot be appended to.
//
// The state is a folder beside the output:
//
//	lock        held while a run is at work
//	state.json  the version of this layout, and what the run depends on
//	journal     frames of results; see journal.go
//	output/     the output while it is being written
package resume

import (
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

	"github.com/gofrs/flock"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// version changes with the layout of the folder or of the journal.
const version = 1

// Facts are what a run's results depend on, each under the name by which a message can refer to it.
type Facts map[string]string

type header struct {
	Version int   `json:"version"`
	Facts   Facts `json:"facts"`
}

// State is the saved work of a run.
type State struct {
	target, dir string
	lock        *flock.Flock
	journal     *journal
}

// Dir returns the folder that holds the state of the run that writes to target.
func Dir(target string) string { return filepath.Clean(target) + ".resume" }

// Open returns the state of the run that writes to target, which is empty if there is nothing to resume.
// It refuses a state that was saved with other facts, and leaves it as it is.
func Open(target string, facts Facts) (*State, error) {
	s := &State{target: target, dir: Dir(target)}
	if err := os.Mkdir(s.dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot keep the run's state: %w", err)
	}
	isOurs := func(e fs.DirEntry) bool { return slices.Contains([]string{"lock", "state.json", "journal"}, e.Name()) }
	if entries, _ := os.ReadDir(s.dir); len(entries) > 0 && !slices.ContainsFunc(entries, isOurs) {
		return nil, fmt.Errorf("cannot keep the run's state in %s, which holds other files; move them, or give -o another name", s.dir)
	}
	s.lock = flock.New(s.path("lock"))
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot keep the run's state: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another run is writing %s; wait for it, or give -o another name", target)
	}
	if err := s.open(facts); err != nil {
		return nil, errors.Join(err, s.lock.Unlock())
	}
	return s, nil
}

func (s *State) open(facts Facts) error {
	saved, err := os.ReadFile(s.path("state.json"))
	journalInfo, journalErr := os.Stat(s.path("journal"))
	if journalErr != nil || journalInfo.Size() == 0 { // no work to lose
		err = atomicfile.Write(s.path("state.json"), func(w io.Writer) error { return json.NewEncoder(w).Encode(header{version, facts}) })
	} else if err == nil {
		err = s.compare(saved, facts)
	} else {
		err = s.refuse("its state cannot be read")
	}
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(s.path("output")), os.Mkdir(s.path("output"), 0o777)); err != nil {
		return err
	}
	s.journal, err = openJournal(s.path("journal"))
	return err
}

func (s *State) compare(saved []byte, facts Facts) error {
	var h header
	if err := json.Unmarshal(saved, &h); err != nil {
		return s.refuse("its state is damaged")
	}
	if h.Version != version {
		return s.refuse(fmt.Sprintf("its state has version %d, and this program reads version %d", h.Version, version))
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		if was, known := h.Facts[name]; known && was != facts[name] {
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
	return fmt.Sprintf("cannot resume %s: %s; run it as before, or delete %s to start afresh", e.Target, e.Reason, Dir(e.Target))
}

func (s *State) refuse(reason string) error { return &ChangedError{s.target, reason} }

func (s *State) path(name string) string { return filepath.Join(s.dir, name) }

// Scratch returns where to write the output, so that a run that is killed leaves nothing outside the state's
// folder. Finish moves it to the target.
func (s *State) Scratch() string { return filepath.Join(s.path("output"), filepath.Base(s.target)) }

// Close keeps the state for the next run.
func (s *State) Close() error {
	return errors.Join(s.journal.close(), os.RemoveAll(s.path("output")), s.lock.Unlock())
}

// Finish moves the output, if one was written to Scratch, into place, and deletes the state.
func (s *State) Finish() error {
	if _, err := os.Stat(s.Scratch()); err == nil {
		if err := s.moveOutput(); err != nil {
			return errors.Join(err, s.Close())
		}
	}
	// The journal goes first: without it, whatever a kill leaves here counts as nothing to resume.
	return errors.Join(s.Close(), os.Remove(s.path("journal")), os.RemoveAll(s.dir))
}

// moveOutput renames where that is all it takes. To replace a file, whose links and permissions must stay, it copies.
func (s *State) moveOutput() error {
	if _, err := os.Lstat(s.target); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(s.Scratch(), s.target)
	}
	f, err := os.Open(s.Scratch())
	if err != nil {
		return err
	}
	defer f.Close()
	return atomicfile.Write(s.target, func(w io.Writer) error {
		_, err := io.Copy(w, f)
		return err
	})
}
