// Package memo keeps what was prepared from a user's list, since a run passes the same list with every batch.
package memo

import (
	"slices"
	"sync/atomic"
)

// Last returns prepare, except that it answers from memory when it is given the same list as the last time. That is
// safe for concurrent use, as long as nobody changes a result.
func Last[T any](prepare func(list []string) T) func(list []string) T {
	type entry struct {
		list   []string
		result T
	}
	var last atomic.Pointer[entry]
	return func(list []string) T {
		if len(list) == 0 { // costs nothing, so it should not push out a list that does
			return prepare(nil)
		}
		e := last.Load()
		if e == nil || !slices.Equal(e.list, list) {
			e = &entry{slices.Clone(list), prepare(list)}
			last.Store(e)
		}
		return e.result
	}
}
