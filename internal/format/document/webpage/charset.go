package webpage

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/salient/salient/internal/format"
)

// declaredCharset returns the encoding that a page names, in an XML declaration or in a <meta> before its body.
func declaredCharset(page []byte) string {
	if name := format.XMLCharset(page); name != "" {
		return name
	}
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		raw := tokens.Raw()
		switch tag, _ := tokens.TagName(); string(tag) {
		case "body":
			return ""
		case "meta":
			// Without a letter in UTF-8 after it, a tag that declares nothing would be answered with Windows-1252.
			if _, name, _ := charset.DetermineEncoding([]byte(string(raw)+"é."), ""); name != format.UTF8 {
				return name
			}
		}
	}
	return ""
}
