package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/hub/dataset"
	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/internal/study/eelectionstudy"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

var spansGiven = jobs.Options{Keyphrases: salient.KeyphraseOptions{Given: salient.GivenSpans}}

func (a *app) reproduceEELECTIONCommand() *cobra.Command {
	r := &reproduceRun{app: a}
	cmd := &cobra.Command{
		Use:   "eelection -o DIR",
		Short: "An ensemble that types keyphrases (SemEval-2017 Task 10)",
		Long: `Repeat the experiments of the EELECTION paper: Tables 1 to 4, the results by word
vectors, the runs trained on dev alone, and the ideas of its section 5. A later
run with more --members keeps the votes that the folder has.

It needs the corpora scienceie, ud-ewt and uner-ewt from 'salient data pull'.`,
	}
	var members salient.Members
	var fields []string
	r.register(cmd, func(ctx context.Context) error {
		usual := eelection.DefaultCounts
		if r.quick {
			usual = eelection.Counts{Stackers: 3, CharCNNs: 3, ABLSTMs: 2}
		}
		counts := cmp.Or(eelection.Counts(members), usual)
		if min(counts.Stackers, counts.CharCNNs, counts.ABLSTMs) < 1 {
			return usagef("--members leaves a family out; the tables need at least one of each")
		}
		return r.eelection(ctx, counts, fields)
	})
	registerEELECTION(cmd, &r.inputs.Vectors, &members)
	cmd.Flags().StringArrayVar(&fields, "field", nil,
		"the `PATH` of abstracts of one field; give two or more "+
			"(default: unlabelled/arxiv-* among the corpora, if there)")
	return cmd
}

func (r *reproduceRun) eelection(ctx context.Context, counts eelection.Counts, fields []string) error {
	dir, err := dataset.Find(r.data, "scienceie")
	if err != nil {
		return err
	}
	splits, err := r.loadSplits(ctx, dir, text.Keyphrases, "train", "dev", "test")
	if err != nil {
		return err
	}
	if _, _, err := dataset.Treebank(r.data); err != nil {
		return err
	}
	o := eelectionstudy.Options{
		Train:  splits[0],
		Dev:    splits[1],
		Test:   splits[2],
		Counts: counts,
		Inputs: r.modelInputs(),
		Quick:  r.quick,
		Seed:   r.seed,
		Others: r.otherSystems(pipeline.Task{Job: text.Keyphrases, Options: spansGiven}),
	}
	if fields == nil {
		fields, _ = filepath.Glob(filepath.Join(filepath.Dir(dir), "unlabelled", "arxiv-*"))
	}
	for _, path := range fields {
		docs, err := r.loadTexts(ctx, path, text.Keyphrases)
		if err != nil {
			return err
		}
		o.Fields = append(o.Fields, docs)
	}
	plan, err := r.openPlan("eelection", steps.Settings{
		"the corpus": fingerprints(splits...),
		"--field":    fingerprints(o.Fields...),
		"--vectors":  slices.Concat([]string{}, r.inputs.Vectors),
	})
	if err != nil {
		return err
	}
	defer plan.Close()
	s, err := eelectionstudy.Plan(plan, o)
	if err != nil {
		return err
	}
	if err := r.runPlan(ctx, plan); err != nil {
		return err
	}
	return r.saveStudy(plan, s.Report(), r.output)
}
