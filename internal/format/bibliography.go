package format

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// Bibliography is what a record's own fields say about the publication that it is. Any of it may be missing.
type Bibliography struct {
	Title    string
	DOI      string // bare, without the address of a resolver
	Year     int
	Keywords []string // the authors' own
	Authors  []string
	Journal  string
	URL      string
}

// spellings holds, for each of the names that the scholarly formats use, what the columns of databases' and reference
// managers' tables call it, folded and best first.
var spellings = map[string][]string{
	"title":    {"title", "articletitle", "documenttitle", "papertitle", "itemtitle", "primarytitle"},
	"doi":      {"doi", "itemdoi", "articledoi"},
	"year":     {"year", "publicationyear", "pubyear", "yearpublished", "publishedyear", "yearofpublication"},
	"authors":  {"authors", "author"},
	"journal":  {"journal", "sourcetitle", "publicationtitle", "journalbook", "journaltitle"},
	"keywords": {"authorkeywords", "authorskeywords", "keywords", "manualtags"},
}

// dateSpellings name the fields that give the year where none is named for it.
var dateSpellings = []string{"publicationdate", "pubdate", "datepublished", "coverdate", "published", "date"}

var urlSpellings = []string{"url", "link"}

// CommonName returns the name that the scholarly formats give to a field, such as "year" for "Publication Year". It is
// empty for a field that they do not share.
func CommonName(field string) string {
	field = FoldName(field)
	for common, names := range spellings {
		if slices.Contains(names, field) {
			return common
		}
	}
	return ""
}

// FoldName makes "Abstract Text " and "abstract_text" one name. A name too long to be one folds to nothing.
func FoldName(name string) string {
	if len(name) > 200 {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// BibliographyOf reads a Record's Meta, whether it came from a scholarly format, a table or JSON. Other programs keep
// such fields in an object named meta or metadata, so it looks there too.
func BibliographyOf(meta json.RawMessage) Bibliography {
	fields := FieldsOf(meta)
	for _, name := range []string{"meta", "metadata"} {
		outer, _ := fields.At(name)
		inner := FieldsOf(outer.Value)
		fields = append(fields, inner...)
	}
	byName := map[string][]string{}
	for _, f := range fields {
		name := FoldName(f.Name)
		wanted := CommonName(name) != "" || slices.Contains(dateSpellings, name) || slices.Contains(urlSpellings, name)
		if wanted && len(byName[name]) == 0 {
			byName[name] = items(f)
		}
	}
	values := func(names []string) []string {
		for _, name := range names {
			if len(byName[name]) > 0 {
				return byName[name]
			}
		}
		return nil
	}
	first := func(names []string) string { return cmp.Or(values(names)...) }
	return Bibliography{
		Title:    first(spellings["title"]),
		DOI:      FindDOI(first(spellings["doi"])),
		Year:     FindYear(first(spellings["year"]) + " " + first(dateSpellings)),
		Keywords: values(spellings["keywords"]),
		Authors:  values(spellings["authors"]),
		Journal:  first(spellings["journal"]),
		URL:      first(urlSpellings),
	}
}

// items is Field.Texts, but it splits the keywords or authors that a table has in one cell.
func items(f Field) []string {
	if f.Value[0] == '"' {
		switch CommonName(f.Name) {
		case "keywords":
			return SplitKeywords(f.Text())
		case "authors":
			return trimmed(strings.Split(strings.ReplaceAll(f.Text(), " and ", ";"), ";"), "")
		}
	}
	return f.Texts()
}

// Texts returns the value if it is a string or a number, or those of its elements that are, trimmed. It leaves out
// the empty ones.
func (f Field) Texts() []string {
	var texts []string
	for _, element := range gjson.ParseBytes(f.Value).Array() {
		if element.Type != gjson.String && element.Type != gjson.Number {
			continue
		}
		if s := strings.TrimSpace(Field{Value: []byte(element.Raw)}.Text()); s != "" {
			texts = append(texts, s)
		}
	}
	return texts
}

var (
	yearPattern = LazyRegexp(`(?:^|\D)([12]\d{3})\d{0,4}(?:\D|$)`)
	doiPattern  = LazyRegexp(`\b10\.\d{4,9}/\S+`)
)

// FindYear returns the first year in a date of any form, or 0.
func FindYear(date string) int {
	match := yearPattern().FindStringSubmatch(date)
	if match == nil {
		return 0
	}
	year, _ := strconv.Atoi(match[1])
	return year
}

// FindDOI returns the first DOI in s, or nothing.
func FindDOI(s string) string { return doiPattern().FindString(s) }

// SplitKeywords splits a list at its semicolons or bars. Only a list without those is split at its commas, which a
// keyword may itself hold. It also takes a list as a data frame writes it in a cell: ['gels', 'dyes'].
func SplitKeywords(s string) []string {
	s = strings.TrimSpace(s)
	switch {
	case s == "[]":
		return nil
	case strings.HasSuffix(s, "]") && (strings.HasPrefix(s, "['") || strings.HasPrefix(s, `["`)):
		return trimmed(betweenQuoted().Split(s[1:len(s)-1], -1), `'"`)
	case strings.ContainsAny(s, ";|"):
		return trimmed(strings.FieldsFunc(s, func(r rune) bool { return r == ';' || r == '|' }), "")
	}
	return SplitList(s)
}

var betweenQuoted = LazyRegexp(`['"],?\s*['"]`)

// trimmed takes white space and then the cutset off each item, and drops those that are then empty.
func trimmed(list []string, cutset string) []string {
	var kept []string
	for _, item := range list {
		if item = strings.Trim(strings.TrimSpace(item), cutset); item != "" {
			kept = append(kept, item)
		}
	}
	return kept
}
