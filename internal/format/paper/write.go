package paper

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyphrase"
)

// KeepsOriginals reports whether the papers that are read with these options may be written as a bibliography.
func KeepsOriginals(opts format.ReadOptions) bool {
	return opts.Marks == format.Keywords && !opts.Labels
}

// Original is an entry of a bibliography as its file had it, with whatever stood between it and the next.
type Original struct {
	Format   string // the Name of the Bibliography that can write it
	Encoding format.Encoding
	// With returns the entry with keywords added to its own. With none, it returns the entry unchanged.
	With func(keywords []string) string
}

// Bibliography is a format in which papers are written with their keywords. A record that was read from the same format
// comes back as it was, even a bad one. Any other is composed from its fields.
type Bibliography struct {
	Name    string
	Compose func(Paper) string

	First, Between, Last, Empty string // what stands around the entries
}

// NewWriter returns a writer that needs no options.
func (b Bibliography) NewWriter(out io.Writer, opts format.WriteOptions) (format.Writer, error) {
	return &writer{Bibliography: b, out: out, opts: opts}, nil
}

type writer struct {
	Bibliography
	out  io.Writer
	opts format.WriteOptions

	encoding format.Encoding // that of the first entry's file
	started  bool
	midLine  bool   // the last entry did not end its line
	file     string // that it came from
}

func (w *writer) Write(rec format.Record) error {
	p := paperOf(rec)
	comesBack := p.Original != nil && p.Original.Format == w.Name
	if !comesBack && rec.Err != nil {
		return nil
	}
	if comesBack && !w.started && w.opts.Width == 0 {
		w.encoding = p.Original.Encoding
	}

	var entry string
	if added := w.added(rec, p); comesBack {
		entry = p.Original.With(added)
	} else {
		p.Keywords = slices.Concat(nonEmpty(p.Keywords), added)
		entry = w.Compose(p)
	}
	if !w.canEncode(entry) {
		return fmt.Errorf("%s has characters that %s, the encoding of the first input, lacks; save the inputs as UTF-8",
			rec.File, w.encoding.Charset)
	}

	before := w.Between
	if !w.started {
		before = w.First
	} else if before == "" && w.midLine && rec.File != w.file {
		before = "\n"
	}
	w.started, w.file = true, rec.File
	w.midLine = !strings.HasSuffix(entry, "\n") && !strings.HasSuffix(entry, "\r")
	return w.write(before + entry)
}

// added returns the record's keywords that its authors have not given.
func (w *writer) added(rec format.Record, p Paper) []string {
	var keywords []string
	for _, k := range rec.Keywords {
		if w.canEncode(k.Text) {
			keywords = append(keywords, Squeeze(k.Text))
		} else {
			w.opts.Warn(fmt.Sprintf("record %s: the keyword %q is left out, as %s cannot spell it; "+
				"save the file as UTF-8",
				rec.ID, k.Text, w.encoding.Charset))
		}
	}
	return WithoutKnown(p.Keywords, keywords)
}

func (w *writer) canEncode(s string) bool {
	if w.encoding.Charset == "" || strings.HasPrefix(w.encoding.Charset, "utf-") {
		return true
	}
	back, _, err := format.Decode(w.encoding.Encode([]byte(s)), w.encoding.Charset)
	return err == nil && bytes.Equal(back, []byte(s))
}

func (w *writer) write(s string) error {
	_, err := w.out.Write(w.encoding.Encode([]byte(s)))
	w.encoding.BOM = false // once is enough
	return err
}

func (w *writer) Close() error {
	if !w.started {
		return w.write(w.Empty)
	}
	return w.write(w.Last)
}

// paperOf returns the paper that a record was read from, or else as much of one as its fields tell.
func paperOf(rec format.Record) Paper {
	if source, ok := rec.Source.(*Paper); ok {
		p := *source
		p.ID = rec.ID
		return p
	}
	about := format.BibliographyOf(rec.Meta)
	p := Paper{
		ID: rec.ID, Title: cmp.Or(rec.Title, about.Title), DOI: about.DOI, Journal: about.Journal,
		Authors: about.Authors, Keywords: about.Keywords,
	}
	if about.Year != 0 {
		p.Date = strconv.Itoa(about.Year)
	}
	const longestAbstract = 10_000 // a longer text is a whole paper
	if len(rec.Text) <= longestAbstract {
		p.Abstract = Paragraphs(strings.TrimPrefix(rec.Text, p.Title+"\n\n"))
	}
	p.Other = format.FieldsOf(rec.Meta)
	return p
}

// URL returns the address that the paper's other fields give, if any.
func (p Paper) URL() string { return format.BibliographyOf(p.Other.JSON()).URL }

// WithoutKnown returns the keywords that are no variant of one that is known.
func WithoutKnown(known, keywords []string) []string {
	key := func(keyword string) string { return keyphrase.Key(strings.ToLower(keyword)) }
	keys := map[string]bool{}
	for _, k := range known {
		keys[key(k)] = true
	}
	return slices.DeleteFunc(slices.Clone(keywords), func(k string) bool { return k == "" || keys[key(k)] })
}

// Continuation returns what adds keywords to a list that is held in one string, which may be empty. It keeps to the
// list's own separator. Failing one it takes commas, unless a keyword has any.
func Continuation(list string, keywords []string) string {
	separator := ", "
	hasCommas := slices.ContainsFunc(keywords, func(k string) bool { return strings.Contains(k, ",") })
	if strings.ContainsAny(list, ";|") || hasCommas && !strings.Contains(list, ",") {
		separator = "; "
	}
	added := strings.Join(keywords, separator)
	switch list = strings.TrimSpace(list); {
	case list == "":
		return added
	case strings.HasSuffix(list, separator[:1]):
		return " " + added
	}
	return separator + added
}
