package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/run/jobs"
	studyreport "github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/internal/sys/atomicfile"
	"github.com/salient/salient/text"
)

// runPlan says how long a plan will take, and runs what is left of it.
func (a *app) runPlan(ctx context.Context, plan *steps.Plan) error {
	done, all := plan.Count()
	if done > 0 {
		a.note(fmt.Sprintf("Resuming: %d of %d steps are done.", done, all))
	}
	if done < all {
		a.note(fmt.Sprintf("Expected time: about %s. If it is stopped, the same command goes on.",
			timeOnCores(plan.Left())))
	}
	bar := a.progress("running", unitShare)
	defer bar.Done()
	return plan.Run(ctx, func(p steps.Progress) {
		bar.SetNote(p.Step)
		bar.SetShare(p.Done)
	})
}

func timeOnCores(d time.Duration) string {
	if cores := runtime.GOMAXPROCS(0); cores > 1 {
		return fmt.Sprintf("%s on %d cores", formatSeconds(d.Seconds()), cores)
	}
	return formatSeconds(d.Seconds()) + " on one core"
}

// claimReport makes the folder of a report, and claims the report's files and some more in it.
func (a *app) claimReport(dir string, more ...string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return atomicfile.CannotWrite(dir, err)
	}
	for _, name := range append(more, studyreport.JSONFile, studyreport.PageFile) {
		if err := a.claim(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// fingerprints stands for sets of documents among a plan's settings.
func fingerprints(sets ...[]text.Document) (all []string) {
	for _, docs := range sets {
		all = append(all, model.Fingerprint(docs...))
	}
	return all
}

// saveStudy saves the report of a plan that has run.
func (a *app) saveStudy(plan *steps.Plan, r *studyreport.Report, dir string) error {
	r.Facts = append(r.Facts,
		studyreport.Fact{Name: "time", Value: timeOnCores(plan.Spent())},
		studyreport.Fact{Name: "Salient", Value: version()})
	if err := r.Save(dir); err != nil {
		return err
	}
	_, err := fmt.Fprintf(a.stdout, "The report is %s, and its figures are in %s.\n",
		filepath.Join(dir, studyreport.PageFile), studyreport.JSONFile)
	return err
}

// writeDocuments saves marked documents in a format.
func (a *app) writeDocuments(path, formatName string, job text.Job, docs []text.Document) error {
	to, err := registry.Writer(formatName, jobs.Of(job).Marks)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(file io.Writer) error {
		w, err := to.NewWriter(file, format.WriteOptions{Marks: jobs.Of(job).Marks, Warn: a.warn})
		if err != nil {
			return err
		}
		for _, doc := range docs {
			if err := w.Write(format.Record{Document: doc}); err != nil {
				return err
			}
		}
		return w.Close()
	})
}
