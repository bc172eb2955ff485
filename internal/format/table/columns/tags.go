package columns

import (
	"cmp"
	"slices"
)

// tagNames spells out the tags that head Web of Science's table, where ID is no id.
var tagNames = map[string]string{
	"UT": "id", "ID": "Keywords Plus", "AB": "abstract", "TI": "title", "PY": "year", "DI": "doi",
	"AU": "authors", "SO": "journal", "DE": "Author Keywords",
}

// spelledOut returns a row with names for its cells if it is such a header, which a spreadsheet has saved again.
func spelledOut(cells []string) []string {
	hasTags := slices.Contains(cells, "AB") && slices.Contains(cells, "TI") && slices.Contains(cells, "UT")
	if !hasTags || HasText(cells, "") {
		return cells
	}
	names := make([]string, len(cells))
	for i, tag := range cells {
		names[i] = cmp.Or(tagNames[tag], tag)
	}
	return names
}
