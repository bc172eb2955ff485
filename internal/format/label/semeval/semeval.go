// Package semeval reads and writes the files of SemEval-2020 Task 10, emphasis selection.
//
// A file has a line for each token and a blank line between texts. Tabs part the columns, of which there are
//
//	id, token                                                in the test file,
//	id, token, score                                         in a submission,
//	id, token, raters' tags, counts, share of raters, POS    in the training and development files.
//
// The tokens are those of the Penn Treebank. A document's Text is their natural form, and its Words are the tokens,
// punctuation too, as spans of that text.
//
// The slides of CAD21 have the same columns. There an id such as S-7-2-15 names the slide, the sentence and the token,
// where a poster's Q_12_3 names the text and the token.
package semeval

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/salient/salient/internal/format"
)

// Format is the entry for the table of formats.
var Format = format.Format{
	Name:       "semeval",
	Summary:    "SemEval-2020 Task 10 and CAD21 corpus and submission files",
	Extensions: []string{".semeval"},
	MediaType:  "text/plain",
	Sniff:      sniff,
	Reads:      format.Words,
	Read:       read,
	Writes:     format.Words,
	NewWriter:  newWriter,
}

// token is a token as the file had it. A record's Source is a []token, parallel to its Words.
type token struct{ id, form string }

// sniff looks for a first token whose id ends in _0, and after it the same text's next token or a blank line.
func sniff(head []byte) bool {
	lines := strings.SplitN(string(bytes.TrimSpace(head)), "\n", 3)
	first := columns(lines[0])
	if _, _, ofSlide := slideID(first[0]); ofSlide {
		return len(first) >= 2
	}
	if len(first) < 2 || !strings.HasSuffix(first[0], "_0") || strings.Contains(first[1], " ") {
		return false
	}
	if len(lines) == 1 || strings.TrimSpace(lines[1]) == "" {
		return true
	}
	second := columns(lines[1])
	return len(second) >= 2 && second[0] == textID(first[0])+"_1" && !strings.Contains(second[1], " ")
}

func columns(line string) []string { return strings.Split(strings.TrimSpace(line), "\t") }

var slideToken = regexp.MustCompile(`^(S-\d+)-(\d+)-\d+$`)

// slideID returns S-7 and 2 for the token S-7-2-15.
func slideID(tokenID string) (slide, sentence string, ok bool) {
	parts := slideToken.FindStringSubmatch(tokenID)
	if parts == nil {
		return "", "", false
	}
	return parts[1], parts[2], true
}

// textID returns Q_12 for the token Q_12_0.
func textID(tokenID string) string {
	if slide, _, ok := slideID(tokenID); ok {
		return slide
	}
	if i := strings.LastIndexByte(tokenID, '_'); i > 0 {
		return tokenID[:i]
	}
	return tokenID
}
