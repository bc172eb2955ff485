package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient/salient/internal/digest/lexicon"
	"github.com/salient/salient/text"
)

// search adds the mentions that the model did not mark.
func (p *Plan) search(doc *Paper) {
	var abbreviations []string
	for _, d := range doc.definitions {
		abbreviations = append(abbreviations, d.Short)
	}
	own := lexicon.New(abbreviations)
	find := func(s string, inTitle bool) {
		passage := lexicon.Read(s)
		for _, match := range append(passage.Find(p.Lexicon), passage.Find(own)...) {
			key := p.keyOf(doc, match.Spelling, match.Key)
			entry, listed := p.Entries[key]
			isPlainWord := entry.Acronym && key == match.Key && !lexicon.IsAcronym(match.Spelling)
			if !listed || isPlainWord {
				continue
			}
			u := doc.use(key, entry.Name)
			u.mentions = append(u.mentions, mention{Span: match.Span, inTitle: inTitle})
		}
	}
	if firstLine, _, _ := strings.Cut(doc.Text, "\n"); text.Tidy(firstLine) != doc.Title {
		find(doc.Title, true)
	}
	find(doc.Text, false)
	for _, u := range doc.uses {
		u.mentions = withoutOverlaps(u.mentions)
	}
}

// withoutOverlaps puts a term's mentions in order. Of two that overlap it keeps the marked one, or else the earlier.
func withoutOverlaps(mentions []mention) []mention {
	slices.SortStableFunc(mentions, compareMentions)
	kept := mentions[:0]
	for _, m := range mentions {
		last := len(kept) - 1
		switch {
		case last < 0 || kept[last].inTitle != m.inTitle || !kept[last].Overlaps(m.Span):
			kept = append(kept, m)
		case m.marked && !kept[last].marked:
			kept[last] = m
		}
	}
	return kept
}

// compareMentions puts the title first, and of two mentions that start together, the longer.
func compareMentions(a, b mention) int {
	switch {
	case a.inTitle == b.inTitle:
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	case a.inTitle:
		return -1
	}
	return 1
}
