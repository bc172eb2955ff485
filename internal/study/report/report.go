// Package report sets out a study's results, with a paper's numbers beside ours. One value is written both as a
// page that needs no other file and as JSON, so the two cannot disagree.
package report

import (
	"encoding/json"
	"io"
	"math"
	"path/filepath"

	"github.com/salient/salient/internal/sys/atomicfile"
)

// The files that Save writes.
const (
	PageFile = "report.html"
	JSONFile = "report.json"
)

// Report is a study's results. All of its strings are plain text.
type Report struct {
	Title string `json:"title"`
	Lead  string `json:"lead"`
	// Caveats say where the run differs from what a reader would assume, and stand before any figure.
	Caveats  []string  `json:"caveats,omitempty"`
	Sections []Section `json:"sections"`
	// Facts say how the run was made.
	Facts []Fact `json:"facts,omitempty"`
}

// Fact is a named setting or circumstance.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Section shows whichever parts it has, in this order.
type Section struct {
	ID       string    `json:"id"` // for links and for programs, such as "table-1"
	Title    string    `json:"title"`
	Text     []string  `json:"text,omitempty"` // paragraphs
	Findings []Finding `json:"findings,omitempty"`
	Formulas []Fact    `json:"formulas,omitempty"` // lines to compare by eye, such as two orderings
	Bubbles  *Bubbles  `json:"bubbles,omitempty"`
	Matrices []Matrix  `json:"matrices,omitempty"`
	Tables   []Table   `json:"tables,omitempty"`
	Passages []Passage `json:"passages,omitempty"`
}

// Finding is a claim of the paper, and what the run says to it.
type Finding struct {
	Claim    string `json:"claim"`
	Holds    bool   `json:"holds"`
	Evidence string `json:"evidence"`
}

// Table has a name for each row, and then a cell for each column. A row may end early.
type Table struct {
	Caption string   `json:"caption,omitempty"`
	Columns []Column `json:"columns"`
	Rows    []Row    `json:"rows"`
}

// Column is a heading.
type Column struct {
	Group    string `json:"group,omitempty"` // a heading above, which neighbours may share
	Title    string `json:"title"`
	Decimals int    `json:"-"`
}

// Columns returns a column for each title.
func Columns(group string, decimals int, titles ...string) []Column {
	columns := make([]Column, len(titles))
	for i, title := range titles {
		columns[i] = Column{group, title, decimals}
	}
	return columns
}

// Row is a line of a table.
type Row struct {
	Name  string `json:"name"`
	Note  string `json:"note,omitempty"`
	Cells []Cell `json:"cells"`
}

// Cell is our number, the paper's, both, or text. The zero value is blank.
type Cell struct {
	Value *float64 `json:"value,omitempty"`
	Paper *float64 `json:"paper,omitempty"`
	Text  string   `json:"text,omitempty"`
}

// Number returns a cell with our number, which is left out if it is NaN.
func Number(value float64) Cell {
	if math.IsNaN(value) {
		return Cell{}
	}
	return Cell{Value: &value}
}

// Beside returns the cell with the paper's number.
func (c Cell) Beside(paper float64) Cell {
	c.Paper = &paper
	return c
}

// Matrix is a confusion matrix. It is shaded by each count's share of its row.
type Matrix struct {
	Caption string   `json:"caption,omitempty"`
	Labels  []string `json:"labels"`
	Counts  [][]int  `json:"counts"` // [gold][predicted]
}

// Passage is a text cut into words, with rows of scores in 0..1 beneath them.
type Passage struct {
	Words []string `json:"words"`
	Rows  []Scores `json:"rows"`
}

// Scores has one for each word of a passage.
type Scores struct {
	Name   string    `json:"name"`
	Scores []float64 `json:"scores"`
}

// Save writes the page and the JSON into a folder.
func (r *Report) Save(dir string) error {
	if err := atomicfile.Write(filepath.Join(dir, JSONFile), r.writeJSON); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, PageFile), r.writePage)
}

func (r *Report) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(r)
}
