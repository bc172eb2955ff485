package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/study"
)

// writeScores writes a result's tables, with an empty line between them.
func writeScores(w io.Writer, scores study.Scores) error {
	for i, table := range scores.Tables() {
		if i > 0 {
			fmt.Fprintln(w)
		}
		if err := writeTable(w, table); err != nil {
			return err
		}
	}
	return nil
}

// writeTable sets the first column to the left and the others to the right. No row is longer than the first.
func writeTable(w io.Writer, rows [][]string) error {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if i == 0 {
				out.WriteString(cell + padding)
			} else {
				out.WriteString("  " + padding + cell)
			}
		}
		out.WriteByte('\n')
	}
	_, err := io.WriteString(w, out.String())
	return err
}
