package render

import (
	"io"
	"slices"
	"strings"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper/ris"
)

// Stream is an output that grows with the corpus, and so is written paper by paper during the last pass.
type Stream struct {
	Name string
	File string // its name in a folder
	Open func(w io.Writer, plan *digest.Plan, opts Options) (PaperWriter, error)
}

// PaperWriter writes a Stream.
type PaperWriter interface {
	Write(*digest.Paper) error
	// Close ends the output. It does not close the io.Writer beneath.
	Close() error
}

// The streams.
var (
	Mentions   = &Stream{"mentions", "mentions.csv", openMentions}
	Papers     = &Stream{"papers", "papers.csv", openPapers}
	References = &Stream{"ris", "papers.ris", openReferences}

	Streams = []*Stream{Mentions, Papers, References}
)

// streamedTable writes the rows that each paper gives.
type streamedTable struct {
	*sheet
	rows func(p *digest.Paper, row func(...any))
}

func (t streamedTable) Write(p *digest.Paper) error {
	t.rows(p, t.row)
	return t.err
}

func (t streamedTable) Close() error { return t.flush() }

func openMentions(w io.Writer, _ *digest.Plan, opts Options) (PaperWriter, error) {
	header := strings.Fields("term type id start end text score year doi title source field")
	return streamedTable{newSheet(w, ',', header, opts), mentionRows}, nil
}

func mentionRows(p *digest.Paper, row func(...any)) {
	c := p.Citation
	for _, m := range p.Mentions() {
		var start, end, score any
		field := "title"
		if !m.InTitle {
			field = "text"
			start, end = m.Start, m.End
		}
		if m.Marked {
			score = m.Score
		}
		row(m.Term, m.Type, c.ID, start, end, m.Text, score, year(c), c.DOI, c.Title, c.Source, field)
	}
}

func openPapers(w io.Writer, plan *digest.Plan, opts Options) (PaperWriter, error) {
	header := strings.Fields("id source record also_in title year doi about author_keywords")
	header = append(header, typeColumns(plan.Types, header)...)
	rows := func(p *digest.Paper, row func(...any)) {
		c, terms := p.Citation, p.Terms()
		cells := []any{c.ID, c.Source, c.Record, p.AlsoIn, c.Title, year(c), c.DOI, p.About(), p.AuthorKeywords()}
		for _, kind := range plan.Types {
			cells = append(cells, terms[kind])
		}
		row(cells...)
	}
	return streamedTable{newSheet(w, ',', header, opts), rows}, nil
}

// references writes each paper as it was exported, with what its duplicates add to it and under its id in the tables.
type references struct{ format.Writer }

func openReferences(w io.Writer, _ *digest.Plan, _ Options) (PaperWriter, error) {
	out, err := ris.Format.NewWriter(w, format.WriteOptions{})
	return references{out}, err
}

func (r references) Write(p *digest.Paper) error {
	var meta format.Meta
	meta.AddText("title", p.Citation.Title)
	meta.AddText("doi", p.Citation.DOI)
	meta.AddText("year", year(p.Citation))
	own, _ := format.ParseMeta(p.Meta) // meta that is not an object has no fields
	rec := format.Record{Meta: slices.Concat(meta, own).JSON()}
	rec.ID, rec.Text = p.Citation.ID, p.Text
	return r.Writer.Write(rec)
}
