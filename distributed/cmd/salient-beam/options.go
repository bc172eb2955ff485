package main

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/run/jobs"
)

// setting is a use of a flag that is an option of some job. What it means is known once --job is.
type setting struct{ name, value string }

// registerOptions adds a flag for each option of the table of jobs.
func (c *command) registerOptions(f *flag.FlagSet) {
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
				c.settings = append(c.settings, setting{option.Name, value})
				return nil
			})
		}
	}
}

// applySettings gives the options of a job their values. A number that is 0 keeps its default.
func (c *command) applySettings(options []jobs.Option) error {
	for _, s := range c.settings {
		i := slices.IndexFunc(options, func(o jobs.Option) bool { return o.Name == s.name })
		if i < 0 {
			return fmt.Errorf("--%s does not go with --job %s", s.name, c.jobName)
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
