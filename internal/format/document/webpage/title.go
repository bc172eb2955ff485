package webpage

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
)

// titleOf returns the title that a page's head gives. Those for scholarly indexes and for previews come first, since
// <title> often has the site's name too.
func titleOf(page string) string {
	titles := map[string]string{}
	z := html.NewTokenizer(strings.NewReader(page))
	for z.Next() != html.ErrorToken {
		t := z.Token()
		if t.Type != html.StartTagToken && t.Type != html.SelfClosingTagToken {
			continue
		}
		if t.Data == "body" || t.Data == "svg" || t.Data == "p" {
			break
		}
		if n := (&html.Node{Attr: t.Attr}); t.Data == "meta" {
			titles[cmp.Or(Attribute(n, "name"), Attribute(n, "property"))] = Attribute(n, "content")
		} else if t.Data == "title" && z.Next() == html.TextToken {
			titles["<title>"] = string(z.Text())
		}
	}
	return strings.Join(strings.Fields(cmp.Or(titles["citation_title"], titles["og:title"], titles["<title>"])), " ")
}
