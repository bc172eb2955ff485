package office

import (
	"errors"
	"fmt"

	"github.com/salient/salient/internal/format"
)

// slide is the text of one slide, its title first.
type slide struct {
	passage
	part  *part
	title string
}

func readDeck(a *archive, opts format.ReadOptions) ([]format.Record, error) {
	slides, err := readSlides(a)
	if err != nil {
		return nil, err
	}
	if opts.Marks != format.Words || len(slides) == 0 {
		return []format.Record{wholeDeck(a, slides, opts)}, nil
	}
	records := make([]format.Record, len(slides))
	for i, s := range slides {
		rec := s.record(a, s.part, opts)
		rec.ID = fmt.Sprintf("%s:%d", rec.ID, i+1)
		rec.Title = s.title
		rec.Running = false
		var meta format.Meta
		meta.Add("slide", i+1)
		meta.AddText("title", s.title)
		rec.Meta = meta.JSON()
		records[i] = rec
	}
	return records, nil
}

// wholeDeck returns one document, in which each slide is a page.
func wholeDeck(a *archive, slides []slide, opts format.ReadOptions) format.Record {
	rec := new(passage).record(a, a.main, opts)
	var content []byte
	for _, s := range slides {
		page := s.record(a, s.part, opts)
		if page.Err != nil {
			return page
		}
		if len(content) > 0 && page.Text != "" {
			content = append(content, "\n\n"...)
		}
		rec.Pages = append(rec.Pages, len(content))
		content = append(content, page.Text...)
	}
	rec.Text = string(content)
	if len(slides) > 0 {
		rec.Title = slides[0].title
	}
	return rec
}

// readSlides returns the slides in the order in which they are shown, which is not that of their names.
func readSlides(a *archive) ([]slide, error) {
	relationships, err := a.relationships(a.main)
	if err != nil {
		return nil, err
	}
	targets := map[string]string{}
	for _, r := range relationships {
		targets[r.id] = r.target
	}
	tableStyles, err := a.related(a.main, "tableStyles")
	if err != nil {
		return nil, err
	}
	design := deckDesign{
		defaults:    a.main.root.child("p:defaultTextStyle"),
		tableStyles: map[string]*node{},
		templates:   map[*part]*template{},
	}
	for style := range tableStyles.tree().all("a:tblStyle") {
		design.tableStyles[style.attr("styleId")] = style
	}

	var slides []slide
	seen := map[*part]bool{}
	for entry := range a.main.root.child("p:sldIdLst").all("p:sldId") {
		p, err := a.required(targets[entry.attr("r:id")])
		if err != nil {
			return nil, err
		}
		if seen[p] {
			return nil, a.app.damaged(errors.New("it lists one slide twice"))
		}
		seen[p] = true
		layout, err := design.templateOf(a, p, "slideLayout")
		if err != nil {
			return nil, err
		}
		slides = append(slides, readSlide(p, &design, layout))
	}
	return slides, nil
}
