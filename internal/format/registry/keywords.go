package registry

import (
	"cmp"
	"encoding/json"
	"strings"
	"sync"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/keyword"
	"github.com/salient/salient/text"
)

// Complete gives a record what its own fields say about it: its title and, where labels are asked for, its **marks**
// or, if it is not a result, the authors' keywords.
func Complete(rec *format.Record, opts format.ReadOptions) {
	if opts.Labels && opts.Marks == format.Words {
		unmark(rec)
	}
	wantsKeywords := opts.Labels && opts.Marks == format.Keywords && rec.Keywords == nil
	if opts.Marks == format.Words || rec.Title != "" && !wantsKeywords {
		return
	}
	about := format.BibliographyOf(rec.Meta)
	rec.Title = cmp.Or(rec.Title, about.Title)
	if wantsKeywords {
		for _, k := range keywordsIn(rec, about.Keywords) {
			rec.Keywords = append(rec.Keywords, text.Keyword{Text: k, Score: 1})
		}
	}
}

// keywordsIn returns the keywords that a record's fields hold, which are the authors' unless it has one of three
// more particular forms.
func keywordsIn(rec *format.Record, authors []string) []string {
	fields := format.FieldsOf(rec.Meta)
	field, _ := fields.At("keywords")
	if _, isOurTable := fields.At("keyword_scores"); isOurTable {
		return strings.FieldsFunc(strings.ReplaceAll(field.Text(), "; ", ";"), func(r rune) bool { return r == ';' })
	}
	var answers [][]string
	stemmed, _ := fields.At("keywords_stemmed")
	if json.Unmarshal(stemmed.Value, &answers) == nil && len(answers) > 0 {
		return spellOut(answers, authors, rec.Text)
	}
	var objects []struct{ Text string }
	if len(authors) == 0 && json.Unmarshal(field.Value, &objects) == nil {
		for _, object := range objects {
			if object.Text != "" {
				authors = append(authors, object.Text)
			}
		}
	}
	return authors
}

// spellOut returns a keyword for each of SemEval-2010's official answers, which are lists of stemmed alternatives. It
// takes the alternative that stands in the text, if one does. Stemming a stem may change it, so the keyword is spelt as
// in the plain list where that has it.
func spellOut(answers [][]string, plain []string, s string) (keywords []string) {
	spelling := map[string]string{}
	for _, k := range plain {
		spelling[keyword.Stem(keyword.Stem(k))] = k
	}
	stems := sync.OnceValue(func() string { return " " + keyword.Stem(s) + " " })
	for _, alternatives := range answers {
		chosen := ""
		for _, stemmed := range alternatives {
			k := cmp.Or(spelling[keyword.Stem(stemmed)], stemmed)
			if chosen == "" || !strings.Contains(stems(), " "+keyword.Stem(chosen)+" ") {
				chosen = k
			}
		}
		if chosen != "" {
			keywords = append(keywords, chosen)
		}
	}
	return keywords
}
