package layout

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/salient/salient/internal/sys/seeded"
)

const pageHeight = 800

// set places lines in a type whose characters are all half an em wide.
func set(x, y, size float64, lines ...string) (words []Word) {
	for i, l := range lines {
		left := x
		for word := range strings.SplitSeq(l, " ") {
			right := left + size/2*float64(utf8.RuneCountInString(word))
			if word != "" {
				words = append(words, Word{Text: word, Left: left, Right: right, Baseline: y + 1.2*size*float64(i),
					Size: size})
			}
			left = right + size/2
		}
	}
	return words
}

func page(blocks ...[]Word) Page { return NewPage(pageHeight, slices.Concat(blocks...)) }

func check(t *testing.T, pages []Page, want ...string) Document {
	t.Helper()
	doc := Read(pages)
	if diff := cmp.Diff(want, strings.Split(doc.Text, "\n\n")); diff != "" {
		t.Errorf("paragraphs (-want +got):\n%s", diff)
	}
	return doc
}

func TestColumnsAreReadInTurnWhateverTheDrawingOrder(t *testing.T) {
	words := slices.Concat(
		set(120, 60, 16, "Oxide films on glass"),
		set(80, 145, 10, "Thin Film Laboratory"),
		set(270, 145, 10, "Glass Research Centre"),
		set(50, 100, 10, "We grew films in a chamber and looked at them with a microscope that", "was cold."),
		set(
			50,
			180,
			10,
			"The films were grown on warm glass",
			"by pulsed laser ablation in a small",
			"steel chamber that was filled with",
		),
		set(237, 180, 10, "oxygen at a low pressure for hours.", "  They were then annealed in argon", "and cooled."),
		set(50, 240, 10, "A wide paragraph stands below both of the columns and comes last of all."),
	)
	want := []string{
		"Oxide films on glass",
		"We grew films in a chamber and looked at them with a microscope that was cold.",
		"Thin Film Laboratory",
		"Glass Research Centre",
		"The films were grown on warm glass by pulsed laser ablation in a small steel chamber that was filled with oxygen at a low pressure for hours.",
		"They were then annealed in argon and cooled.",
		"A wide paragraph stands below both of the columns and comes last of all.",
	}
	if doc := check(t, []Page{page(words)}, want...); doc.Title != want[0] {
		t.Errorf("the title is %q", doc.Title)
	}
	slices.SortStableFunc(words, func(a, b Word) int { return int(a.Baseline - b.Baseline) })
	check(t, []Page{page(words)}, want...)
}

func TestThreeColumns(t *testing.T) {
	check(t, []Page{page(
		set(330, 200, 10, "five five five five five", "six six six six six six."),
		set(50, 200, 10, "one one one one one one", "two two two two two two"),
		set(190, 200, 10, "three three three three", "four four four four four"),
	)}, "one one one one one one two two two two two two three three three three four four four four four five five five five five six six six six six six.")
}

func TestATableIsReadByRows(t *testing.T) {
	check(t, []Page{page(set(50, 200, 10, "Gold", "Iron", "Zinc"), set(200, 200, 10, "soft", "hard", "dull"))},
		"Gold soft", "Iron hard", "Zinc dull")
}

func TestRunningHeadsAndPageNumbersGo(t *testing.T) {
	var pages []Page
	var want []string
	for i, topic := range []string{"Growth", "Etching", "Doping"} {
		want = append(want, topic+" is the subject of this page.")
		pages = append(pages, page(
			set(50, 70, 10, fmt.Sprintf("Journal of Films 12 (2020) %d", 41+i)),
			set(50, 110, 10, want[i]),
			set(50, 720, 10, topic), set(400, 720, 10, fmt.Sprint(41+i)),
		))
	}
	doc := check(t, pages, want...)
	for i, at := range doc.Pages {
		if !strings.HasPrefix(doc.Text[at:], want[i]) {
			t.Errorf("page %d starts at %q", i+1, doc.Text[at:])
		}
	}
	check(t, []Page{page(set(50, 110, 10, "One page."), set(280, 720, 10, "Page 1 of 1"))}, "One page.")
}

func TestRepeatedProseIsNoRunningHead(t *testing.T) {
	p := page(set(50, 70, 10, "Every page says the same."))
	check(t, []Page{p, p}, "Every page says the same.", "Every page says the same.")

	p = page(set(50, 70, 10, slices.Repeat([]string{"double spaced", ""}, 9)...))
	if got := strings.Count(Read([]Page{p, p}).Text, "double spaced"); got != 18 {
		t.Errorf("%d of 18 lines are left", got)
	}
}

