package format

import "github.com/dustin/go-humanize"

// Commas writes a count with its thousands set off.
func Commas[N int | int64](n N) string { return humanize.Comma(int64(n)) }
