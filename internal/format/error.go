package format

import (
	"errors"
	"fmt"
)

// ErrNoResult is wrapped by the Err of a record that was bad already when an earlier run wrote it.
var ErrNoResult = errors.New("the record has no result")

// ErrUnlabelled is the Err of a record that is read for its labels, and that nobody has labelled yet.
var ErrUnlabelled = errors.New("nobody has annotated the task")

// Error is a fault at a place in an input.
type Error struct {
	File string
	Line int // from 1; 0 if the fault has no line
	Err  error
}

func (e *Error) Error() string {
	switch {
	case e.File != "" && e.Line > 0:
		return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
	case e.File != "":
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	case e.Line > 0:
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// At gives err a place, unless it is nil or has one already. Every error of a reader passes through it with the
// file and line of its record, so a reader names a place only where it knows a better one.
func At(file string, line int, err error) error {
	placed, isPlaced := errors.AsType[*Error](err)
	// An EncodingError knows the line better than the reader, which has not got there.
	if bad, ok := errors.AsType[*EncodingError](err); ok {
		if isPlaced {
			file = placed.File
		}
		return &Error{File: file, Line: bad.Line, Err: bad}
	}
	if isPlaced || err == nil {
		return err
	}
	return &Error{File: file, Line: line, Err: err}
}

// Errorf returns an *Error at a line of the input.
func (in Input) Errorf(line int, format string, args ...any) error {
	return &Error{File: in.Name, Line: line, Err: fmt.Errorf(format, args...)}
}

// CatchPanic runs a library's parser, and returns as an error the panic with which some answer a damaged file.
func CatchPanic(parse func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	return parse()
}
