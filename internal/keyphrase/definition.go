package keyphrase

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/salient/salient/text"
)

// Definition is an abbreviation and what a text says that it stands for.
type Definition struct{ Short, Long string }

// How far to look for a long form, in bytes.
const maxLongForm = 120

var (
	// introduces matches the end of what stands between a long form and its abbreviation.
	introduces = sync.OnceValue(func() *regexp.Regexp {
		const (
			adverb = `(?:(?:also|often|commonly|better|widely|here|hereafter|henceforth|is|are) )*`
			verb   = `(?:known as|referred to as|called|termed|named|dubbed|denoted(?: as| by)?|` +
				`abbreviated(?: as| to)?|hereafter,?|henceforth,?|or|i\.e\.,?) `
		)
		return regexp.MustCompile(`(?:(?: ?[(\[]|,? )` + adverb + verb + `(?:an? |the )?| ?[(\[])"?$`)
	})
	// explains matches the start of what stands between an abbreviation and its long form, and then that form.
	explains = sync.OnceValue(func() *regexp.Regexp {
		const verb = `(?:which )?(?:stands for|(?:is )?short for) `
		return regexp.MustCompile(`^(?:(?:,? | \()` + verb + `| \()([^.,;:()]+)`)
	})
	// closes matches what follows an abbreviation in brackets.
	closes        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^"?[)\],;:]`) })
	functionWords = wordSet(`a an the and or of in on at to for from by with as is are was were we this these that`)
)

// Definitions returns the abbreviations that s defines, in order, whether or not either form is marked as a phrase:
// "long form (SHORT)", "SHORT (long form)", "long form, known as SHORT" and the like.
func Definitions(s string) []Definition {
	s = text.Tidy(s)
	var found []Definition
	for _, word := range text.Words(s) {
		short := word.In(s)
		if capitals, _ := countCases(short); capitals < 2 {
			continue
		}
		before, after := s[max(0, word.Start-maxLongForm):word.Start], s[word.End:min(len(s), word.End+maxLongForm)]
		long := longFormBefore(short, before, after)
		if long == "" {
			long = longFormAfter(short, after)
		}
		if long != "" {
			found = append(found, Definition{Short: short, Long: long})
		}
	}
	return found
}

func longFormBefore(short, before, after string) string {
	const longestJoint = 48
	from := max(0, len(before)-longestJoint)
	joint := introduces().FindStringIndex(before[from:])
	if joint == nil || strings.HasSuffix(before, "(") && !closes().MatchString(after) {
		return ""
	}
	words := strings.Fields(before[:from+joint[0]])
	var forms []string
	for first, word := range slices.Backward(words) {
		if strings.ContainsAny(word[len(word)-1:], ".,;:") {
			break
		}
		forms = append(forms, strings.TrimLeft(strings.Join(words[first:], " "), `(["`))
	}
	return likeliestLongForm(short, forms)
}

func longFormAfter(short, after string) string {
	match := explains().FindStringSubmatch(after)
	if match == nil {
		return ""
	}
	words := strings.Fields(withoutArticle(match[1]))
	var forms []string
	for last := range words {
		forms = append(forms, strings.Join(words[:last+1], " "))
	}
	if !strings.Contains(match[0], " for ") { // all that is in the brackets
		forms = forms[max(0, len(forms)-1):]
	}
	return likeliestLongForm(short, forms)
}

// likeliestLongForm chooses among forms of ever more words: the one whose initials spell short, or else the shortest
// that it abbreviates.
func likeliestLongForm(short string, forms []string) string {
	forms = slices.DeleteFunc(forms, func(form string) bool {
		first, _, _ := strings.Cut(strings.ToLower(form), " ")
		balanced := strings.Count(form, "(") == strings.Count(form, ")")
		return functionWords()[first] || !balanced || !Abbreviates(short, form)
	})
	for _, form := range forms {
		if strings.EqualFold(initials(form), withoutShortPlural(short)) {
			return form
		}
	}
	if len(forms) == 0 {
		return ""
	}
	return forms[0]
}

func initials(phrase string) string {
	var letters []rune
	for _, word := range strings.FieldsFunc(phrase, isJoiner) {
		if !functionWords()[word] {
			letters = append(letters, unicode.ToLower([]rune(word)[0]))
		}
	}
	return string(letters)
}
