package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// plain undoes the Penn Treebank's escapes and typographic quotes, which the English Web Treebank has few of.
func plain(form string) string {
	switch form {
	case "-LRB-":
		return "("
	case "-RRB-":
		return ")"
	case "-LSB-":
		return "["
	case "-RSB-":
		return "]"
	case "-LCB-":
		return "{"
	case "-RCB-":
		return "}"
	case "``", "''":
		return `"`
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’', '`':
			return '\''
		case '“', '”':
			return '"'
		}
		return r
	}, form)
}

// treebankTokens cuts don't into do and n't, as the treebank does. [project] takes owners and firsts.
func treebankTokens(words []string) (forms []string, owners, firsts []int) {
	for w, word := range words {
		form := plain(word)
		firsts = append(firsts, len(forms))
		for _, clitic := range []string{"n't", "'s", "'m", "'d", "'re", "'ve", "'ll"} {
			if cut := len(form) - len(clitic); cut > 0 && strings.EqualFold(form[cut:], clitic) {
				forms = append(forms, form[:cut])
				owners = append(owners, w)
				form = form[cut:]
				break
			}
		}
		forms, owners = append(forms, form), append(owners, w)
	}
	return forms, owners, firsts
}

// longestSentence bounds the work on a text without stops. The treebank's longest sentence has 159 tokens.
const longestSentence = 256

// sentenceLength counts the tokens of the first sentence, which ends in stops and closing marks before a capital.
func sentenceLength(forms []string) int {
	stopped := false
	for i, form := range forms {
		first, _ := utf8.DecodeRuneInString(form)
		if stopped && unicode.IsUpper(first) || i == longestSentence {
			return i
		}
		isStop := form != "" && strings.Trim(form, ".!?") == "" && !strings.HasPrefix(form, "..")
		stopped = isStop || stopped && strings.Trim(form, `"')]`) == ""
	}
	return len(forms)
}
