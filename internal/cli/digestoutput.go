package cli

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/render"
	"github.com/salient/salient/internal/run/output"
)

// streamed is a table that is written paper by paper, and where it goes.
type streamed struct {
	*render.Stream
	path string
}

var streamedTables = []*render.Stream{render.Papers, render.Mentions}

func digestFormats() (names []string) {
	for _, f := range render.Formats {
		names = append(names, f.Name)
	}
	return names
}

func digestTables() (names []string) {
	for _, t := range render.Tables {
		names = append(names, t.Name)
	}
	for _, s := range streamedTables {
		names = append(names, s.Name)
	}
	return names
}

// toFolder reports whether -o names a folder: one that exists, or a name that tells no format when no flag does.
func (d *digestRun) toFolder() bool {
	if d.out == "" || d.out == "-" {
		return false
	}
	formatIsNamed := filepath.Ext(d.out) != "" || d.to != "" || d.table != ""
	return namesFolder(d.out) || !exists(d.out) && !formatIsNamed
}

// chooseOutputs settles what is written, and where.
func (d *digestRun) chooseOutputs() error {
	choose := d.chooseFile
	if d.toFolder() {
		choose = d.chooseFolder
	}
	if err := choose(); err != nil {
		return err
	}
	if d.mentions == "" {
		return nil
	}
	samePlace := func(path string) bool { return filepath.Clean(cmp.Or(path, "-")) == filepath.Clean(d.mentions) }
	switch {
	case slices.ContainsFunc(d.streams, func(s streamed) bool { return s.Stream == render.Mentions }):
		return usagef("give either --table mentions or --mentions, not both")
	case slices.ContainsFunc(d.paths(), samePlace):
		return usagef("--mentions and the digest go to the same place; for the mentions alone, use --table mentions")
	}
	d.streams = append(d.streams, streamed{render.Mentions, d.mentions})
	return nil
}

func (d *digestRun) chooseFolder() error {
	if d.to != "" || d.table != "" {
		return usagef("a folder gets every format and table; leave out --to and --table, or give -o a file")
	}
	for _, f := range render.Files() {
		path := filepath.Join(d.out, f.Name)
		if f.Name == render.Synonyms && output.HoldsResults(path) {
			d.synonyms = path
			continue
		}
		d.files = append(d.files, render.File{Name: path, Write: f.Write})
	}
	for _, s := range render.Streams {
		if s != render.Mentions || d.mentions == "" {
			d.streams = append(d.streams, streamed{s, filepath.Join(d.out, s.File)})
		}
	}
	return nil
}

func (d *digestRun) chooseFile() error {
	to, err := d.chooseFormat()
	if err != nil {
		return err
	}
	stream := to.Stream
	i := slices.Index(digestTables(), strings.ToLower(d.table))
	switch {
	case d.table == "":
	case i < 0:
		return usagef("--table is %q; use one of: %s", d.table, strings.Join(digestTables(), ", "))
	case to != render.CSV:
		return usagef("--table chooses what CSV holds, and the output is %s; leave it out, or give --to csv", to.Name)
	case i < len(render.Tables):
		d.report.Table = &render.Tables[i]
	default:
		stream = streamedTables[i-len(render.Tables)]
	}
	if stream != nil {
		d.streams = []streamed{{stream, d.out}}
	} else {
		d.files = []render.File{{Name: d.out, Write: to.Write}}
	}
	return nil
}

func (d *digestRun) chooseFormat() (*render.Format, error) {
	name := strings.TrimSuffix(strings.ToLower(d.out), ".gz")
	endsName := func(extension string) bool { return strings.HasSuffix(name, extension) }
	for _, f := range slices.Backward(render.Formats) { // .vosviewer.json comes before .json
		if strings.EqualFold(d.to, f.Name) || d.to == "" && slices.ContainsFunc(f.Extensions, endsName) {
			return f, nil
		}
	}
	names := strings.Join(digestFormats(), ", ")
	switch {
	case d.to != "":
		return nil, usagef("--to is %q; use one of: %s", d.to, names)
	case filepath.Ext(name) != "":
		const advice = "choose another name, or give --to one of"
		return nil, usagef("the name %s tells no format that a digest is written in; %s: %s", d.out, advice, names)
	case d.table != "":
		return render.CSV, nil
	}
	return render.Formats[0], nil
}

func (d *digestRun) paths() (paths []string) {
	for _, f := range d.files {
		paths = append(paths, f.Name)
	}
	for _, s := range d.streams {
		paths = append(paths, s.path)
	}
	return paths
}

// claimOutputs refuses a path that cannot be written before any work is done.
func (d *digestRun) claimOutputs() error {
	if d.toFolder() {
		if err := os.MkdirAll(d.out, 0o777); err != nil {
			return err
		}
	}
	return d.claim(d.paths()...)
}

// write makes the last pass, during which it writes the streams, and then writes the digest.
func (d *digestRun) write(plan *digest.Plan, corpus digest.Corpus) error {
	var result *digest.Digest
	err := d.withStreams(plan, nil, func(writers []render.PaperWriter) (err error) {
		result, err = plan.Run(corpus, func(p *digest.Paper) (err error) {
			for _, w := range writers {
				err = errors.Join(err, w.Write(p))
			}
			return err
		})
		return err
	})
	if err != nil {
		return err
	}
	for _, f := range d.files {
		if err := d.output(f.Name, func(w io.Writer) error { return f.Write(w, result, d.report) }); err != nil {
			return err
		}
	}
	return d.noteKeptSynonyms(result)
}

// withStreams opens the streams that are not open yet, one inside the other, and runs work inside them all.
func (d *digestRun) withStreams(
	plan *digest.Plan, open []render.PaperWriter, work func([]render.PaperWriter) error,
) error {
	if len(open) == len(d.streams) {
		return work(open)
	}
	next := d.streams[len(open)]
	return d.output(next.path, func(out io.Writer) error {
		w, err := next.Open(out, plan, d.report)
		if err != nil {
			return err
		}
		if err := d.withStreams(plan, append(open, w), work); err != nil {
			return err
		}
		return w.Close()
	})
}

// noteKeptSynonyms says so if the folder's synonyms, which are never replaced, are not this run's.
func (d *digestRun) noteKeptSynonyms(result *digest.Digest) error {
	if d.synonyms == "" || filepath.Clean(d.thesaurus) == d.synonyms {
		return nil
	}
	var fresh bytes.Buffer
	err := render.WriteThesaurus(&fresh, result, d.report)
	if kept, _ := os.ReadFile(d.synonyms); !bytes.Equal(kept, fresh.Bytes()) {
		d.say("salient: " + d.synonyms + " may have been edited, so it stays as it was; " +
			"delete it to get this run's synonyms")
	}
	return err
}
