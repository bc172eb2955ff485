package main

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/salient/salient/distributed"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// setting is a use of a flag that is an option of some job. What it means is known once --job is.
type setting struct{ name, value string }

// registerOptions adds a flag for each option of the table of jobs.
func (j *job) registerOptions(f *flag.FlagSet) {
	for _, row := range jobs.All {
		for _, option := range row.Options(&jobs.Options{}) {
			if known := f.Lookup(option.Name); known != nil {
				known.Usage = string(row.Name) + ", " + known.Usage
				continue
			}
			register := f.Func
			if _, isSwitch := option.Target.(*bool); isSwitch {
				register = f.BoolFunc
			}
			register(option.Name, string(row.Name)+": as for the salient command", func(value string) error {
				j.settings = append(j.settings, setting{option.Name, value})
				return nil
			})
		}
	}
}

// applySettings gives the options of a job their values. A number that is 0 keeps its default.
func (j *job) applySettings(options []jobs.Option) error {
	for _, s := range j.settings {
		i := slices.IndexFunc(options, func(o jobs.Option) bool { return o.Name == s.name })
		if i < 0 {
			return fmt.Errorf("--%s does not go with --job %s", s.name, j.name)
		}
		switch options[i].Target.(type) {
		case *jobs.Count, *jobs.Rate, *jobs.Threshold:
			if n, err := strconv.ParseFloat(s.value, 64); err == nil && n == 0 {
				continue
			}
		}
		if _, err := options[i].SetLocally(s.value); err != nil {
			return fmt.Errorf("--%s is %s; %w", s.name, cmp.Or(s.value, "empty"), err)
		}
	}
	return nil
}

// share adds one of our flags to the command line's. Dataflow has a --labels too, whose value is a JSON object.
func share(own *flag.Flag) {
	beams := flag.Lookup(own.Name)
	if beams == nil {
		flag.Var(own.Value, own.Name, own.Usage)
		return
	}
	beams.Value = sharedFlag{Value: beams.Value, own: own.Value}
}

type sharedFlag struct {
	flag.Value
	own flag.Value
}

func (f sharedFlag) Set(value string) error {
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		return f.Value.Set(value)
	}
	return f.own.Set(value)
}

// mark applies the job's public transform.
func (j *job) mark(s beam.Scope, records beam.PCollection) (results, bad beam.PCollection) {
	switch j.task.Job {
	case text.Emphasis:
		return distributed.Emphasize(s, records, j.model, j.task.Emphasis)
	case text.Keywords:
		return distributed.Keywords(s, records, j.model, j.task.Keywords)
	case text.Keyphrases:
		return distributed.Extract(s, records, j.model, j.task.Keyphrases)
	}
	panic("package distributed has no transform for " + j.task.Job)
}
