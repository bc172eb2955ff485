package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Render makes the file a webpage.Renderer. Its own HTML passes, since webpage.Tree decides what is kept of that.
func (s source) Render(doc text.Document) (string, error) {
	edits := slices.Concat(s.marks(doc), s.rewrites)
	slices.SortStableFunc(edits, func(a, b splice.Edit) int {
		isInsertion := func(e splice.Edit) int { return min(e.End-e.Start, 1) }
		return cmp.Or(cmp.Compare(a.Start, b.Start), isInsertion(a)-isInsertion(b), cmp.Compare(b.End, a.End))
	})
	var outermost []splice.Edit
	for _, e := range edits {
		if n := len(outermost); n == 0 || outermost[n-1].End <= e.Start {
			outermost = append(outermost, e)
		}
	}
	src := splice.Apply(s.Original, outermost)
	endLinesWithLF(src)

	md := newMarkdown(len(src), extension.Footnote)
	root, _, err := parseWithinLimits(md, src)
	if err != nil {
		return "", err
	}
	md.Renderer().AddOptions(html.WithUnsafe())
	var page strings.Builder
	err = md.Renderer().Render(&page, src, root)
	return page.String(), err
}
