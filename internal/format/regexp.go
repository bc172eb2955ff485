package format

import (
	"regexp"
	"sync"
)

// LazyRegexp returns a function that compiles a pattern when it is first called. The formats have dozens of patterns,
// and a run needs few of them, so compiling all would slow every start.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
