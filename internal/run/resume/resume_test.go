package resume

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// counter marks each text as one word, refuses "poison", and counts the records that it is given.
type counter int

func (c *counter) Mark(_ context.Context, batch []format.Record) error {
	for i := range batch {
		*c++
		if batch[i].Words = []text.Word{{Text: batch[i].Text, Score: 1.0 / 3}}; batch[i].Text == "poison" {
			batch[i].Err = &format.CodedError{Code: "poisoned", Message: "refused"}
		}
	}
	return nil
}

var (
	facts = Run{Facts: Facts{"--top": "2"}, Model: Model{Checksum: "1", BuiltIn: "small"}}
	texts = []string{"a", "poison", "\xff", "", "e"}
)

// attempt runs the texts in batches of a size, keeps the state, and returns the results and how many were worked out.
func attempt(
	t *testing.T,
	target string,
	facts Run,
	size int,
	texts ...string,
) (results string, worked counter, err error) {
	s, err := Open(target, facts)
	if err != nil {
		return "", 0, err
	}
	defer s.Close()
	m := s.Marker(&worked)
	for chunk := range slices.Chunk(texts, size) {
		var batch []format.Record
		for _, s := range chunk {
			batch = append(batch, format.Record{Document: text.Document{ID: s, Title: "on " + s, Text: s}})
		}
		if err := m.Mark(t.Context(), batch); err != nil {
			return "", 0, err
		}
		for _, rec := range batch {
			results += fmt.Sprintln(rec.Document, rec.Err, format.CodeOf(rec.Err))
		}
	}
	return results, worked, m.End()
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestAJournalTornAnywhereGivesTheSameResults(t *testing.T) {
	target := filepath.Join(t.TempDir(), "out")
	path := filepath.Join(Dir(target), "journal")
	want, _, err := attempt(t, target, facts, 2, texts...)
	whole, _ := os.ReadFile(path)
	if err != nil || len(whole) == 0 {
		t.Fatal(err)
	}
	seen := map[counter]bool{}
	for cut := len(whole); cut >= 0; cut -= 67 {
		for _, tail := range []string{"", strings.Repeat("\x00", 2000)} { // zeros are what a loss of power can leave
			write(t, path, string(whole[:cut])+tail)
			got, worked, err := attempt(t, target, facts, 3, texts...)
			if seen[worked] = true; got != want || err != nil {
				t.Fatalf("cut at %d: %v\n%s", cut, err, got)
			}
			if _, worked, _ := attempt(t, target, facts, 1, texts...); worked != 0 {
				t.Fatalf("cut at %d: the mended journal lacks %d results", cut, worked)
			}
		}
	}
	if !seen[0] || !seen[1] || !seen[3] || !seen[5] || len(seen) != 4 {
		t.Errorf("exactly the torn batches should be worked out again, but the counts were %v", seen)
	}
}

func TestAnotherRunIsRefusedAndLosesNothing(t *testing.T) {
	target := filepath.Join(t.TempDir(), "out")
	if _, _, err := attempt(t, target, facts, 2, texts...); err != nil {
		t.Fatal(err)
	}
	refused := func(want string, facts Run, texts ...string) {
		t.Helper()
		if _, _, err := attempt(t, target, facts, 2, texts...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refused("--top and the model changed", Run{Facts: Facts{"--top": "3"}, Model: Model{Checksum: "2"}}, texts...)
	refused("the model changed", Run{Model: Model{Checksum: "2", BuiltIn: "best"}}, texts...)
	refused(
		"--new changed",
		Run{Facts: Facts{"--new": "on"}, Defaults: Facts{"--new": "off"}, Model: facts.Model},
		texts...)
	refused("record 2 of the input changed", facts, "a", "b")
	for n := range len(texts) {
		refused(fmt.Sprintf("the input ends after %d records", n), facts, texts[:n]...)
	}
	if _, worked, err := attempt(t, target, facts, 2, texts...); worked != 0 || err != nil {
		t.Errorf("%d results were lost: %v", worked, err)
	}

	write(t, filepath.Join(Dir(target), "state.json"), `{"version":99}`)
	refused("version 99", facts)
	write(t, filepath.Join(Dir(target), "state.json"), `{"vers`)
	refused("damaged", facts)
}

func TestALaterReleaseKeepsWhatItCanOfTheSavedWork(t *testing.T) {
	newWeights := Run{
		Facts:    Facts{"--top": "2", "--new": "off"},
		Defaults: Facts{"--new": "off"},
		Model:    Model{Checksum: "2", BuiltIn: "small"},
	}
	verified := facts
	verified.Verified = true
	readAnew := []string{"a", "poison", "read otherwise", "", "e", "f"}
	for _, run := range []Run{newWeights, verified} {
		target := filepath.Join(t.TempDir(), "out")
		want, _, _ := attempt(t, target+"-unbroken", facts, 2, readAnew...)
		if _, _, err := attempt(t, target, facts, 2, texts...); err != nil {
			t.Fatal(err)
		}
		if got, worked, err := attempt(t, target, run, 4, readAnew...); got != want || worked != 2 || err != nil {
			t.Errorf("%+v: %d were worked out, with %v:\n%s", run, worked, err, got)
		}
	}
}

func TestTheStateIsPrivateAndGoesWhenItIsFinished(t *testing.T) {
	target := filepath.Join(t.TempDir(), "out")
	s, err := Open(target, facts)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"", "journal", "state.json"} {
		if info, err := os.Stat(
			s.path(name),
		); err != nil ||
			runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%q is open to others: %v", name, err)
		}
	}
	err = s.Finish()
	if entries, _ := os.ReadDir(filepath.Dir(target)); err != nil || len(entries) != 0 {
		t.Errorf("%v, %v", err, entries)
	}
}

func TestAUsersFolderOfTheSameNameIsLeftAlone(t *testing.T) {
	target := filepath.Join(t.TempDir(), "my")
	if err := os.Mkdir(Dir(target), 0o777); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(Dir(target), "letter.txt"), "")
	write(t, filepath.Join(Dir(target), "journal"), "")
	if _, err := Open(target, facts); err == nil {
		t.Error("the folder would have been deleted")
	}
}
