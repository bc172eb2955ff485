package digest

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// Source says which document something was found in.
type Source struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	DOI   string `json:"doi,omitempty"` // bare, as in 10.1000/182
	URL   string `json:"url,omitempty"` // http or https
	Year  int    `json:"year,omitempty"`
}

// Link returns an address at which the document can be read, or "".
func (s Source) Link() string {
	if s.DOI != "" {
		return (&url.URL{Scheme: "https", Host: "doi.org", Path: "/" + s.DOI}).String()
	}
	return s.URL
}

// dateFields are the fields of meta that may give the year, best first, in lower case and letters only.
var dateFields = []string{
	"year", "publicationyear", "pubyear", "yearpublished", "publishedyear", "py",
	"publicationdate", "pubdate", "published", "publisheddate", "datepublished", "publishedat", "publishtime",
	"issued", "coverdate", "date", "submitted", "created", "createdat", "timestamp", "updated", "updatedate",
}

// The years that a document may have. Any other number is taken for something else.
const firstYear, lastYear = 1450, 2100

func sourceOf(rec format.Record) Source {
	meta, _ := format.ParseMeta(rec.Meta) // meta that is not an object has no fields
	fields := make(map[string]format.Field, len(meta))
	for _, f := range meta {
		fields[strings.Map(lowerLetter, f.Name)] = f
	}
	s := Source{ID: valid(rec.ID), Title: tidy(fields["title"].Text())}
	if doi := tidy(fields["doi"].Text()); strings.Contains(doi, "10.") {
		s.DOI = doi[strings.Index(doi, "10."):]
	}
	if u, err := url.Parse(fields["url"].Text()); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		s.URL = valid(u.String())
	}
	for _, name := range dateFields {
		if f, ok := fields[name]; ok && s.Year == 0 {
			s.Year = yearIn(f.Text())
		}
	}
	return s
}

func lowerLetter(r rune) rune {
	if unicode.IsLetter(r) {
		return unicode.ToLower(r)
	}
	return -1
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

// valid replaces invalid UTF-8 at once, as JSON would later, so that counts are the same whether or not they travel.
// It returns a copy, so that a term that is kept does not keep its whole document in memory.
func valid(s string) string { return strings.Clone(strings.ToValidUTF8(s, "\uFFFD")) }

func tidy(s string) string { return valid(text.Tidy(s)) }
