package server

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/run/jobs"
)

// quotedOrFlag matches a quoted string, which may be a client's text, or else a flag with the word after it.
var quotedOrFlag = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|--([a-z]+(?:-[a-z]+)*)( [\w,-]*\w)?`)

// optionNames are those that some job's route takes.
var optionNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{"font": true}
	for _, job := range jobs.All {
		for name := range newOptions(job).targets {
			names[name] = true
		}
	}
	return names
})

// forClients words a message for a client of the API. The formats share their messages with the command line, and so
// name an option as a flag: "--from text" becomes "the option from=text".
func forClients(message string) string {
	return quotedOrFlag.ReplaceAllStringFunc(message, func(match string) string {
		parts := quotedOrFlag.FindStringSubmatch(match)
		name, next := parts[1], parts[2]
		if !optionNames()[name] {
			return match
		}
		value := strings.TrimSpace(next)
		isFormat := slices.ContainsFunc(registry.All, func(f format.Format) bool { return f.Name == value })
		if isFormat || value == "multilingual" || strings.ContainsAny(value, ",0123456789") {
			next = "=" + value
		}
		return "the option " + name + next
	})
}

// clientError is a record's error, worded for a client.
type clientError struct{ error }

func (e clientError) Error() string { return forClients(e.error.Error()) }
func (e clientError) Unwrap() error { return e.error }
