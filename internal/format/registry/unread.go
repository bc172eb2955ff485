package registry

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// What to do instead.
const (
	exportPapers   = "export RIS, BibTeX or CSV instead"
	exportCaptions = "export SRT or WebVTT instead"
	exportRecords  = "export JSON lines or CSV instead"
	exportDocument = "convert it to Markdown or plain text, for example with pandoc"
)

// unreadKind is a kind of structured text that no format reads. As prose, its tags and names would pass for words.
type unreadKind struct {
	name, advice string
	pattern      string // of a file's head
	extensions   string
}

// root matches XML up to the name of its first element.
const root = `^\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?`

// unreadKinds has the special before the general.
var unreadKinds = []unreadKind{
	{"MODS XML", exportPapers, root + `mods(?:Collection)?[\s>]`, ""},
	{"a MARC catalogue", exportPapers,
		`^=LDR |^\d{5}[a-z]{2}[a-z ].{2}22\d{5}|^\s*<[^\n]*\s*<[^>]*MARC21`, ".mrc .mrk"},
	{"an OAI-PMH response without JATS", exportPapers, root + `OAI-PMH[\s>]`, ""},
	{"RDF that is not Zotero's", exportPapers, root + `RDF\s|^\s*@prefix \w*: *<`, ".ttl .n3 .nt"},
	{"Word's list of sources", exportPapers, root + `Sources\s`, ""},
	{"a list of PubMed ids or summaries", "fetch PubMed XML with efetch instead",
		root + `e(?:Search|Summary)Result`, ""},
	{"PubMed's text for reading", "save the citations in the format PubMed instead",
		`(?s)^\s*1[.:] .{1,200}\d{4}.*\bPMID: \d+`, ""},
	{"Scopus's plain text", exportPapers, `^\s*Scopus\s+EXPORT DATE:`, ""},
	{"a database's list of numbered records", exportPapers,
		`(?m)^(?:<1>\s+(?:[A-Z]{2} +- |\w[\w ]+\r?\n  )|RECORD 1\s+TITLE|(?:Document |Record #)1 of \d+\s*$)`, ""},
	{"references with tags that Salient does not know", exportPapers,
		`(?m)(?:^(?:[A-Z][A-Z0-9] {2}- |%[A-Z0-9] |\{[A-Z][\w ]+\}: )\S.*\n){4}`, ""},

	{"TTML captions", exportCaptions, root + `tt\s`, ".ttml .dfxp"},
	{"YouTube's XML captions", exportCaptions, root + `(?:timedtext|transcript)[\s>]`, ".srv1 .srv2 .srv3"},
	{"SAMI captions", exportCaptions, `(?i)^\s*<sami>`, ".smi .sami"},
	{"timed lyrics", exportCaptions, `(?m)(?:^\[\d\d:\d\d\.\d{2,3}\].*\n){2}`, ".lrc"},
	{"Scenarist captions", exportCaptions, `^Scenarist_SCC`, ".scc"},
	{"MicroDVD captions", exportCaptions, `^\{\d+\}\{\d+\}`, ""},

	{"an RSS feed", exportRecords, root + `rss[\s>]`, ".rss"},
	{"RTF", exportDocument, `^\{\\rtf`, ""},
	{"LaTeX source", "give the PDF, or " + exportDocument, `^(?:\s*%.*\n)*\s*\\documentclass`, ".tex"},
	{"PostScript", "convert it to PDF", `^%!PS`, ""},
	{"a calendar or a list of contacts", exportRecords, `^BEGIN:V(?:CARD|CALENDAR)`, ""},
	{"e-mail with its headers", "save the messages' text instead",
		`^(?:From \S+ .*\n)?(?:(?:Received|Return-Path|Delivered-To|MIME-Version|Message-ID): )`, ".eml .mbox"},
	{"YAML", exportRecords, `^%YAML `, ".yaml .yml"},
	{"a file of settings", exportRecords, "", ".toml .ini"},
	{"an SQL dump", exportRecords, `(?m)^(?:CREATE TABLE [^\n]*\(|INSERT INTO [^\n]* VALUES ?\()`, ".sql"},
	{"tokens in CoNLL's columns", "give the running text instead", `(?m)^1(?:\t[^\t\n]+){9}\r?$`, ".conll .conllu"},
	{"XML of a kind that Salient does not know", "export JATS, RIS, JSON lines or CSV instead",
		`^\s*<\?xml\s|` + root + `[\w.-]+\s[^>]*\bxmlns[:=]|` +
			root + `[\w.-]{3,}[^<>]*>\s*<[\w:.-]{3,}[^<>]*>[^<]*<`, ""},
}

var unreadPatterns = sync.OnceValue(func() []*regexp.Regexp {
	patterns := make([]*regexp.Regexp, len(unreadKinds))
	for i, kind := range unreadKinds {
		if kind.pattern != "" {
			patterns[i] = regexp.MustCompile(kind.pattern)
		}
	}
	return patterns
})

// unread says what a file is, if it is structured text that no format reads.
func unread(head []byte, ext string) (kind unreadKind, found bool) {
	for i, kind := range unreadKinds {
		pattern := unreadPatterns()[i]
		if slices.Contains(strings.Fields(kind.extensions), ext) || pattern != nil && pattern.Match(head) {
			return kind, true
		}
	}
	if isTable(head) {
		const advice = "give --from csv, and name the column with --text-field"
		return unreadKind{name: "a table in which no column is named text, abstract or the like", advice: advice}, true
	}
	return unreadKind{}, false
}

// isTable reports whether the first lines all have the same three or more cells. Prose has a space after its commas.
func isTable(head []byte) bool {
	const fewestRows, mostRows, fewestDelimiters = 3, 10, 2
	lines := bytes.FieldsFunc(head, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(head) >= headSize/2 { // the last may be cut
		lines = lines[:max(0, len(lines)-1)]
	}
	if len(lines) < fewestRows {
		return false
	}
	for _, delimiter := range []string{"\t", ",", ";"} {
		count := func(line []byte) int {
			line = bytes.TrimLeft(line, " \t")
			n := bytes.Count(line, []byte(delimiter))
			if delimiter != "\t" {
				n -= bytes.Count(line, []byte(delimiter+" "))
			}
			return n
		}
		differs := func(line []byte) bool { return count(line) != count(lines[0]) }
		if count(lines[0]) >= fewestDelimiters && !slices.ContainsFunc(lines[:min(len(lines), mostRows)], differs) {
			return true
		}
	}
	return false
}
