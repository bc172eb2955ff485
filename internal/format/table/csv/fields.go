package csv

import (
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
)

// maxPrefixes is how often "meta." is put before a name that is taken, before the field goes without a column.
const maxPrefixes = 8

// fieldColumns are the columns for the records' own fields. Each source has its own name for a paper's title or year,
// so those share a column.
type fieldColumns struct {
	names    []string        // for the header
	byField  map[string]int  // indexes into names
	byCommon map[string]int  // the same, by format.CommonName
	taken    map[string]bool // in lower case, as SQL and Excel's tables ignore it
}

// newFieldColumns gives columns to as many fields of the first record as a spreadsheet has room for. Papers have
// columns for their title, year and DOI even if the first lacks one.
func newFieldColumns(first format.Meta, taken []string, arePapers bool) *fieldColumns {
	c := &fieldColumns{byField: map[string]int{}, byCommon: map[string]int{}, taken: map[string]bool{}}
	for _, name := range taken {
		c.taken[name] = true
	}
	for _, f := range first {
		i, shares := c.byCommon[format.CommonName(f.Name)]
		if !shares || !strings.EqualFold(c.names[i], f.Name) {
			c.add(f.Name)
		}
	}
	for _, common := range []string{"title", "year", "doi"} {
		if _, has := c.byCommon[common]; arePapers && !has {
			c.add(common)
		}
	}
	return c
}

func (c *fieldColumns) add(field string) {
	if _, repeated := c.byField[field]; repeated || len(c.taken) == format.MaxColumns {
		return
	}
	name := field
	for c.taken[strings.ToLower(name)] && len(name) < len(field)+maxPrefixes*len("meta.") {
		name = "meta." + name
	}
	if c.taken[strings.ToLower(name)] {
		return
	}
	c.taken[strings.ToLower(name)] = true
	c.byField[field] = len(c.names)
	if common := format.CommonName(field); common != "" {
		if _, has := c.byCommon[common]; !has {
			c.byCommon[common] = len(c.names)
		}
	}
	c.names = append(c.names, name)
}

// cells returns a cell for each column, and the fields that have none.
func (c *fieldColumns) cells(rec format.Record) (cells []string, others format.Meta) {
	cells = make([]string, len(c.names))
	given := make([]bool, len(c.names))
	meta := format.FieldsOf(rec.Meta)
	for _, f := range meta {
		if i, hasColumn := c.byField[f.Name]; hasColumn && cells[i] == "" {
			cells[i], given[i] = f.Text(), true
		} else {
			others = append(others, f)
		}
	}
	others = slices.DeleteFunc(others, func(f format.Field) bool {
		i, shares := c.byCommon[format.CommonName(f.Name)]
		if shares && cells[i] == "" {
			cells[i], given[i] = f.Text(), true
		}
		return shares && cells[i] == f.Text()
	})
	if i, has := c.byCommon["year"]; has && !given[i] { // a date may hold it
		if year := format.BibliographyOf(rec.Meta).Year; year != 0 {
			cells[i] = strconv.Itoa(year)
		}
	}
	return cells, others
}
