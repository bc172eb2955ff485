package syntax

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// endings is the lemmatiser. It maps a tag and the end of a word in lower case, as in "NNS ies", to the edit that makes
// the lemma, and the longest ending that it knows decides. A whole word starts with a space of its own: "VBD  went".
type endings map[string]edit

// edit makes a lemma: it sets the word's case, cuts letters from its end and adds others.
type edit struct {
	Capital bool   `json:"capital,omitempty"` // the first letter, leaving the rest; otherwise all are lower case
	Cut     int    `json:"cut,omitempty"`
	Add     string `json:"add,omitempty"`
}

func (e edit) cased(form string) []rune {
	if !e.Capital {
		return []rune(strings.ToLower(form))
	}
	letters := []rune(form)
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return letters
}

func editBetween(form, lemma string) edit {
	first, _ := utf8.DecodeRuneInString(lemma)
	e := edit{Capital: unicode.IsUpper(first)}
	from, to := e.cased(form), []rune(lemma)
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	e.Cut, e.Add = len(from), string(to)
	return e
}

// keys lists the keys that fit a word, the shortest first. The one at index n has n letters.
func keys(form, tag string) []string {
	const longest = 6
	lower := strings.ToLower(form)
	list := []string{tag + " "}
	i := len(lower)
	for i > 0 && len(list) <= longest {
		_, size := utf8.DecodeLastRuneInString(lower[:i])
		i -= size
		list = append(list, tag+" "+lower[i:])
	}
	return append(list, tag+"  "+lower)
}

func (table endings) find(keys []string) edit {
	for _, key := range slices.Backward(keys) {
		if e, ok := table[key]; ok {
			return e
		}
	}
	return edit{}
}

func (table endings) lemma(form, tag string) string {
	e := table.find(keys(form, tag))
	letters := e.cased(form)
	return cmp.Or(string(letters[:max(len(letters)-max(e.Cut, 0), 0)])+e.Add, form)
}

// newEndings gives each ending the edit that most words with it take, and keeps those that differ from what a shorter
// ending says. A word votes once however frequent it is, as unknown words behave like rare ones.
func newEndings(tokens []Token) endings {
	type use struct{ lower, tag string }
	uses := map[use]votes{}
	for _, token := range tokens {
		if token.Lemma != "_" {
			u := use{strings.ToLower(token.Form), token.Tag}
			uses[u] = uses[u].with(editBetween(token.Form, token.Lemma))
		}
	}
	polls, shorter := map[string]votes{}, map[string][]string{}
	for u, v := range uses {
		e, list := v.winner(), keys(u.lower, u.tag)
		for n, key := range list {
			if n >= e.Cut || n == len(list)-1 { // an ending cannot speak for letters before it
				polls[key], shorter[key] = polls[key].with(e), list[:n]
			}
		}
	}
	table := endings{}
	shortestFirst := func(a, b string) int { return len(shorter[a]) - len(shorter[b]) }
	for _, key := range slices.SortedFunc(maps.Keys(polls), shortestFirst) {
		if e := polls[key].winner(); polls[key][e] > polls[key][table.find(shorter[key])] {
			table[key] = e
		}
	}
	return table
}

type votes map[edit]int

func (v votes) with(e edit) votes {
	if v == nil {
		v = votes{}
	}
	v[e]++
	return v
}

// winner prefers the smaller edit in a tie.
func (v votes) winner() edit {
	capital := func(e edit) int {
		if e.Capital {
			return 1
		}
		return 0
	}
	return slices.MinFunc(slices.Collect(maps.Keys(v)), func(a, b edit) int {
		return cmp.Or(v[b]-v[a], a.Cut-b.Cut, strings.Compare(a.Add, b.Add), capital(a)-capital(b))
	})
}
