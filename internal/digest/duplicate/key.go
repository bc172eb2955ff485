package duplicate

import (
	"crypto/sha256"
	"encoding/binary"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Paper is what a record says about the publication that it stands for.
type Paper struct {
	Title, DOI, Text string
	Year             int
	Kinds            []string // the database's words for it, such as "Article" or "Erratum"
}

// Key is the little that is kept of each record to find its duplicates. A hash of 0 means that the part is missing.
type Key struct {
	DOI     uint64 `json:"d,omitempty"`
	Title   uint64 `json:"t,omitempty"`
	Opening uint64 `json:"o,omitempty"` // of the text, whose end each database adds its own notice to
	Length  int32  `json:"l,omitempty"` // of the text, in bytes
	Year    int16  `json:"y,omitempty"`
	Vague   bool   `json:"v,omitempty"` // other papers may well have the same title
	Notice  bool   `json:"n,omitempty"` // an erratum or the like, which repeats the title of the paper that it is about
}

const (
	// A title of fewer words, such as "Fire ecology", is often the title of two papers.
	distinctiveWords = 5
	// openingLetters is how much of two texts must agree for them to be taken for the same.
	openingLetters = 100
	// openingBytes is enough of a text to hold its opening in any script.
	openingBytes = 8 * openingLetters
)

var (
	tag = regexp.MustCompile(`</?[a-zA-Z][a-zA-Z:]*>`)
	// "Correction of myopia" and "RETRACTED: ..." are the titles of papers, and not of notices about them.
	notice = regexp.MustCompile(`(?i)^\W*(?:(?:published |author |publisher )?` +
		`(?:errat(?:um|a)\b|corrigend|addend(?:um|a)\b|expression of concern|` +
		`(?:correction|retraction)s?(?: to\b| note| notice| of publication|\s*[:;.,]|$))|this (?:corrects|retracts) )`)
	frontMatter = regexp.MustCompile(`(?i)^\W*(?:(?:guest )?editor|introduction to th|preface|foreword|letters? |` +
		`(?:authors?\W*s? )?(?:reply|response) to (?:the )?(?:letter|comment|editor)|book reviews?\b|message from )`)
)

// KeyOf returns the key of a paper.
func KeyOf(p Paper) Key {
	title := wordsOf(p.Title)
	head := p.Text[:min(len(p.Text), openingBytes)]
	opening := []rune(strings.Join(wordsOf(head), ""))
	return Key{
		DOI:     hash(strings.ToLower(p.DOI)),
		Title:   hash(strings.Join(title, "")),
		Opening: hash(string(opening[:min(len(opening), openingLetters)])),
		Length:  int32(len(strings.TrimSpace(p.Text))),
		Year:    int16(p.Year),
		Vague:   countWords(title) < distinctiveWords || frontMatter.MatchString(p.Title),
		Notice:  slices.ContainsFunc(append([]string{p.Title, head}, p.Kinds...), notice.MatchString),
	}
}

// wordsOf returns the words of s without what databases write differently: case, accents, punctuation and markup.
func wordsOf(s string) []string {
	s = tag.ReplaceAllString(html.UnescapeString(s), "")
	s = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' || r == '#':
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKD.String(s))
	return strings.Fields(s)
}

// countWords takes two characters for a word in the scripts that put no spaces between words.
func countWords(words []string) int {
	unspaced := 0
	for _, r := range strings.Join(words, "") {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			unspaced++
		}
	}
	return max(len(words), unspaced/2)
}

func hash(s string) uint64 {
	if s == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(s))
	return binary.LittleEndian.Uint64(sum[:])
}
