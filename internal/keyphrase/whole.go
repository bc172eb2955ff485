package keyphrase

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/salient/salient/text"
)

// wholeNames returns, in order, the names that run over several tokens and mean nothing in part: chemical names with
// brackets, such as poly(vinyl alcohol) and copper(II), and species with a shortened genus, such as P. villosus.
func wholeNames(s string) []text.Span {
	var names []text.Span
	tokens := text.Tokens(s)
	first := 0
	for first < len(tokens) {
		last := max(chemicalEnd(s, tokens, first), speciesEnd(s, tokens, first))
		if last > first {
			names = append(names, text.Span{Start: tokens[first].Start, End: tokens[last].End})
		}
		first = last + 1
	}
	return names
}

var (
	// multiplier matches a word that ends where chemists put a group in brackets.
	multiplier = sync.OnceValue(func() *regexp.Regexp {
		const prefix = `(?:co|homo)?poly|oligo|mono|di|tri|bis|tris|tetra(?:kis)?|cyclo`
		return regexp.MustCompile(`(?i)(?:^|-)(?:` + prefix + `)$|..yl$`)
	})
	oxidationState = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\((?:I{1,3}|IV|VI{0,3})\)`)
	})
	species = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z][a-z]?\.\s[a-z]{3,}$`) })
)

// chemicalEnd returns the last token of the chemical name that starts at token first, or first if none does.
func chemicalEnd(s string, tokens []text.Span, first int) int {
	const maxNameTokens = 24
	if first+1 == len(tokens) || !strings.Contains("([", tokens[first+1].In(s)) {
		return first
	}
	head, bracket := tokens[first], tokens[first+1]
	if head.End == bracket.Start && oxidationState().MatchString(s[bracket.Start:]) && text.IsWord(head.In(s)) {
		return min(first+3, len(tokens)-1)
	}
	if !strings.EqualFold(head.In(s), "poly") && (head.End < bracket.Start || !multiplier().MatchString(head.In(s))) {
		return first
	}
	last, depth := first, 0
	for i := first + 1; i < min(first+maxNameTokens, len(tokens)); i++ {
		token := tokens[i].In(s)
		switch {
		case depth == 0 && i > first+1 && (tokens[i-1].End < tokens[i].Start || !continuesName(s, tokens[i])):
			return last
		case token == "(" || token == "[":
			depth++
		case token == ")" || token == "]":
			depth--
		}
		if depth == 0 && token != "-" {
			last = i
		}
	}
	return last
}

// continuesName reports whether a token that touches a chemical name is more of it, as in poly(a b)-block-poly(c d).
func continuesName(s string, token text.Span) bool {
	t := token.In(s)
	return t == "-" || text.IsWord(t) || t == "(" && s[token.Start-1] != ')'
}

// speciesEnd is like chemicalEnd, for a genus's initial, its full stop and an epithet.
func speciesEnd(s string, tokens []text.Span, first int) int {
	initial := tokens[first]
	if first+2 >= len(tokens) || initial.End-initial.Start > 2 || tokens[first+1].In(s) != "." {
		return first
	}
	isUnit := first > 0 && strings.Contains("0123456789", s[tokens[first-1].End-1:tokens[first-1].End]) // 300 K.
	if isUnit || !species().MatchString(text.Tidy(s[initial.Start:tokens[first+2].End])) {
		return first
	}
	return first + 2
}

// widened returns p with each name that it cuts. The names are in order and do not overlap.
func widened(p text.Span, names []text.Span) text.Span {
	for _, name := range names[firstEndingAfter(names, p.Start):] {
		if !name.Overlaps(p) {
			break
		}
		p = text.Span{Start: min(p.Start, name.Start), End: max(p.End, name.End)}
	}
	return p
}

// firstEndingAfter returns the index of the first of some spans in order that ends after an offset.
func firstEndingAfter(spans []text.Span, offset int) int {
	i, _ := slices.BinarySearchFunc(spans, offset+1, func(s text.Span, offset int) int { return s.End - offset })
	return i
}