func TestLineNumbersGo(t *testing.T) {
	lines := slices.Repeat([]string{"words that fill a line"}, 6)
	check(t, []Page{page(set(30, 200, 10, "11", "12", "13", "14", "15", "16"), set(70, 200, 10, lines...))},
		strings.Join(lines, " "))
}

func TestASentenceRunsPastAFootnoteAndACaption(t *testing.T) {
	doc := check(t, []Page{
		page(
			set(50, 500, 10, "The wafers were cleaned and then", "coated by chemical vapour depo-"),
			set(50, 560, 8, "1 In acetone."),
		),
		page(set(50, 300, 10, "Figure 2: The reactor."), set(50, 340, 10, "sition in a quartz tube.")),
		page(),
	}, "1 In acetone.", "The wafers were cleaned and then coated by chemical vapour deposition in a quartz tube.", "Figure 2: The reactor.")
	if want := []int{0, strings.Index(doc.Text, "sition"), len(doc.Text)}; !slices.Equal(doc.Pages, want) {
		t.Errorf("pages start at %v, want %v", doc.Pages, want)
	}
}

func TestReferenceLists(t *testing.T) {
	body := set(50, 200, 10, "The first result.", "", "The second result.", "", "The third result.", "", "The fourth.")
	kept := []string{"The first result.", "The second result.", "The third result.", "The fourth."}
	entries := set(
		50,
		340,
		10,
		"[1] Film Society. Handbook of thin films.",
		"    Third edition, 2004. A long note that",
		"    runs on.",
		"[2] Glass Board. Annual report, 1999.",
	)
	for _, heading := range []string{"References", "7. R EFERENCES", "Literature cited", ""} {
		check(t, []Page{page(body, set(50, 320, 10, heading), entries)}, kept...)
	}
	check(t, []Page{page(body, set(50, 320, 12, "References"), entries, set(50, 420, 12, "A Proofs"),
		set(50, 440, 10, "Known since 1950."))},
		append(kept, "A Proofs", "Known since 1950.")...)
	check(t, []Page{page(set(50, 320, 12, "References"), set(50, 340, 10, "A reference is an alias of a variable."))},
		"References", "A reference is an alias of a variable.")
}

func TestAReferenceListBeneathBothColumns(t *testing.T) {
	check(t, []Page{
		page(
			set(
				50,
				200,
				10,
				"The last words of the paper",
				"start in the left column and",
			),
			set(210, 200, 10, "run on in the right, above", "the list of references."),
			set(50, 270, 10, "[1] Film Society, 2004."),
			set(210, 270, 10, "[2] Glass Board, 1999."),
		),
	}, "The last words of the paper start in the left column and run on in the right, above the list of references.")
}

func TestBrokenWords(t *testing.T) {
	for _, c := range []struct{ elsewhere, first, second, want string }{
		{"", "vapour depo-", "sition on", "vapour deposition on"},
		{"", "on self-", "assembled layers", "on self-assembled layers"},
		{"", "a Li-", "ion cell", "a Li-ion cell"},
		{"", "TiO2-", "coated", "TiO2-coated"},
		{"", "micro-", "and nanoscale", "micro- and nanoscale"},
		{"", "pages 3–", "9", "pages 3–9"},
		{"", "https://example.org/thin-", "films", "https://example.org/thin-films"},
		{"", "www.example.", "org", "www.example.org"},
		{"", "a dash -", "then", "a dash - then"},
		{"", "a drop-", "cast film", "a dropcast film"},
		{"Drop-casts", "a drop-", "cast film", "a drop-cast film"},
		{"nonlinear", "a non-", "linear fit", "a nonlinear fit"},
		{"a magnetron sputtered it", "magnetron-", "sputtered", "magnetron-sputtered"},
	} {
		s := newSpeller([]line{{fragment: fragment{text: c.elsewhere}}, {fragment: fragment{text: c.first}},
			{fragment: fragment{text: c.second}}})
		if got := string(s.join([]byte(c.first), c.second)) + c.second; got != c.want {
			t.Errorf("%q + %q beside %q gives %q, want %q", c.first, c.second, c.elsewhere, got, c.want)
		}
	}
}

