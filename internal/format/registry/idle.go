package registry

import (
	"fmt"
	"slices"

	"github.com/salient/salient/internal/format"
)

// WarnOfIdleFlags names the options that were given for some other format than the output's.
func WarnOfIdleFlags(to *format.Format, opts format.WriteOptions) {
	warnOfIdle(opts.Flags(), []*format.Format{to}, Writers(opts.Marks), opts.Warn)
}

// warnOfIdle warns of each flag that no format in use heeds, and says which of the others do.
func warnOfIdle(flags []string, used, others []*format.Format, warn func(string)) {
	for _, flag := range flags {
		heeds := func(f *format.Format) bool { return slices.Contains(f.Flags, flag) }
		if len(used) > 0 && !slices.ContainsFunc(used, heeds) {
			heeding := slices.DeleteFunc(slices.Clone(others), func(f *format.Format) bool { return !heeds(f) })
			warn(fmt.Sprintf("--%s does nothing to %s; it is for %s", flag, Names(used), Names(heeding)))
		}
	}
}
