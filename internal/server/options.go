package server

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/internal/run/pipeline"
	"github.com/salient/salient/text"
)

// options are what a request may set. They have the names and the meanings of the command line's flags, except
// that none names a file.
type options struct {
	task  pipeline.Task
	read  format.ReadOptions
	write format.WriteOptions

	model, from, to, encoding, delimiter string
	marked                               bool // the records come with their marks, and no model is asked

	targets map[string]any // where each option goes, by name
}

// The library takes zero to mean "not set", so these types say what a client's zero means.
type (
	count     int     // an error
	rate      float64 // an error
	threshold float64 // the least number above zero
)

func newOptions(job text.Job) *options {
	o := &options{}
	o.task.Job = job
	o.read.Marks, o.write.Marks = jobs.Of(job).Marks, jobs.Of(job).Marks
	e, k, w := &o.task.Emphasis, &o.task.Keyphrases, &o.write
	if job == text.Emphasis {
		o.targets = map[string]any{
			"top": (*count)(&e.Top), "threshold": (*threshold)(&e.Threshold), "rate": (*rate)(&e.Rate),
			"running": &e.Running, "always": &e.Always, "never": &e.Never,
			"color": &w.Color, "dialect": &w.Dialect, "voice": &w.Voice, "theme": &w.Theme, "size": &w.Size,
		}
	} else {
		o.targets = map[string]any{
			"top": (*count)(&k.Top), "threshold": (*threshold)(&k.Threshold),
			"types": &k.Types, "never": &k.Never, "flat": &k.Flat, "given": (*string)(&k.Given),
		}
	}
	maps.Copy(o.targets, map[string]any{
		"model": &o.model, "marked": &o.marked, "from": &o.from, "to": &o.to, "offsets": &w.Offsets, "bom": &w.BOM,
		"text-field": &o.read.TextField, "id-field": &o.read.IDField, "encoding": &o.encoding,
		"delimiter": &o.delimiter, "no-header": &o.read.NoHeader, "sheet": &o.read.Sheet,
	})
	return o
}

// only takes away the options that are not named.
func (o *options) only(names ...string) {
	maps.DeleteFunc(o.targets, func(name string, _ any) bool { return !slices.Contains(names, name) })
}

func (o *options) target(name string) (any, error) {
	if target, ok := o.targets[strings.ReplaceAll(name, "_", "-")]; ok {
		return target, nil
	}
	return nil, badRequestf("there is no option %.40q for %s; use one of: %s", name, o.task.Job, strings.Join(slices.Sorted(maps.Keys(o.targets)), ", "))
}

// setJSON sets an option from a member of a JSON object.
func (o *options) setJSON(name string, value json.RawMessage) error {
	target, err := o.target(name)
	if err != nil {
		return err
	}
	var list string
	if _, isList := target.(*[]string); isList && json.Unmarshal(value, &list) == nil {
		return o.setText(name, list)
	}
	if json.Unmarshal(value, target) != nil || !settle(target) {
		return badRequestf("%s is %.40s; give %s", name, value, expected(target))
	}
	return nil
}

// setText sets an option from a query or a form.
func (o *options) setText(name, value string) error {
	target, err := o.target(name)
	switch target := target.(type) {
	case nil:
		return err
	case *string:
		*target = value
	case *[]string:
		*target = append(*target, format.SplitList(value)...)
	case *bool:
		*target, err = value == "", nil // ?flat
		if value != "" {
			*target, err = strconv.ParseBool(value)
		}
	case *count:
		*(*int)(target), err = strconv.Atoi(value)
	default:
		var number float64
		number, err = strconv.ParseFloat(value, 64)
		reflect.ValueOf(target).Elem().SetFloat(number)
	}
	if err != nil || !settle(target) {
		return badRequestf("%s is %.40q; give %s", name, value, expected(target))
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

// settle reports whether a number that a client has set is in range.
func settle(target any) bool {
	switch n := target.(type) {
	case *count:
		return *n >= 1
	case *rate:
		return *n > 0 && *n <= 1
	case *threshold:
		inRange := *n >= 0 && *n <= 1
		*n = max(*n, math.SmallestNonzeroFloat64)
		return inRange
	}
	return true
}

func expected(target any) string {
	switch target.(type) {
	case *count:
		return "a whole number, 1 or more"
	case *rate:
		return "a number above 0 and up to 1, such as 0.125 for one in eight"
	case *threshold:
		return "a number between 0 and 1, such as 0.4"
	case *bool:
		return "true or false"
	case *[]string:
		return "a list of strings"
	}
	return "a string"
}

// finish checks the options together, once all are set.
func (o *options) finish() error {
	var unitErr, charsetErr, delimiterErr error
	_, unitErr = text.ParseUnit(o.write.Offsets)
	o.read.Charset, charsetErr = format.ParseCharset(o.encoding)
	o.read.Delimiter, delimiterErr = format.ParseDelimiter(o.delimiter)
	o.read.Labels = o.marked || o.task.Keyphrases.Given != salient.GivenNothing
	if o.marked && !reflect.DeepEqual(o.task, pipeline.Task{Job: o.task.Job}) {
		return badRequestf("marked takes the marks as they come, so it goes with no option that chooses them, such as top or threshold")
	}
	return blameInput(errors.Join(unitErr, charsetErr, delimiterErr, o.task.Emphasis.Validate(), o.task.Keyphrases.Validate()))
}
