package ris

import (
	"fmt"
	"slices"
	"strings"
)

// tableHeader returns the tags of a line that heads Web of Science's tab-delimited export, or nil.
func tableHeader(line string) []string {
	const longest = 4096
	if len(line) > longest || !strings.Contains(line, "TI") {
		return nil
	}
	tags := cells(strings.TrimRight(line, spaces))
	for i := range tags {
		tags[i] = strings.TrimSpace(tags[i])
	}
	if slices.Contains(tags, "TI") && (slices.Contains(tags, "UT") || slices.Contains(tags, "AB")) {
		return tags
	}
	return nil
}

func tableRow(tags []string, line string, number int) *entry {
	e := newEntry(number)
	row := cells(line)
	for i, cell := range row[:min(len(row), len(tags))] {
		e.add(tags[i], cell)
	}
	switch {
	case len(row) <= max(slices.Index(tags, "AB"), slices.Index(tags, "UT")):
		e.err = fmt.Errorf("the row is cut short after %d of the %d columns; export the file again",
			len(row), len(tags))
	case len(row) > len(tags) && strings.TrimSpace(strings.Join(row[len(tags):], "")) != "":
		e.err = fmt.Errorf("the row has %d columns, and the header %d; export the file again", len(row), len(tags))
	}
	return e
}

// cells splits a line at its tabs. The database quotes nothing, but a spreadsheet that saves the file again does.
func cells(line string) []string {
	const most = 1000
	row := strings.SplitN(line, "\t", most)
	for i, cell := range row {
		inside, opens := strings.CutPrefix(cell, `"`)
		inside, closes := strings.CutSuffix(inside, `"`)
		if opens && closes && !strings.Contains(strings.ReplaceAll(inside, `""`, ""), `"`) {
			row[i] = strings.ReplaceAll(inside, `""`, `"`)
		}
	}
	return row
}
