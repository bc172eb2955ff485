package format

import "errors"

// CodedError is a record's error with a name that programs can rely on, since its words may change.
type CodedError struct {
	Code    string // such as "unsupported_language"; it may be empty
	Message string
}

func (e *CodedError) Error() string { return e.Message }

// CodeOf returns the code of an error, or "" if it has none.
func CodeOf(err error) string {
	if coded, ok := errors.AsType[*CodedError](err); ok {
		return coded.Code
	}
	return ""
}
