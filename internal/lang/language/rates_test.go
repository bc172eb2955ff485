package language

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// corpora are the rows of the table in the manual. With -v, the test prints it and the English texts that it refuses.
var corpora = []struct {
	row             string
	training, other string // globs, with spaces between
	read            func(file []byte) []string
}{
	{"Posters", "emphasis/train.txt", "emphasis/dev.txt emphasis/test_data.txt", column(1)},
	{"Slides", "slides/train.*", "slides/dev.*", column(1)},
	{"Read speech", "prosody/dev.*", "prosody/test.*", column(0)},
	{
		"Articles and fiction", "prose-bold/train.* fiction-italics/train.*",
		"prose-bold/[dt]e*.gz fiction-italics/[dt]e*.gz", field("text"),
	},
	{"English Web Treebank", "ud-ewt/*train*", "ud-ewt/*dev* ud-ewt/*test*", treebankSentences},
	{"ScienceIE", "scienceie/train/*.txt", "scienceie/dev/*.txt scienceie/test/*.txt", wholeFile},
	{
		"Keywords, in English", "keywords/train/[akst]*",
		"keywords/dev/* keywords/test/[adins]*", field("text"),
	},
	{
		"Typed spans, except tweets", "entities/*/[^w]*/train.* entities/*/w[ei]*/train.*",
		"entities/*/[^w]*/[dt]e* entities/*/w[ei]*/[dt]e*", field("text"),
	},
	{"Tweets (WNUT-17)", "entities/*/wnut17/train.*", "entities/*/wnut17/[dt]e*", field("text")},
	{"Prompts and quotations", "unlabelled/short-*", "", lines},
	{"arXiv abstracts", "", "unlabelled/arxiv-*", field("text")},
	{"French abstracts", "keywords/train/fr.*", "keywords/test/fr.*", field("text")},
	{"French titles", "keywords/train/fr.*", "keywords/test/fr.*", field("title")},
	{"Spanish papers", "", "keywords/test/es.*", field("text")},
	{"Spanish titles", "", "keywords/test/es.*", field("title")},
	{"Chinese abstracts", "keywords/train/zh.*", "keywords/test/zh.*", field("text")},
	{"Chinese titles", "keywords/train/zh.*", "keywords/test/zh.*", field("title")},
}

func TestRatesAreAsPublished(t *testing.T) {
	data := os.Getenv("SALIENT_DATA")
	if _, err := os.Stat(filepath.Join(data, "keywords")); data == "" || err != nil {
		t.Skip("SALIENT_DATA does not name a folder with all the corpora")
	}
	manual, err := os.ReadFile("../../../docs/guides/languages.md")
	if err != nil {
		t.Error(err)
	}
	for _, corpus := range corpora {
		cell := func(globs string) string {
			var all, refused int
			for _, file := range readFiles(t, data, globs) {
				for _, s := range corpus.read(file) {
					all++
					if IsForeign(s) {
						refused++
						if !otherLanguages.MatchString(corpus.row) {
							t.Logf("    refused: %.150q", s)
						}
					}
				}
			}
			if all == 0 {
				return "none"
			}
			return fmt.Sprintf("%d of %d", refused, all)
		}
		row := fmt.Sprintf("| %s | %s | %s |", corpus.row, cell(corpus.training), cell(corpus.other))
		t.Log(row)
		if !strings.Contains(thousands.ReplaceAllString(string(manual), "$1$2"), row) {
			t.Errorf("the manual lacks the row %s", row)
		}
	}
}

var (
	otherLanguages = regexp.MustCompile(`^(French|Spanish|Chinese)`)
	thousands      = regexp.MustCompile(`(\d),(\d{3})`)
)

func readFiles(t *testing.T, data, globs string) (files [][]byte) {
	for glob := range strings.FieldsSeq(globs) {
		paths, _ := filepath.Glob(filepath.Join(data, glob))
		for _, path := range paths {
			file, err := os.ReadFile(path)
			if err == nil && strings.HasSuffix(path, ".gz") {
				file, err = gunzip(file)
			}
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
	}
	return files
}

func gunzip(file []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func wholeFile(file []byte) []string { return []string{string(file)} }

func lines(file []byte) []string { return strings.Split(strings.TrimSpace(string(file)), "\n") }

func treebankSentences(file []byte) (texts []string) {
	for _, line := range lines(file) {
		if s, ok := strings.CutPrefix(line, "# text = "); ok {
			texts = append(texts, s)
		}
	}
	return texts
}

// field reads JSONL.
func field(name string) func([]byte) []string {
	return func(file []byte) (texts []string) {
		for line := range bytes.Lines(file) {
			var record struct{ Title, Text string }
			if err := json.Unmarshal(line, &record); err != nil {
				panic(err)
			}
			texts = append(texts, map[string]string{"title": record.Title, "text": record.Text}[name])
		}
		return texts
	}
}

// column reads a word from each line. A blank line or a <file> line parts two texts.
func column(index int) func([]byte) []string {
	return func(file []byte) (texts []string) {
		var words []string
		for _, line := range append(lines(file), "") {
			if cells := strings.Split(line, "\t"); len(cells) > 1 && cells[0] != "<file>" {
				words = append(words, cells[index])
			} else if len(words) > 0 {
				texts = append(texts, strings.Join(words, " "))
				words = nil
			}
		}
		return texts
	}
}
