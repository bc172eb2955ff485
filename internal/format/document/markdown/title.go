package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/salient/salient/internal/format"
)

// titleSetting matches the title in YAML or TOML, with any indented lines on which it goes on.
var titleSetting = format.LazyRegexp(`(?m)^title[ \t]*[:=][ \t]*(?:[>|][+-]?)?(.*(?:\n[ \t]+\S.*)*)`)

// titleOf returns the title in the front matter, or else the first line of the prose if that is a top heading.
func titleOf(frontMatter string, root ast.Node, prose string) string {
	if match := titleSetting().FindStringSubmatch(frontMatter); match != nil {
		return unquoted(strings.Join(strings.Fields(match[1]), " "))
	}
	if heading, ok := root.FirstChild().(*ast.Heading); ok && heading.Level == 1 && heading.HasChildren() {
		title, _, _ := strings.Cut(prose, "\n")
		return title
	}
	return ""
}

func unquoted(s string) string {
	if len(s) < 2 || s[0] != s[len(s)-1] || s[0] != '"' && s[0] != '\'' {
		return s
	}
	return strings.NewReplacer(`\"`, `"`, `''`, `'`).Replace(s[1 : len(s)-1])
}
