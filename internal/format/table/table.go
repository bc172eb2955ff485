// Package table lists the file formats.
package table

import "slices"

// All holds every format.
var All = slices.Concat(media, papers, labels, records)