func TestGlyphsBecomeCharacters(t *testing.T) {
	for glyphs, want := range map[string]string{
		"Thin ﬁlms, Teﬂon™":         "Thin films, Teflon™",
		"mono\u00adlayers of\u00ad": "monolayers of-",
		"na¨ıve caf´e":              "naïve café",
		"e\x1bect on \x0clms":       "effect on films",
		"x \x10\x1c \ufffd y²":      "x y²",
	} {
		if got := spell(glyphs); got != want {
			t.Errorf("spell(%q) = %q, want %q", glyphs, got, want)
		}
	}
}

func TestRaisedNumbers(t *testing.T) {
	check(t, []Page{page(set(50, 200, 10, "graphene"), set(90, 196, 7, "12,13"), set(112, 200, 10, "per cm"),
		set(142, 196, 7, "2"),
		set(150, 200, 10, "of CO"), set(175, 202, 7, "2"))}, "graphene 12,13 per cm2 of CO2")
	check(t, []Page{page(set(50, 196, 7, "1"), set(53.5, 200, 10, "These hold"), set(109, 196, 7, "13"),
		set(116, 200, 10, "C"))}, "1 These hold 13C")
}

func TestLooseLinesAreNoColumns(t *testing.T) {
	lines := []string{
		"The films were grown on warm glass by pulsed laser",
		"ablation in a small    steel chamber that we first",
		"filled with oxygen   at a low pressure for nearly",
		"a day, and were then annealed in argon and cooled.",
	}
	check(t, []Page{page(set(50, 200, 10, lines...))}, strings.Join(strings.Fields(strings.Join(lines, " ")), " "))
}

func TestAnAbstractMayHaveItsOwnLeading(t *testing.T) {
	body := slices.Repeat([]string{"the body text runs on in lines of one size"}, 6)
	check(
		t,
		[]Page{
			page(
				set(50, 200, 10, "We grew films on warm glass and probed all"),
				set(50, 217, 10, "of them by ellipsometry, diffraction and a"),
				set(50, 234, 10, "Raman microscope."),
				set(50, 270, 10, body...),
			),
		},
		"We grew films on warm glass and probed all of them by ellipsometry, diffraction and a Raman microscope.",
		strings.Join(body, " "),
	)
}

// Wherever words lie, each is read once and the pages' offsets rise. The words are made so that no rule drops them.
func scatteredWordsAreAllRead(t *rapid.T) {
	var pages []Page
	count := 0
	for range rapid.IntRange(1, 3).Draw(t, "pages") {
		var words []Word
		for range rapid.IntRange(0, 40).Draw(t, "words") {
			count++
			word := fmt.Sprintf("<%d%s>", count, strings.Repeat("w", rapid.IntRange(0, 30).Draw(t, "length")))
			x, y := rapid.IntRange(0, 20).Draw(t, "x"), rapid.IntRange(0, 60).Draw(t, "y")
			words = append(words, set(25*float64(x), 200+5*float64(y),
				rapid.SampledFrom([]float64{7, 10, 14}).Draw(t, "size"), word)...)
		}
		pages = append(pages, page(words))
	}
	doc := Read(pages)
	if got := strings.Count(doc.Text, "<"); got != count {
		t.Fatalf("%d of %d words were read: %q", got, count, doc.Text)
	}
	if len(doc.Pages) != len(pages) || !slices.IsSorted(doc.Pages) || doc.Pages[0] != 0 ||
		doc.Pages[len(pages)-1] > len(doc.Text) {
		t.Fatalf("%d pages start at %v in %d bytes", len(pages), doc.Pages, len(doc.Text))
	}
}

func TestScatteredWordsAreAllRead(t *testing.T) { rapid.Check(t, scatteredWordsAreAllRead) }

func FuzzRead(f *testing.F) {
	f.Add("References\n[1] A 2001\n[2] depo-\nsition ﬁ ¨o\n\f12\tcolumn of some more words")
	f.Fuzz(func(t *testing.T, s string) {
		var pages []Page
		for sheet := range strings.SplitSeq(s, "\f") {
			var words []Word
			for i, column := range strings.Split(sheet, "\t") {
				words = append(words, set(float64(50+150*i), 30, float64(8+len(column)%4),
					strings.Split(column, "\n")...)...)
			}
			pages = append(pages, page(words))
		}
		doc := Read(pages)
		if !utf8.ValidString(doc.Text) || len(doc.Pages) != len(pages) || !slices.IsSorted(doc.Pages) ||
			doc.Pages[len(pages)-1] > len(doc.Text) {
			t.Fatalf("pages start at %v in %q", doc.Pages, doc.Text)
		}
	})
}
