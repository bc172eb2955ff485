// Package dictionary cuts into words the scripts that are written without spaces: Chinese, Japanese, Thai, Lao, Khmer
// and Burmese.
//
// The word lists are ICU's, by which browsers select a word. tools/dictionaries.sh writes them, and LICENSE.txt has
// their terms. A list is unpacked when its script is first cut.
package dictionary

import (
	"compress/gzip"
	"embed"
	"io"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Dictionary has the words of one script, or of Chinese and Japanese together.
type Dictionary struct {
	words func() *list
}

var (
	chineseJapanese = newDictionary("cjdict")
	thai            = newDictionary("thaidict")
	lao             = newDictionary("laodict")
	khmer           = newDictionary("khmerdict")
	burmese         = newDictionary("burmesedict")
)

// For returns the dictionary for a character, or nil if it is no letter of a script that is written without spaces.
func For(r rune) *Dictionary {
	const firstThai = 0x0E01 // the lowest of these scripts
	switch {
	case r < firstThai:
		return nil
	case unicode.Is(unicode.Han, r): // with the radicals that PDFs put in place of characters
		return chineseJapanese
	case !unicode.IsLetter(r):
		return nil
	case unicode.Is(unicode.Hiragana, r) || isKatakana(r) || r == '〆':
		return chineseJapanese
	case unicode.Is(unicode.Thai, r):
		return thai
	case unicode.Is(unicode.Lao, r):
		return lao
	case unicode.Is(unicode.Khmer, r):
		return khmer
	case unicode.Is(unicode.Myanmar, r):
		return burmese
	}
	return nil
}

// isKatakana also holds for the marks of a long vowel, which Unicode gives to no script.
func isKatakana(r rune) bool { return unicode.Is(unicode.Katakana, r) || r == 'ー' || r == 'ｰ' }

//go:embed *.txt.gz
var files embed.FS

func newDictionary(name string) *Dictionary {
	return &Dictionary{words: sync.OnceValue(func() *list {
		text, err := unpack(name + ".txt.gz")
		if err != nil {
			panic(err) // the file is part of the program
		}
		return newList(text)
	})}
}

func unpack(name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err = io.Copy(&text, unpacked)
	return text.String(), err
}

// list is sorted lines, each a word and perhaps a tab and its cost. It is searched as it is, since a trie or a map of
// 300,000 words would take longer to build than most texts take to read.
type list struct {
	text   string
	starts []int32 // of the lines
}

func newList(text string) *list {
	l := &list{text: text, starts: make([]int32, 0, strings.Count(text, "\n"))}
	start := 0
	for line := range strings.Lines(text) {
		l.starts = append(l.starts, int32(start))
		start += len(line)
	}
	return l
}

// defaultCost is that of a word in a list without costs.
const defaultCost = 100

// prefixes calls visit with the length and the cost of each word that the characters start with, shortest first.
// A cost is the negative logarithm of the word's frequency, times a constant.
func (l *list) prefixes(characters []string, visit func(length, cost int)) {
	lines, matched := l.starts, 0 // the lines that start with the bytes so far, and how many bytes those are
	for i, character := range characters {
		rest := func(line int) string { return l.text[int(lines[line])+matched:] }
		isReached := func(line int) bool { return rest(line) >= character }
		isPassed := func(line int) bool { return !strings.HasPrefix(rest(line), character) }
		lines = lines[sort.Search(len(lines), isReached):]
		lines = lines[:sort.Search(len(lines), isPassed)]
		if len(lines) == 0 {
			return
		}
		matched += len(character)
		switch after, _, _ := strings.Cut(rest(0), "\n"); {
		case after == "":
			visit(i+1, defaultCost)
		case after[0] == '\t':
			cost, _ := strconv.Atoi(after[1:])
			visit(i+1, cost)
		}
	}
}
