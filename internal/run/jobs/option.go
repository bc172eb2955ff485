package jobs

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
)

// Option is a setting that has the same name and meaning in every door.
type Option struct {
	Name string
	// Target is where the value goes: a pointer to a string, a bool, a []string, or one of the types below.
	Target any
	Usage  string   // for help texts; a word in backquotes names the value
	Values []string // for a shell to complete
}

// The library takes zero to mean "not set", so the types of numbers say what a user's zero means.
type (
	// Count is a whole number from 1.
	Count int
	// Rate is a share above zero.
	Rate float64
	// Threshold is a share. Zero becomes the least number above it.
	Threshold float64
	// Phrases is a list that a program on the user's own machine may also read from a file of lines.
	Phrases []string
	// TypeNames is like Phrases, but an empty item is an error.
	TypeNames []string
)

// List returns the option's target if that is a list, or else nil.
func (o Option) List() *[]string {
	switch target := o.Target.(type) {
	case *[]string:
		return target
	case *Phrases:
		return (*[]string)(target)
	case *TypeNames:
		return (*[]string)(target)
	}
	return nil
}

var emptyItem = regexp.MustCompile(`(^|,)\s*(,|$)`)

// Set takes a value as a user types it. A list grows by the items between commas, and a switch without a value is on.
func (o Option) Set(value string) error {
	if !o.set(value) {
		return errors.New("give " + o.Expected())
	}
	return nil
}

func (o Option) set(value string) (ok bool) {
	switch target := o.Target.(type) {
	case *string:
		*target = value
		return true
	case *bool:
		on, err := strconv.ParseBool(value)
		*target = on || value == ""
		return err == nil || value == ""
	case *Count:
		n, err := strconv.Atoi(value)
		*target = Count(n)
		return err == nil && n >= 1
	case *Rate:
		share, err := strconv.ParseFloat(value, 64)
		*target = Rate(share)
		return err == nil && share > 0 && share <= 1
	case *Threshold:
		share, err := strconv.ParseFloat(value, 64)
		*target = Threshold(max(share, math.SmallestNonzeroFloat64))
		return err == nil && share >= 0 && share <= 1
	case *TypeNames:
		if emptyItem.MatchString(value) {
			return false
		}
	}
	list := o.List()
	*list = append(*list, format.SplitList(value)...)
	return true
}

// Expected describes the values that the option takes.
func (o Option) Expected() string {
	switch o.Target.(type) {
	case *string:
		return "a string"
	case *bool:
		return "true or false"
	case *Count:
		return "a whole number, 1 or more"
	case *Rate:
		return "a number above 0 and up to 1, such as 0.125 for one in eight"
	case *Threshold:
		return "a number between 0 and 1, such as 0.4"
	case *TypeNames:
		return "one or more names, none of them empty, such as disease,drug"
	}
	return "a list of strings"
}

var fileName = regexp.MustCompile(`^\.{0,2}/|\.(txt|csv|lst|list)$`)

// SetLocally is Set for a program on the user's own machine, where a value may name a file with a phrase on each line.
// It returns that file, if it has read one.
func (o Option) SetLocally(value string) (fs.FileInfo, error) {
	_, isPhrases := o.Target.(*Phrases)
	_, isNames := o.Target.(*TypeNames)
	if !isPhrases && !isNames {
		return nil, o.Set(value)
	}
	path := strings.TrimPrefix(value, "@")
	info, err := os.Stat(path)
	isFile := err == nil && !info.IsDir()
	switch {
	case !isFile && fileName.MatchString(path) && isNames:
		return nil, errors.New("there is no such file")
	case !isFile && fileName.MatchString(path):
		return nil, fmt.Errorf("there is no such file; if it is a word, write it with a comma: %q", value+",")
	case !isFile:
		return nil, o.Set(value)
	}
	lines, err := readLines(path)
	if err == nil && isNames && len(lines) == 0 {
		err = errors.New("the file is empty; give one name on each line")
	}
	list := o.List()
	*list = append(*list, lines...)
	return info, err
}

// readLines returns the lines of a file that are not blank, trimmed.
func readLines(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := format.Input{Reader: file, Name: path}.ReadAll(format.MaxText)
	if err != nil {
		return nil, err
	}
	data, _, err = format.Decode(data, "")
	if bad, ok := errors.AsType[*format.EncodingError](err); ok { // --encoding is for the input
		return nil, format.At(path, bad.Line, errors.New("the text is not UTF-8; save the file as UTF-8"))
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines, nil
}
