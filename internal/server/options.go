package server

import (
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/marked"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// options are what a request may set. They have the names and the meanings of the command line's flags, except
// that none names a file of the server's.
type options struct {
	job   *jobs.Job
	task  pipeline.Task
	read  format.ReadOptions
	write format.WriteOptions

	model, from, to, encoding, delimiter string
	marked                               bool   // the records come with their marks, and no model is asked
	marks                                string // or else this text gives them

	targets map[string]any // where each option goes, by name
}

func newOptions(job *jobs.Job) *options {
	o := &options{job: job}
	o.task.Job = job.Name
	o.read.Marks, o.write.Marks = job.Marks, job.Marks
	w := &o.write
	o.targets = map[string]any{
		"model": &o.model, "marked": &o.marked, "from": &o.from, "to": &o.to, "offsets": &w.Offsets, "bom": &w.BOM,
		"text-field": &o.read.TextField, "id-field": &o.read.IDField, "encoding": &o.encoding,
		"delimiter": &o.delimiter, "no-header": &o.read.NoHeader, "sheet": &o.read.Sheet,
	}
	if job.Marks == format.Words {
		maps.Copy(o.targets, map[string]any{
			"marks": &o.marks, "color": &w.Color, "dialect": &w.Dialect, "voice": &w.Voice,
			"size": &w.Size, "text-color": &w.TextColor,
			"preset": &w.Preset, "position": &w.Position, "karaoke": &w.Karaoke,
			"karaoke-color": &w.KaraokeColor, "outline-color": &w.OutlineColor,
			"theme": &w.Theme, "background": &w.Background, "emoji-font": &w.EmojiFont,
		})
	}
	for _, option := range job.Options(&o.task.Options) {
		o.targets[option.Name] = option.Target
	}
	return o
}

// only takes away the options that are not named.
func (o *options) only(names ...string) {
	maps.DeleteFunc(o.targets, func(name string, _ any) bool { return !slices.Contains(names, name) })
}

func (o *options) find(name string) (jobs.Option, error) {
	if target, ok := o.targets[strings.ReplaceAll(name, "_", "-")]; ok {
		return jobs.Option{Name: name, Target: target}, nil
	}
	names := strings.Join(slices.Sorted(maps.Keys(o.targets)), ", ")
	return jobs.Option{}, badRequestf("there is no option %.40q for %s; use one of: %s", name, o.task.Job, names)
}

// setJSON sets an option from a member of a JSON object. A list may also be one string with commas.
func (o *options) setJSON(name string, value json.RawMessage) error {
	option, err := o.find(name)
	if err != nil {
		return err
	}
	if name == "theme" && value[0] == '{' {
		return o.setText(name, string(value))
	}
	if option.List() != nil && value[0] == '"' {
		return o.setText(name, format.Field{Value: value}.Text())
	}
	switch target := option.Target.(type) {
	case *jobs.Count, *jobs.Rate, *jobs.Threshold:
		err = option.Set(string(value))
	case *jobs.TypeNames:
		err = json.Unmarshal(value, target)
		if len(*target) == 0 {
			err = option.Set("")
		}
	default:
		err = json.Unmarshal(value, target)
	}
	if err != nil {
		return badRequestf("%s is %.40s; give %s", name, value, option.Expected())
	}
	return nil
}

// setText sets an option from a query or a form.
func (o *options) setText(name, value string) error {
	option, err := o.find(name)
	if err != nil {
		return err
	}
	if err := option.Set(value); err != nil {
		return badRequestf("%s is %.40q; %w", name, value, err)
	}
	return nil
}

func (o *options) setQuery(query url.Values) error {
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range query[name] {
			if err := o.setText(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// finish checks the options together, once all are set.
func (o *options) finish() error {
	var unitErr, charsetErr, delimiterErr error
	_, unitErr = text.ParseUnit(o.write.Offsets)
	o.read.Charset, charsetErr = format.ParseCharset(o.encoding)
	o.read.Delimiter, delimiterErr = format.ParseDelimiter(o.delimiter)
	o.marked = o.marked || o.marks != ""
	recordsHoldMarks := o.marked && o.marks == ""
	o.read.Labels = recordsHoldMarks || o.task.Keyphrases.Given != salient.GivenNothing
	o.read.InColor = o.write.Color != ""
	if err := marked.CheckOptions(o.task.Options); err != nil && o.marked {
		return blameInput(err)
	}
	return blameInput(errors.Join(unitErr, charsetErr, delimiterErr, o.task.Validate()))
}
