package office

import (
	"archive/zip"
	"fmt"
	"io"
	"sort"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// writer gathers the marks of one file's records, and writes the file when it is closed.
type writer struct {
	w    io.Writer
	app  *application
	mark mark
	warn func(string)

	archive *archive
	changed map[*zip.File][]byte
	allBold int // how many records had no word on which bold would show
}

func (w *writer) Write(rec format.Record) error {
	src, ok := rec.Source.(source)
	switch {
	case !ok && rec.Err != nil:
		return nil
	case !ok || src.archive.app != w.app:
		return w.needsOriginal()
	case w.archive == nil:
		if err := w.open(src.archive); err != nil {
			return err
		}
	case w.archive != src.archive:
		return fmt.Errorf("a .%s file cannot hold several inputs; give -o a folder, such as -o out/", w.app.name)
	}
	if src.allBold && w.mark.isBold() {
		w.allBold++
	}
	if rec.Err != nil {
		return nil
	}
	s := splitter{source: src.part.xml, app: w.app, mark: w.mark, lastID: w.archive.parser.lastID}
	for _, run := range src.markedRuns(rec.Document, w.mark) {
		s.split(run)
	}
	if len(s.edits) > 0 {
		w.changed[src.part.file] = src.part.encoding.Encode(splice.Apply(src.part.xml, s.edits))
	}
	return nil
}

func (w *writer) needsOriginal() error {
	return fmt.Errorf("%s is written only by marking a .%[1]s file; give one as the input, or choose another format",
		w.app.name)
}

func (w *writer) open(a *archive) error {
	// Office refuses a file whose name does not suit its kind.
	types, err := a.required("[Content_Types].xml")
	if err != nil {
		return err
	}
	if !strings.Contains(types.xml, w.app.mediaType+".main+xml") {
		return fmt.Errorf("%s is a template, a show or a file with macros; save it as .%s first", a.in.Name, w.app.name)
	}
	theme, err := a.related(a.main, "theme")
	w.archive = a
	w.changed = map[*zip.File][]byte{}
	w.mark = w.mark.in(theme.tree())
	return err
}

func (w *writer) Close() error {
	if w.archive == nil {
		return w.needsOriginal()
	}
	if w.allBold > 0 {
		w.warn(w.archive.in.Name + ": some text is all bold by its style or layout, so bold cannot show in it; " +
			"choose a colour with --color")
	}
	return w.archive.save(w.w, w.changed)
}

// markedRun is a run, and the spans to mark in the text of each of its elements.
type markedRun struct {
	*node
	marks map[*node][]text.Span
}

// markedRuns returns the runs that hold the document's marks, in order.
func (s source) markedRuns(doc text.Document, m mark) []markedRun {
	var runs []markedRun
	index := map[*node]int{}
	for _, r := range s.Ranges(s.Marks(doc)) {
		f := s.fragments[sort.Search(len(s.fragments), func(i int) bool { return s.fragments[i].at.End > r.Start })]
		if m.isBold() && (f.bold || f.boldStyle) {
			continue
		}
		span := text.Span{Start: r.Start - f.at.Start, End: r.End - f.at.Start}
		for _, p := range []place{f.place, f.twin} {
			if p.run == nil {
				continue
			}
			if _, known := index[p.run]; !known {
				index[p.run] = len(runs)
				runs = append(runs, markedRun{p.run, map[*node][]text.Span{}})
			}
			marks := runs[index[p.run]].marks
			marks[p.element] = append(marks[p.element], span)
		}
	}
	return runs
}
