// Package steps runs a long study as a list of steps whose results are kept in a folder. After a kill, the same study
// reads back what was finished and goes on from there. It also knows how long the rest will take.
//
// A study is planned first and run afterwards:
//
//	votes := steps.Add(plan, "member 1", 40*time.Second, trainAndVote)
//	err := plan.Run(ctx, show)
//	// now *votes is set
package steps

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// Plan is a study's steps, in the order in which they run.
type Plan struct {
	dir   string
	lock  *flock.Flock
	steps []*step
	now   func() time.Time
	// begun says that an earlier run has left results or a checkpoint.
	begun bool
}

type step struct {
	name, path string
	cost       time.Duration
	do         func(context.Context, Step) error // sets result
	result     any                               // a pointer
	done       bool
	took       time.Duration
}

// record is the file of a finished step.
type record struct {
	Step    string  `json:"step"`
	Seconds float64 `json:"seconds"`
	Result  any     `json:"result"`
}

// Step is what a step has to work with.
type Step struct {
	// Checkpoint names a file or folder for the step's own state. It outlasts a kill, and is removed when the step
	// is done.
	Checkpoint string
	// Progress takes the share of the step that is done.
	Progress func(share float64)
}

// Progress is how far a run has come.
type Progress struct {
	Step string
	Done float64 // the share of the whole study, by cost
}

// Settings are whatever a study's results depend on, by the names that a user knows them by. The values are kept as
// JSON, so data is better given as a checksum. A name that an earlier run did not record is not compared.
type Settings map[string]any

// Open returns an empty plan that keeps its results in the folder "steps" of dir. It refuses a folder that another
// run is using, or that holds results of other settings.
func Open(dir string, settings Settings) (*Plan, error) {
	p := &Plan{dir: filepath.Join(dir, "steps"), now: time.Now}
	if err := os.MkdirAll(p.dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", dir, errors.Unwrap(err))
	}
	p.lock = flock.New(p.Path("lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	free, err := p.lock.TryLock()
	switch {
	case errors.Is(err, errors.ErrUnsupported): // some network file systems have no locks
	case err != nil:
		return nil, err
	case !free:
		return nil, fmt.Errorf("another run is using %s; wait for it to end, or name another folder", dir)
	}
	if err := p.claim(settings); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// claim records the settings. Until there is a result or a checkpoint they may change, as a mistyped one has to.
func (p *Plan) claim(settings Settings) error {
	path := p.Path("settings")
	results, err := os.ReadDir(p.dir)
	if err != nil {
		return err
	}
	p.begun = slices.ContainsFunc(results, func(f fs.DirEntry) bool {
		return slices.Contains([]string{".json", ".checkpoint"}, filepath.Ext(f.Name()))
	})
	if !p.begun {
		return writeJSON(path, settings)
	}
	var earlier map[string]json.RawMessage
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &earlier) != nil {
		return fmt.Errorf("%s holds results whose settings are lost; remove it, or name another folder", p.dir)
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		now, err := json.Marshal(settings[name])
		if err != nil {
			return err
		}
		if was, known := earlier[name]; known && !bytes.Equal(now, was) {
			return fmt.Errorf("%s holds another run (%s: %s there, %s here); "+
				"repeat that run's command, or name another folder", filepath.Dir(p.dir), name, was, now)
		}
	}
	return nil
}

// First returns the value that something had when the study began, or "" if that run did not note it. It is for what
// may change between runs though the user repeats the command, and so cannot be a setting.
func (p *Plan) First(name, now string) (string, error) {
	if !p.begun {
		return now, writeJSON(p.Path(name), now)
	}
	var first string
	data, err := os.ReadFile(p.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	err = json.Unmarshal(data, &first)
	return first, err
}

// Close lets other runs use the folder.
func (p *Plan) Close() error { return p.lock.Close() }

// Path names a file or folder that steps share, such as a cache.
func (p *Plan) Path(name string) string { return filepath.Join(p.dir, name) }

// Add appends a step, and returns where its result will be once it has run; later steps may read it there.
// The name must be unique, and the result must survive JSON. cost is about how long the step takes on one core.
func Add[T any](p *Plan, name string, cost time.Duration, do func(context.Context, Step) (T, error)) *T {
	result := new(T)
	s := &step{name: name, path: p.Path(fileName(name)), cost: max(cost, time.Millisecond), result: result}
	s.do = func(ctx context.Context, with Step) (err error) {
		*result, err = do(ctx, with)
		return err
	}
	if slices.ContainsFunc(p.steps, func(other *step) bool { return other.path == s.path }) {
		panic("steps: two steps are named " + name)
	}
	// A result that cannot be read is made again.
	kept := record{Result: result}
	data, err := os.ReadFile(s.path + ".json")
	if err == nil && json.Unmarshal(data, &kept) == nil && kept.Step == name {
		s.done, s.took = true, time.Duration(kept.Seconds*float64(time.Second))
	}
	p.steps = append(p.steps, s)
	return result
}

// fileName is readable, safe on every system, and apart for names that differ only in case or punctuation.
func fileName(step string) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(step), separates)
	return strings.Join(append(words, fmt.Sprintf("%.3x", sha256.Sum256([]byte(step+"\n")))), "-")
}

// Count returns how many steps are done, and how many there are.
func (p *Plan) Count() (done, all int) {
	for _, s := range p.steps {
		if s.done {
			done++
		}
	}
	return done, len(p.steps)
}

// Spent is how long the finished steps took, in this run and earlier ones.
func (p *Plan) Spent() (spent time.Duration) {
	for _, s := range p.steps {
		spent += s.took
	}
	return spent
}

// Left estimates how long the other steps will take. It starts from their costs on this many cores, and trusts the pace
// of the finished steps more, the more of them there are.
func (p *Plan) Left() time.Duration {
	const prior = 60 // seconds of cost, at the pace that the cores promise
	done, all := p.costs()
	pace := (p.Spent().Seconds() + prior/float64(runtime.GOMAXPROCS(0))) / (done.Seconds() + prior)
	return time.Duration(pace * float64(all-done))
}

func (p *Plan) costs() (done, all time.Duration) {
	for _, s := range p.steps {
		all += s.cost
		if s.done {
			done += s.cost
		}
	}
	return done, all
}

// Run does the steps that are not done, in order, and keeps each result as it comes.
func (p *Plan) Run(ctx context.Context, progress func(Progress)) error {
	for _, s := range p.steps {
		if s.done {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		done, all := p.costs()
		start := p.now()
		with := Step{Checkpoint: s.path + ".checkpoint", Progress: func(share float64) {
			progress(Progress{s.name, (float64(done) + share*float64(s.cost)) / float64(all)})
		}}
		with.Progress(0)
		if err := s.do(ctx, with); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		s.done, s.took = true, p.now().Sub(start)
		if err := writeJSON(s.path+".json", record{s.name, s.took.Seconds(), s.result}); err != nil {
			return err
		}
		if err := os.RemoveAll(with.Checkpoint); err != nil {
			return err
		}
	}
	return nil
}

func writeJSON(path string, v any) error {
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(v) })
}
