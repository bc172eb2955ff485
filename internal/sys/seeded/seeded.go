// Package seeded makes the property tests of a package that imports it repeat the same cases. To search for new
// ones, run them with -rapid.seed 0 and a large -rapid.checks.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
