package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/output"
	"github.com/salient/salient/internal/run/pipeline"
)

// The library takes zero to mean "not set". These flag types keep a user's zero from being taken so.

// countFlag is a whole number from 1.
type countFlag struct{ n *int }

func (f countFlag) Type() string   { return "N" }
func (f countFlag) String() string { return strconv.Itoa(*f.n) }

func (f countFlag) Set(s string) (err error) {
	if *f.n, err = strconv.Atoi(s); err != nil || *f.n < 1 {
		return errors.New("give a whole number, 1 or more")
	}
	return nil
}

// shareFlag is a number up to 1. Where zero is allowed, it becomes the least number above zero.
type shareFlag struct {
	p         *float64
	allowZero bool
}

func (f shareFlag) Type() string   { return "P" }
func (f shareFlag) String() string { return strconv.FormatFloat(*f.p, 'g', -1, 64) }

func (f shareFlag) Set(s string) error {
	p, err := strconv.ParseFloat(s, 64)
	switch {
	case err != nil || !(p >= 0 && p <= 1):
		return errors.New("give a number between 0 and 1, such as 0.4")
	case p == 0 && !f.allowZero:
		return errors.New("give a number above 0, such as 0.125 for one in eight")
	}
	*f.p = max(p, math.SmallestNonzeroFloat64)
	return nil
}

// phrasesFlag collects words and phrases, from lists with commas and from files with one on each line.
type phrasesFlag struct {
	list *[]string
	read *output.Inputs
}

func (f phrasesFlag) Type() string   { return "WORDS" }
func (f phrasesFlag) String() string { return strings.Join(*f.list, "\n") }

func (f phrasesFlag) Set(s string) error {
	items := format.SplitList(s)
	path := strings.TrimPrefix(s, "@")
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		content, err := readText(path)
		if err != nil {
			return err
		}
		f.read.Add(info, nil)
		items = strings.FieldsFunc(content, func(r rune) bool { return r == '\n' || r == '\r' })
	} else if regexp.MustCompile(`^\.{0,2}/|\.(txt|csv|lst|list)$`).MatchString(path) {
		return fmt.Errorf("there is no such file; if it is a word, write it with a comma: %q", s+",")
	}
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" {
			*f.list = append(*f.list, item)
		}
	}
	return nil
}

func readText(path string) (string, error) {
	data, err := readFile(path, format.MaxText)
	if err == nil {
		data, _, err = format.Decode(data, "")
	}
	return string(data), err
}

func readFile(path string, limit format.Limit) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return format.Input{Reader: f, Name: path}.ReadAll(limit)
}

// choices lists a flag's values for its help, where the first is the default.
func choices(values []string) string {
	return values[0] + " (default), " + strings.Join(values[1:], ", ")
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err)
	}
}

func registerGiven(cmd *cobra.Command, task *pipeline.Task, usage string) {
	cmd.Flags().StringVar((*string)(&task.Keyphrases.Given), "given", "", usage)
	complete(cmd, "given", string(salient.GivenSpans), string(salient.GivenPhrases))
}
