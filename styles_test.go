package salient_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format/document/plain"
	"github.com/salient/salient/text"
)

func scoresIn(t *testing.T, m *salient.Model, style text.Style, doc text.Document) (scores []float64) {
	for _, w := range must(m.EmphasizeAll(t.Context(), []text.Document{doc}, salient.EmphasisOptions{Style: style}))[0].Words {
		scores = append(scores, w.Score)
	}
	return scores
}

func TestEachStyleLearnsItsOwnCorpus(t *testing.T) {
	dishes := recipes(80, 3)
	for _, doc := range dishes {
		for i, w := range doc.Words {
			doc.Words[i] = text.Word{Span: w.Span, Emphasized: doc.Phrases[0].Contains(w.Span)}
		}
	}
	corpora := []salient.Corpus{{Documents: recipes(80, 1), Style: text.Slide}, {Documents: dishes, Style: text.Speech}}
	trained := must(salient.TrainCorpora(t.Context(), text.Emphasis, corpora, tinyOptions))
	path := written(t, nil)
	must(0, trained.Save(path))
	m := must(salient.Load(t.Context(), path))

	// Prose was not learnt, and so is the first style that was.
	for style, want := range map[text.Style]string{text.Slide: "oil", text.Speech: "rice", text.Prose: "oil"} {
		doc := must(
			m.Emphasize(t.Context(), "we ate rice with oil today", salient.EmphasisOptions{Style: style, Top: 1}),
		)
		if got := plain.Mark(doc); !strings.Contains(got, "**"+want+"**") {
			t.Errorf("%s: got %q, want %s stressed", style, got, want)
		}
	}
}

func TestAModelWithoutStylesScoresAlikeInAll(t *testing.T) {
	m, doc := tinyModel(t), text.Document{Title: "Lunch", Text: "we ate rice\n\nwith oil", Slides: []int{0, 13}}
	for _, style := range []text.Style{text.Slide, text.Prose, text.Speech} {
		if got, want := scoresIn(t, m, style, doc), scoresIn(t, m, text.Poster, doc); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, and poster %v", style, got, want)
		}
	}
}

func TestASlideIsReadWithItsTitleAndWithoutTheOthers(t *testing.T) {
	m := must(salient.Load(t.Context(), salient.Small))
	const first, second = "Costs\n\nRent went up\n\n", "Plans\n\nMove in May"
	alone := scoresIn(t, m, text.Slide, text.Document{Text: second})
	inDeck := scoresIn(t, m, text.Slide, text.Document{Text: first + second, Slides: []int{0, len(first)}})
	titled := scoresIn(t, m, text.Slide, text.Document{Title: "Plans", Text: "Move in May"})
	if !slices.Equal(inDeck[4:], alone) || !slices.Equal(titled, alone[1:]) {
		t.Errorf("alone it scores %v, in a deck %v, and under a Title %v", alone, inDeck[4:], titled)
	}
}

func TestSpeechIsReadAfterWhatWasSaid(t *testing.T) {
	m := must(salient.Load(t.Context(), salient.Small))
	const next = "And so we walked home along the river, and talked about nothing much at all for the rest of that evening. "
	last := func(before string) []float64 {
		scores := scoresIn(t, m, text.Speech, text.Document{Text: strings.Repeat(before, 8) + next})
		return scores[len(scores)-len(text.Words(next)):]
	}
	if a, b := last(
		"The last bus to town had left an hour ago. ",
	), last(
		"The car would not start in the cold night. ",
	); slices.Equal(
		a,
		b,
	) {
		t.Errorf("the sentence scores %v whatever came before it", a)
	}
}

func TestSlidesAndMarksMustLieInTheText(t *testing.T) {
	for _, doc := range []text.Document{
		{Text: "é b", Slides: []int{1}}, {Text: "a b", Slides: []int{2, 0}}, {Text: "a b", Slides: []int{4}},
		{Text: "a b", Marked: []text.Span{{Start: 2, End: 4}}},
		{Text: "a b", Marked: []text.Span{{Start: 2, End: 3}, {Start: 0, End: 1}}},
	} {
		if _, err := tinyModel(
			t,
		).EmphasizeAll(
			t.Context(),
			[]text.Document{doc},
			salient.EmphasisOptions{},
		); err == nil {
			t.Errorf("%+v was taken", doc)
		}
	}
}

// Each group of words in brackets must be stressed whole or not at all, whichever words the weights prefer.
func TestTheBuiltInModelKnowsUnits(t *testing.T) {
	m := must(salient.Load(t.Context(), salient.Small))
	group := regexp.MustCompile(`\[(.*?)\]`)
	for _, s := range []string{
		"Do [not feed] the animals", "Exports from [South Korea] rose", "[Never give up] on your dreams",
		"Please [turn off] the oven", "[Don't look back]", "Take [50 mg] twice a day", "We moved to [New York]",
	} {
		want := group.FindStringSubmatchIndex(s)
		span := text.Span{Start: want[0], End: want[1] - 2}
		for _, style := range []text.Style{text.Poster, text.Slide, text.Prose, text.Speech} {
			doc := must(
				m.Emphasize(t.Context(), group.ReplaceAllString(s, "$1"), salient.EmphasisOptions{Style: style}),
			)
			stressed := map[bool]bool{}
			for _, w := range doc.Words {
				if span.Contains(w.Span) {
					stressed[w.Emphasized] = true
				}
			}
			if len(stressed) != 1 {
				t.Errorf("%s: %s", style, plain.Mark(doc))
			}
		}
	}
}

func TestBothSidesOfASpokenContrastAreStressed(t *testing.T) {
	m := must(salient.Load(t.Context(), salient.Small))
	for line := range strings.Lines(string(must(os.ReadFile("testdata/contrasts.txt")))) {
		s, words, _ := plain.Unmark(strings.TrimSpace(line))
		doc := must(m.Emphasize(t.Context(), s, salient.EmphasisOptions{Style: text.Speech}))
		for i, w := range words {
			if w.Emphasized && !doc.Words[i].Emphasized {
				t.Errorf("%q is not stressed in %s", w.Text, plain.Mark(doc))
			}
		}
	}
}
