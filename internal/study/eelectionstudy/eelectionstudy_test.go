package eelectionstudy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

func planned(t *testing.T, dir string) *Study {
	t.Helper()
	plan, err := steps.Open(dir, steps.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	defer plan.Close()
	s, err := Plan(plan, Options{
		Train:  []text.Document{{ID: "a"}, {ID: "b"}},
		Test:   []text.Document{{ID: "b"}},
		Counts: eelection.Counts{Stackers: 1, CharCNNs: 1, ABLSTMs: 1},
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNoTestParagraphIsLearnt(t *testing.T) {
	if learnt := planned(t, t.TempDir()).trainAndDev(); len(learnt) != 1 || learnt[0].ID != "a" {
		t.Errorf("it learns %v", learnt)
	}
}

func TestAResumedStudyKeepsTheLayoutThatItBeganWith(t *testing.T) {
	for _, want := range []eelection.Layout{eelection.PadBefore, eelection.PadAfter} {
		dir := t.TempDir()
		planned(t, dir)
		if err := os.WriteFile(filepath.Join(dir, "steps", "a-result.json"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if want == eelection.PadAfter { // the first release noted no layout
			if err := os.Remove(filepath.Join(dir, "steps", "layout")); err != nil {
				t.Fatal(err)
			}
		}
		s := planned(t, dir)
		for _, v := range slices.Concat(s.full, s.starred, s.ablations) {
			if v.Layout != want {
				t.Errorf("%s has layout %d, want %d", v.name, v.Layout, want)
			}
		}
		caveats := strings.Join(s.caveats(), " ")
		if strings.Contains(caveats, "An earlier Salient") != (want == eelection.PadAfter) {
			t.Errorf("in layout %d, the caveats are %q", want, caveats)
		}
	}
}
