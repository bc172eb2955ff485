// Package webpage reads the prose of HTML, and writes it back with stressed words in <strong>.
package webpage

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Format is HTML.
var Format = format.Format{
	Name:       "html",
	Summary:    "a web page, with marks",
	Extensions: []string{".html", ".htm", ".xhtml"},
	MediaType:  "text/html",
	Sniff:      func(head []byte) bool { return opening().Match(head) },
	Reads:      format.Text,
	Read:       splice.Parser(parse).Read,
	Writes:     format.Words | format.Spans,
	NewWriter:  newWriter,
	RoundTrip:  true,
}

var (
	opening = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype\s+html|html|head|body|p|div|h1)[\s>]`)
	})
	declaration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w:.-]+)`)
	})
)

// source is the Record.Source of a page.
type source struct{ *splice.Map }

func parse(page string, in format.Input, opts format.ReadOptions) (format.Record, error) {
	if opts.Charset == "" {
		var err error
		if page, in.Encoding, err = decodeAsDeclared(page, in.Encoding); err != nil {
			return format.Record{}, err
		}
	}
	prose := splice.NewBuilder(page)
	NewScanner(prose).Scan(text.Span{End: len(page)}, false)
	rec, m := prose.Record(in, opts.Marks)
	rec.Source = source{m}
	return rec, nil
}

// decodeAsDeclared puts the encoding that a page names in place of the one that was guessed. A BOM or valid UTF-8
// is better evidence, since editors save a page anew and leave its declaration alone.
func decodeAsDeclared(page string, guessed format.Encoding) (string, format.Encoding, error) {
	const headSize = 1 << 14
	if guessed.BOM || guessed.Charset != format.Windows1252 && utf8.ValidString(page) {
		return page, guessed, nil
	}
	match := declaration().FindStringSubmatch(page[:min(len(page), headSize)])
	if match == nil {
		return page, guessed, nil
	}
	charset, _ := format.ParseCharset(match[1]) // browsers, too, ignore a name that they do not know
	switch charset {
	case "", format.UTF8, format.UTF16LE, format.UTF16BE:
		return page, guessed, nil
	}
	saved := guessed.Encode([]byte(page))
	decoded, declared, err := format.Decode(saved, charset)
	if err != nil || !bytes.Equal(declared.Encode(decoded), saved) {
		return "", guessed, fmt.Errorf("the page says that it is in %s, and some of its bytes are not; name its encoding with --encoding", charset)
	}
	return string(decoded), declared, nil
}
