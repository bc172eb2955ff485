package phrasepage

import (
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// keywordType is the one type of a page of keywords, which shows on hovering.
const keywordType = "Keyword"

// keywords writes the text with its keywords marked, beside their list.
func (p *page) keywords(rec format.Record) {
	p.looks[keywordType] = 1 // blue, with a plain line
	rec.Phrases = nil
	mentions := make([][]int, len(rec.Keywords))
	for rank, k := range rec.Keywords {
		for _, span := range k.Spans {
			mentions[rank] = append(mentions[rank], len(rec.Phrases))
			rec.Phrases = append(rec.Phrases, text.Phrase{Span: span, Type: keywordType, Score: k.Score})
		}
	}

	p.printf("<section class=\"untyped\">\n")
	if strings.TrimSpace(rec.Text) == "" {
		p.printf("<p class=\"none\">This record has no text.</p>\n")
	} else {
		p.markedText(rec)
	}
	p.printf("</section>\n<aside>\n")
	if len(rec.Keywords) == 0 {
		p.printf("<p class=\"none\">No keywords were found.</p>\n</aside>\n")
		return
	}
	p.list("Keywords", "summary", len(rec.Keywords), func(rank int) {
		k := rec.Keywords[rank]
		name, note := escape(k.Text), "in the title"
		if len(mentions[rank]) > 0 {
			name, note = p.link(mentions[rank][0], k.Text), ""
		}
		p.printf(`<li class="%s"><span class="rank">%d</span><b>%s</b>`, p.looks.classes(keywordType), rank+1, name)
		p.printf(`<span class="score" style="--score:%.2f">%.2[1]f</span><span class="mentions">%s`, k.Score, note)
		p.mentions(rec, mentions[rank])
		p.printf("</span></li>\n")
	})
	p.printf("</aside>\n")
}
