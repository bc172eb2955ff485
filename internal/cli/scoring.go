package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/text"
)

// scoring is what eval and compare have in common: the gold labels, and a result as a table or JSON.
type scoring struct {
	*app
	gold, to string
	input    inputFlags
	seed     uint64
	style    text.Style   // that suits the gold texts, by their format
	metric   study.Metric // that suits the gold labels
}

func (s *scoring) registerGold(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.gold, "gold", "", "the `PATH` of the labelled file or folder")
}

// register adds the flags that come after the command's own.
func (s *scoring) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.to, "to", "text", "the report's `FORMAT`: text or json")
	flags.Uint64Var(&s.seed, "seed", 1, "the seed `N` of the random draws")
	s.input.strict = true
	s.input.register(cmd)
	complete(cmd, "to", "text", "json")
}

func (s *scoring) checkFlags() error {
	switch {
	case s.gold == "":
		return usagef("--gold is missing; give the labelled file or folder")
	case s.to != "text" && s.to != "json":
		return usagef("--to is %q; use text or json", s.to)
	}
	return nil
}

// loadGold also settles the metric. A corpus is always scored in its own way, whichever style the model is asked for.
func (s *scoring) loadGold(ctx context.Context, task pipeline.Task) ([]text.Document, error) {
	job := task.Job
	records, err := s.loadLabelledRecords(ctx, s.gold, job, &s.input)
	gold, err := documents(records, err)
	if err != nil {
		return nil, err
	}
	s.style = records[0].EmphasisStyle()
	row := jobs.Of(job)
	if !slices.ContainsFunc(gold, row.Metric.Labelled) {
		return nil, fmt.Errorf("%s holds no labels for %s; give %s", s.gold, job, row.Help.Labels)
	}
	s.warnOfIgnoredPicks(s.gold, gold)
	s.metric = row.Metric.For(cmp.Or(s.style, task.Emphasis.Style), gold)
	s.warnOfCaveat(s.metric, gold)
	return gold, nil
}

// onlyLabels returns the gold texts with only the types that are named. A name that they lack may be a slip, or else a
// test of whether the model keeps quiet.
func (s *scoring) onlyLabels(gold []text.Document, labels []string) ([]text.Document, error) {
	named := study.OnlyTypes(gold, labels)
	present := phraseTypes(named)
	if len(present) == 0 {
		return nil, usagef("%s has none of the types that --labels names; its types are %q", s.gold, phraseTypes(gold))
	}
	isPresent := func(label string) bool { return slices.Contains(present, label) }
	absent := slices.DeleteFunc(slices.Clone(labels), isPresent)
	if len(absent) > 0 {
		s.warn(fmt.Sprintf("%s has no phrase of the types %q, so any that is predicted counts as wrong",
			s.gold, absent))
	}
	return named, nil
}

func phraseTypes(docs []text.Document) []string {
	types := map[string]bool{}
	for _, doc := range docs {
		for _, p := range doc.Phrases {
			types[p.Type] = true
		}
	}
	return slices.Sorted(maps.Keys(types))
}

func (s *scoring) print(r study.Scores) error {
	if s.to == "text" {
		return s.printScores(r)
	}
	return s.output("-", func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s\n", format.Marshal(r))
		return err
	})
}

// printScores writes a table that may hold the names of the user's types.
func (a *app) printScores(r study.Scores) error {
	return a.output("-", func(w io.Writer) error { return writeScores(w, r) })
}
