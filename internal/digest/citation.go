package digest

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/salient/salient/internal/digest/lexicon"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/text"
)

// Citation says which paper something was found in.
type Citation struct {
	ID     string `json:"id"`     // the record's own, behind its source if another paper has the same
	Source string `json:"source"` // the file, without the folder that all share
	Record int    `json:"record"` // its place in that file, from 1
	Title  string `json:"title,omitempty"`
	DOI    string `json:"doi,omitempty"` // bare, as in 10.1000/182
	URL    string `json:"url,omitempty"` // http or https
	Year   int    `json:"year,omitempty"`
}

// Link returns an address at which the paper can be read, or "".
func (c Citation) Link() string {
	if c.DOI != "" {
		return (&url.URL{Scheme: "https", Host: "doi.org", Path: "/" + c.DOI}).String()
	}
	return c.URL
}

// Description is what a record's own fields say about its paper.
type Description struct {
	Citation
	Keywords []string `json:"keywords,omitempty"` // the authors'
	kinds    []string // such as "Article" or "Erratum"
}

// The fields, folded, in which a record that is no database's export may have its date, best first; and those in which
// an export has the kind of publication.
var (
	dateFields = []string{
		"py", "publisheddate", "publishedat", "publishtime", "issued", "submitted", "created", "createdat", "timestamp",
		"updated", "updatedate", "publicationdate", "published", "date",
	}
	kindFields = []string{"type", "documenttype", "publicationtype", "publicationtypes", "pt", "dt", "m3"}
)

// The years that a paper may have. Any other number is taken for something else.
const firstYear, lastYear = 1450, 2100

// describe leaves the id, the source and the place to the roster.
func describe(rec Record) Description {
	about := format.BibliographyOf(rec.Meta)
	meta, _ := format.ParseMeta(rec.Meta) // meta that is not an object has no fields
	fields := make(map[string]format.Field, len(meta))
	for _, f := range meta {
		fields[format.FoldName(f.Name)] = f
	}

	d := Description{Keywords: authorKeywords(about.Keywords)}
	d.Title = tidy(paper.Line(cmp.Or(about.Title, rec.Title)))
	d.DOI = bareDOI(cmp.Or(about.DOI, fields["doi"].Text()))
	if u, err := url.Parse(fields["url"].Text()); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		d.URL = validUTF8(u.String())
	}
	d.Year = yearIn(strconv.Itoa(about.Year))
	for _, name := range dateFields {
		if f, ok := fields[name]; ok && d.Year == 0 {
			d.Year = yearIn(f.Text())
		}
	}
	for _, name := range kindFields {
		if f, ok := fields[name]; ok {
			d.kinds = append(d.kinds, f.Texts()...)
		}
	}
	return d
}

// bareDOI also takes a DOI out of an address, in which it may be escaped.
func bareDOI(s string) string {
	at := strings.Index(s, "10.")
	if at < 0 {
		return ""
	}
	doi := s[at:]
	if unescaped, err := url.PathUnescape(doi); err == nil {
		doi = unescaped
	}
	if !strings.Contains(doi, "/") {
		return ""
	}
	return strings.TrimRight(tidy(doi), ".,;")
}

// authorKeywords puts a list that is all in capitals into small letters, or its short words would pass for acronyms.
func authorKeywords(keywords []string) []string {
	shouted := lexicon.IsShouted(strings.Join(keywords, ";"))
	for i, keyword := range keywords {
		keywords[i] = tidy(keyword)
		if shouted {
			keywords[i] = strings.ToLower(keywords[i])
		}
	}
	return keywords
}

var digitRuns = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })

// yearIn returns the year of a date in any common notation, or 0.
func yearIn(date string) int {
	for _, digits := range digitRuns().FindAllString(date, -1) {
		n, _ := strconv.ParseInt(digits, 10, 64)
		year := 0
		switch len(digits) {
		case 4, 6, 8, 14: // 2021, 202103, 20210304, 20210304120000
			year, _ = strconv.Atoi(digits[:4])
		case 9, 10:
			year = time.Unix(n, 0).UTC().Year()
		case 12, 13: // as pandas writes dates
			year = time.UnixMilli(n).UTC().Year()
		}
		if firstYear <= year && year <= lastYear {
			return year
		}
	}
	return 0
}

// validUTF8 replaces invalid bytes at once, as JSON would later, so that counts do not change when they travel.
// It returns a copy, so that a term that is kept does not keep its whole document in memory.
func validUTF8(s string) string { return strings.Clone(strings.ToValidUTF8(s, "\uFFFD")) }

func tidy(s string) string { return validUTF8(text.Tidy(s)) }
