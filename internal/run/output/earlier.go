package output

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// Outcome says what became of the files that earlier runs left in a folder.
type Outcome struct {
	Replaced int
	Removed  []string // they were numbered after records that the input no longer has
	Others   []string // they stay, beside this run's files of the same kind
	Partial  []string // this run's results of damaged inputs, which replaced nothing
}

// removeSurplus removes the files that the current input's numbered records had in an earlier run, and have no more:
// after a run on one line, 2.svg and 3.svg would pass for its results. A record that somebody has worked on stays
// whole.
func (f *Folder) removeSurplus() error {
	surplus := map[string][]string{} // by the stem that the files of one record share
	for _, name := range f.ledger.bySource[f.source.id] {
		stem := strings.TrimSuffix(name, path.Ext(name))
		isOld := !f.written[name] && f.source.extensions[path.Ext(name)] && exists(f.ledger.path(name))
		if isOld && !slices.Contains(surplus[stem], name) {
			surplus[stem] = append(surplus[stem], name)
		}
	}
	for _, stem := range slices.Sorted(maps.Keys(surplus)) {
		if slices.ContainsFunc(surplus[stem], f.mustStay) {
			continue
		}
		for _, name := range surplus[stem] {
			if err := os.Remove(f.ledger.path(name)); err != nil {
				return err
			}
			f.Outcome.Removed = append(f.Outcome.Removed, f.ledger.path(name))
		}
	}
	return nil
}

func (f *Folder) mustStay(name string) bool {
	sum, _ := sumFile(f.ledger.path(name))
	e, ours := f.ledger.find(name, sum)
	return !ours || !e.Numbered || e.Source != f.source.id || f.Inputs.Check(f.ledger.path(name)) != nil
}

func (f *Folder) findOthers() {
	kinds := map[string]bool{}
	for name := range f.written {
		kinds[path.Ext(name)] = true
	}
	for name := range f.ledger.byName {
		if !f.written[name] && (kinds[path.Ext(name)] || len(kinds) == 0) && exists(f.ledger.path(name)) {
			f.Outcome.Others = append(f.Outcome.Others, f.ledger.path(name))
		}
	}
	slices.Sort(f.Outcome.Others)
}
