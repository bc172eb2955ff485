package syntax

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// readFile reads the sentences of a file that may be gzipped.
func readFile[T any](path string, read func(io.Reader) ([]T, error)) (sentences []T, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	in := bufio.NewReader(f)
	var r io.Reader = in
	if magic, _ := in.Peek(2); string(magic) == "\x1f\x8b" {
		r, err = gzip.NewReader(in)
	}
	if err == nil {
		sentences, err = read(r)
	}
	if err == nil && len(sentences) == 0 {
		err = errors.New("it holds no sentences")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return sentences, nil
}

// row is a line that has been cut at its tabs.
type row struct {
	line    int
	columns []string
}

// readBlocks converts each run of rows that ends in a blank line, less its comments.
func readBlocks[T any](r io.Reader, convert func([]row) (T, error)) (sentences []T, err error) {
	var rows []row
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 1<<24) // a comment repeats the whole sentence
	endSentence := func() error {
		if len(rows) == 0 {
			return nil
		}
		sentence, err := convert(rows)
		sentences = append(sentences, sentence)
		rows = rows[:0]
		return err
	}
	number := 0
	for lines.Scan() {
		number++
		line := strings.TrimPrefix(lines.Text(), "\ufeff")
		switch {
		case strings.Contains(line, "\r"):
			return nil, fmt.Errorf("line %d has a lone carriage return; save the file with LF or CRLF line ends",
				number)
		case strings.HasPrefix(line, "#"):
		case strings.TrimSpace(line) != "":
			rows = append(rows, row{number, strings.Split(strings.TrimRight(line, " "), "\t")})
		default:
			if err := endSentence(); err != nil {
				return nil, err
			}
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("after line %d: %w", number, err)
	}
	if err := endSentence(); err != nil {
		return nil, err
	}
	return sentences, nil
}

// The columns of CoNLL-U.
const (
	idColumn = iota
	formColumn
	lemmaColumn
	universalTagColumn
	tagColumn
	_
	headColumn
	relationColumn
	_
	miscColumn
	columns
)

func readCoNLLU(r io.Reader) ([][]Token, error) { return readBlocks(r, treeOf) }

func treeOf(rows []row) ([]Token, error) {
	var tokens []Token
	var lines []int
	spanned, spanEntity := 0, "" // the last word of a multiword token, on which Stanza puts the entity
	for _, r := range rows {
		c := r.columns
		if len(c) != columns {
			return nil, fmt.Errorf("line %d has %d columns, and CoNLL-U has %d, with tabs between them",
				r.line, len(c), columns)
		}
		if _, last, isSpan := strings.Cut(c[idColumn], "-"); isSpan {
			spanned, _ = strconv.Atoi(last)
			spanEntity = entityIn(c[miscColumn])
			continue
		}
		if strings.Contains(c[idColumn], ".") { // an empty node
			continue
		}
		if c[idColumn] != strconv.Itoa(len(tokens)+1) {
			return nil, fmt.Errorf("line %d has the id %.20q where %d belongs; a blank line has to end each sentence",
				r.line, c[idColumn], len(tokens)+1)
		}
		head, err := strconv.ParseUint(c[headColumn], 10, 31)
		if err != nil {
			return nil, fmt.Errorf("line %d has the head %.20q; annotate with the dependency parser (depparse) too",
				r.line, c[headColumn])
		}
		token := Token{
			Form:   c[formColumn],
			Lemma:  c[lemmaColumn],
			Tag:    c[tagColumn],
			Head:   int(head) - 1,
			Entity: entityIn(c[miscColumn]),
		}
		token.Relation, _, _ = strings.Cut(strings.ToLower(c[relationColumn]), ":")
		if token.Tag == "_" {
			token.Tag = c[universalTagColumn]
		}
		if token.Entity == "" && len(tokens) < spanned {
			token.Entity = spanEntity
		}
		tokens, lines = append(tokens, token), append(lines, r.line)
	}
	if i := slices.IndexFunc(tokens, func(t Token) bool { return t.Head >= len(tokens) }); i >= 0 {
		return nil, fmt.Errorf("line %d has the head %d, and its sentence has %d words",
			lines[i], tokens[i].Head+1, len(tokens))
	}
	if len(tokens) == 0 || depthsOf(tokens) == nil {
		return nil, fmt.Errorf("the sentence at line %d is no tree: it has no words, or its heads run in a circle",
			rows[0].line)
	}
	return tokens, nil
}

// entityIn reads ner=B-PERSON and the like, and gives the three commonest kinds our codes.
func entityIn(misc string) string {
	for pair := range strings.SplitSeq(misc, "|") {
		key, code, _ := strings.Cut(pair, "=")
		if !strings.EqualFold(key, "ner") {
			continue
		}
		if len(code) > 2 && code[1] == '-' {
			code = code[2:]
		}
		switch code {
		case "O":
			return ""
		case "PERSON":
			return "PER"
		case "ORGANIZATION":
			return "ORG"
		case "LOCATION", "GPE", "CITY", "COUNTRY", "STATE_OR_PROVINCE":
			return "LOC"
		}
		return code
	}
	return ""
}

// readIOB2 reads Universal NER's columns: id, word and mark. Kinds other than its three count as no name.
func readIOB2(r io.Reader) ([]named, error) {
	kinds := entityKinds()
	return readBlocks(r, func(rows []row) (n named, err error) {
		for _, r := range rows {
			if len(r.columns) < 3 {
				return n, fmt.Errorf("line %d lacks one of its id, word and entity tag, with tabs between them", r.line)
			}
			place, name, _ := strings.Cut(r.columns[2], "-")
			n.add(r.columns[1], slices.Index(kinds, name), place == "I")
		}
		return n, nil
	})
}
