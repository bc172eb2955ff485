// Package phrasepage writes keyphrases or keywords as one self-contained HTML page. Each record shows its text with the
// phrases marked, beside the ranked summary and the relations, whose rows link to the mentions.
//
// The page has no script and loads nothing. Records are written as they come, so memory does not grow with
// their number.
package phrasepage

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format"
)

//go:embed page.css
var styleSheet string

const head = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
%s</style>
</head>
<body>
<main>
`

// shortText is the size in bytes below which the relations fit under the text, in view beside the summary.
const shortText = 2500

// NewWriter starts a page.
func NewWriter(w io.Writer, opts format.WriteOptions) (format.Writer, error) {
	p := &page{out: bufio.NewWriter(w), looks: newLooks(), marks: opts.Marks}
	title := "Keyphrases"
	if opts.Marks == format.Keywords {
		title = "Keywords"
	}
	p.printf(head, title, styleSheet)
	return p, nil
}

type page struct {
	out     *bufio.Writer // keeps its first error, which Flush reports
	looks   looks
	marks   format.Marks
	records int
}

func (p *page) printf(markup string, args ...any) { fmt.Fprintf(p.out, markup, args...) }

func (p *page) Write(rec format.Record) error {
	p.records++
	p.printf("<article id=\"d%d\">\n", p.records)
	p.header(rec)
	switch {
	case rec.Err != nil:
		p.printf("<p class=\"error\">%s</p>\n", escape(rec.Err.Error()))
	case p.marks == format.Keywords:
		p.keywords(rec)
	case strings.TrimSpace(rec.Text) == "":
		p.printf("<p class=\"none\">This record has no text.</p>\n")
	default:
		p.printf("<section>\n")
		p.legend(rec.Phrases)
		p.markedText(rec)
		short := len(rec.Text) < shortText
		if short {
			p.relations(rec.Document)
		}
		p.printf("</section>\n<aside>\n")
		p.summary(rec)
		if !short {
			p.relations(rec.Document)
		}
		p.printf("</aside>\n")
	}
	p.printf("</article>\n")
	return p.out.Flush()
}

func (p *page) Close() error {
	if p.records == 0 {
		p.printf("<p class=\"none\">The input has no records.</p>\n")
	}
	p.printf("</main>\n</body>\n</html>\n")
	return p.out.Flush()
}

// header names the record by its title if it has one, and else by its id.
func (p *page) header(rec format.Record) {
	var meta struct{ Title, Journal, Year, DOI scalar }
	_ = json.Unmarshal(rec.Meta, &meta) // a record without these fields goes by its id

	title, facts := rec.ID, []string(nil)
	if meta.Title != "" {
		title, facts = string(meta.Title), []string{escape(rec.ID)}
	} else if title != "" && strings.Trim(title, "0123456789") == "" {
		title = "Record " + title
	}
	for _, fact := range []scalar{meta.Journal, meta.Year} {
		if fact != "" {
			facts = append(facts, escape(string(fact)))
		}
	}
	if doi := strings.TrimPrefix(string(meta.DOI), "https://doi.org/"); doi != "" {
		link := url.URL{Scheme: "https", Host: "doi.org", Path: doi}
		facts = append(facts, fmt.Sprintf(`<a href="%s">doi:%s</a>`, escape(link.String()), escape(doi)))
	}
	p.printf("<header>\n<h1 dir=\"auto\">%s</h1>\n", escape(title))
	if len(facts) > 0 {
		p.printf("<p>%s</p>\n", strings.Join(facts, " · "))
	}
	p.printf("</header>\n")
}

// scalar is a JSON string or number as text. Any other value leaves it empty.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, (*string)(s)) != nil && json.Unmarshal(data, &number) == nil {
		*s = scalar(number)
	}
	return nil
}

// escape makes s safe in text and in quoted attributes. HTML has no way to write NUL or invalid UTF-8, so they
// become U+FFFD.
func escape(s string) string {
	return html.EscapeString(strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD"))
}
