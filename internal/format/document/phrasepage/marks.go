package phrasepage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// anchor is the id of the element at which a phrase of the current record starts.
func (p *page) anchor(phrase int) string { return fmt.Sprintf("d%dp%d", p.records, phrase) }

// markedText writes the text with a mark element for each phrase. Elements cannot cross, so a phrase that
// outlasts the one it started in is closed with it and opened again.
func (p *page) markedText(rec format.Record) {
	cuts := boundaries(rec)
	level := levels(rec.Phrases, cuts)
	waiting := sortedIndexes(rec.Phrases, func(a, b text.Phrase) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
	var open []int // outermost first
	nextPage := 0

	p.printf(`<div class="text" dir="auto">`)
	for c, at := range cuts {
		var opening []int
		if first := slices.IndexFunc(open, func(i int) bool { return rec.Phrases[i].End == at }); first >= 0 {
			for _, i := range slices.Backward(open[first:]) {
				if rec.Phrases[i].End == at {
					p.printf("<i></i>")
				} else {
					opening = append(opening, i)
				}
				p.printf("</mark>")
			}
			open = open[:first]
		}
		for nextPage < len(rec.Pages) && rec.Pages[nextPage] == at {
			nextPage++
			hasText := at < len(rec.Text) && (nextPage == len(rec.Pages) || rec.Pages[nextPage] > at)
			if hasText {
				p.printf(`<span class="page" data-page="%d"></span>`, nextPage)
			}
		}
		for len(waiting) > 0 && rec.Phrases[waiting[0]].Start == at {
			if rec.Phrases[waiting[0]].End > at {
				opening = append(opening, waiting[0])
			}
			waiting = waiting[1:]
		}
		slices.SortStableFunc(opening, func(i, j int) int {
			return cmp.Compare(rec.Phrases[j].End, rec.Phrases[i].End)
		})
		for _, i := range opening {
			p.openMark(rec.Phrases[i], i, level[i], rec.Phrases[i].Start == at)
		}
		open = append(open, opening...)
		if c+1 < len(cuts) {
			p.prose(rec.Text[at:cuts[c+1]])
		}
	}
	p.printf("</div>\n")
}

func (p *page) openMark(phrase text.Phrase, index, level int, starts bool) {
	p.printf(`<mark class="%s" title="%s %.2f"`, p.looks.classes(phrase.Type), escape(phrase.Type), phrase.Score)
	if starts {
		p.printf(` id="%s"`, p.anchor(index))
	}
	if level > 0 {
		p.printf(` style="--level:%d"`, level)
	}
	p.printf(">")
}

// prose writes s unchanged, with the first of any blank lines in an element that the style sheet shows as a paragraph
// break.
func (p *page) prose(s string) {
	first, afterGap := true, false
	for line := range strings.Lines(s) {
		blank := !first && strings.HasSuffix(line, "\n") && strings.TrimSpace(line) == ""
		if blank && !afterGap {
			p.printf(`<span class="gap">%s</span>`, escape(line))
		} else {
			p.printf("%s", escape(line))
		}
		first, afterGap = false, blank
	}
}

// boundaries returns, in order, every offset at which an element starts or ends.
func boundaries(rec format.Record) []int {
	cuts := append([]int{0, len(rec.Text)}, rec.Pages...)
	for _, phrase := range rec.Phrases {
		cuts = append(cuts, phrase.Start, phrase.End)
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// levels returns how many steps each phrase's underline must drop to clear those of the shorter phrases that it
// overlaps.
func levels(phrases []text.Phrase, cuts []int) []int {
	level := make([]int, len(phrases))
	free := make([]int, len(cuts)) // the first unused level in the stretch that starts at each cut
	shortestFirst := func(a, b text.Phrase) int { return cmp.Compare(a.End-a.Start, b.End-b.Start) }
	for _, i := range sortedIndexes(phrases, shortestFirst) {
		from, _ := slices.BinarySearch(cuts, phrases[i].Start)
		to, _ := slices.BinarySearch(cuts, phrases[i].End)
		for _, n := range free[from:to] {
			level[i] = max(level[i], n)
		}
		for c := from; c < to; c++ {
			free[c] = level[i] + 1
		}
	}
	return level
}

func sortedIndexes(phrases []text.Phrase, compare func(a, b text.Phrase) int) []int {
	order := make([]int, len(phrases))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return compare(phrases[i], phrases[j]) })
	return order
}
