package emphasis

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/text"
)

// A note in braces after a word gives its score in hundredths, and its tags: j for joined to the word before, p for
// part of a phrasal verb, n for negated, b for the author's bold, and x for closed. A word without a score has 0.1.
var note = regexp.MustCompile(`\{(\d*)([a-z]*)\}`)

type noted struct {
	doc  text.Document
	tags []Tags
	open []int
}

func readNotes(s string) (n noted) {
	notes, removed := map[int][]string{}, 0
	for _, at := range note.FindAllStringSubmatchIndex(s, -1) {
		notes[at[0]-removed] = []string{s[at[2]:at[3]], s[at[4]:at[5]]}
		removed += at[1] - at[0]
	}
	n.doc = withScores(note.ReplaceAllString(s, ""))
	for i, w := range n.doc.Words {
		hundredths, letters := 10, ""
		if found := notes[w.End]; found != nil {
			if given, err := strconv.Atoi(found[0]); err == nil {
				hundredths = given
			}
			letters = found[1]
		}
		has := func(letter string) float64 { return indicator(strings.Contains(letters, letter)) }
		score := float64(hundredths) / 100
		n.doc.Words[i].Score = score
		n.tags = append(
			n.tags,
			Tags{Stress: score, Standing: score, Joined: has("j"), Phrasal: has("p"), Negated: has("n")},
		)
		if has("b") > 0 {
			n.doc.Marked = append(n.doc.Marked, w.Span)
		}
		if has("x") == 0 {
			n.open = append(n.open, i)
		}
	}
	for at := range strings.Count(n.doc.Text, "\f") {
		n.doc.Slides = append(n.doc.Slides, len(strings.Join(strings.Split(n.doc.Text, "\f")[:at+1], "\f")))
	}
	return n
}

// pick returns the stressed words.
func (n noted) pick(s Selection) (picked []text.Word) {
	doc := n.doc
	doc.Words = nil
	for _, i := range n.open {
		doc.Words = append(doc.Words, n.doc.Words[i])
	}
	if s.Style == text.Speech {
		findContrasts(newWords(n.doc), n.tags, similarity)
	}
	pickDefault(&doc, n.doc, n.open, n.tags, s)
	return slices.DeleteFunc(doc.Words, func(w text.Word) bool { return !w.Emphasized })
}

func similarity(a, b string) float64 {
	for _, kind := range []string{"monday friday", "left right", "in out"} {
		if words := newWordSet(kind); words[a] && words[b] {
			return 0.5
		}
	}
	return 0
}

func TestDefaultPicks(t *testing.T) {
	const poster, slide, prose, speech = text.Poster, text.Slide, text.Prose, text.Speech
	for _, c := range []struct {
		name  string
		style text.Style
		text  string
		want  string
	}{
		{"a clear winner stands alone", poster, "we bake bread{80} every day{30}", "bread"},
		{"the budget holds", poster, "bread{70} wine{60} cheese{65}", "bread"},
		{"sure words pass the budget", poster, "Keep{90} on walking{88}", "Keep walking"},
		{"at least one", prose, "it is{12} so", "is"},
		{"none more where the author has marked", prose, "it is{12} so{b}", ""},
		{"no words", poster, "?!", ""},

		{"negation", poster, "Do not feed{70n} the animals{n}", "not feed"},
		{"the negated word too", poster, "Don’t forget{n} to{n} vote{70n}", "Don’t forget vote"},
		{"a negation is not left to the next pick", poster, "Do not{70} run{n}, but walk{70} to the door at the far end", "not run walk"},
		{"a negation that the head missed", poster, "No parking{70}", "No parking"},
		{"beyond the scope", poster, "We never close{n}, so come{70} in", "come"},
		{"an answer is no negation", poster, "No, thanks{70}", "thanks"},
		{"not only", poster, "not only{n} cheap{70n}", "not only cheap"},
		{"a verb that reverses", poster, "Avoid the stairs{70}", "Avoid stairs"},
		{"a closed negation", poster, "Guests{40} may not{x} smoke{80n}", "Guests"},
		{"the author's negation", prose, "Guests may not{b} smoke{80n}", "smoke"},

		{"a negation in German", poster, "Bitte nicht füttern{70}", "nicht füttern"},
		{"a negation in Chinese", poster, "我们不要放弃{70}梦想", "不要 放弃"},
		{"a negation in Japanese", poster, "夢をあきらめ{70}ない", "あきらめ ない"},
		{"a clause without spaces", poster, "我们研究气候{70}的影响", "气候"},
		{"a term without spaces", poster, "我们研究气候{70}变化{j}的影响", "气候 变化"},

		{"name", poster, "Visit South Korea{70j}", "South Korea"},
		{"half a name is closed", poster, "Visit{40} South{x} Korea{70j}", "Visit"},
		{"phrasal verb", poster, "Never give{70pn} up{pn}", "Never give up"},
		{"apart", poster, "Switch{70p} the lamp off{p}", "Switch off"},
		{"unit of measure", poster, "Take 50{70} mg/kg", "50 mg kg"},
		{"signs", poster, "now <5{70} ills and 40{70} % off", "<5 40 %"},
		{"digits", speech, "The code is 4 8{60} 1 5.", "4 8 1 5"},
		{"no unit across lines", slide, "We are looking at sales\nKorea{70j}", "Korea"},

		{"stressed once", poster, "Save{70} your time and save{70} some money{60}", "Save money"},
		{"said in the title", slide, "Pricing{x}\n\nOur pricing{70} is now simple{50}", "simple"},
		{"said just before", speech, "I met a doctor{x}. The doctors{70} there were kind{60}.", "kind"},
		{"each slide anew", slide, "The pricing{70}\n\n\fOur new pricing{70}", "pricing pricing"},

		{"parallel lines", prose, "Values{x}\n\nHonesty{30}\n\nSpeed\n\nCraft", "Honesty Speed Craft"},
		{"labels", slide, "Cost{60}: it is lower than it was\nRisk: none{20}", "Cost Risk"},
		{"series", poster, "It is fast, cheap{70} and safe", "fast cheap safe"},
		{"series of sentences", poster, "Eat. Sleep{70}. Repeat.", "Eat Sleep Repeat"},
		{"no series", poster, "Yes, dear{70}, we came and saw", "dear"},

		{"contrast", speech, "It leaves on Monday, not Friday.", "Monday not Friday"},
		{"contrast in a frame", speech, "Take the night bus{j} or the day bus{70j}?", "night day"},
		{"two contrasts", speech, "Look left for trams, but look right for cars.", "left trams right cars"},
		{"contrast across sentences", speech, "I didn't turn left{n}. I had to turn right.", "didn't left right"},
		{"a mere negation", speech, "On Monday{70} we do not work Friday hours.", "Monday"},

		{"a paragraph where nothing stands out", prose, "A long one about an enzyme{70}.\n\nAnd more{20}.", "enzyme"},
		{"neighbours are one pick", prose, "It must happen{60} before{70} noon{55} on that day.", "happen before noon"},
		{"the author's bold counts", prose, "Both heat{b} and light{b} harm an enzyme{70}.", ""},

		{"a corrected text is taken as it is", poster, "Do{1} not{1} feed{99n} South{1} Korea{98j}", "feed Korea"},
	} {
		var got []string
		for _, w := range readNotes(c.text).pick(Selection{Style: c.style}) {
			got = append(got, w.Text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestNeverClosesAWholeUnit(t *testing.T) {
	s := Selection{Style: text.Poster, Never: []string{"york"}, Always: []string{"in"}}
	got := readNotes("Spring{50} in New{70} York{j}").pick(s)
	if len(got) != 2 || got[0].Text != "Spring" || got[1].Text != "in" {
		t.Errorf("got %v", got)
	}
}

func TestASecondRunAddsNothing(t *testing.T) {
	words := rapid.SampledFrom(strings.Fields("not stop the a or but turn off left right 5 mg cat cats dog Monday and"))
	gaps := rapid.SampledFrom([]string{" ", " ", " ", " ", ", ", ". ", ": ", "\n", "\n\n"})
	tags := rapid.SampledFrom([]string{"", "", "", "j", "p", "n"})
	rapid.Check(t, func(t *rapid.T) {
		var s strings.Builder
		for range rapid.IntRange(1, 60).Draw(t, "length") {
			score := strconv.Itoa(rapid.IntRange(6, 95).Draw(t, "score"))
			s.WriteString(words.Draw(t, "word") + "{" + score + tags.Draw(t, "tag") + "}" + gaps.Draw(t, "gap"))
		}
		n, selection := readNotes(s.String()), Selection{Style: rapid.SampledFrom(Styles).Draw(t, "style")}
		first := n.pick(selection)
		for _, w := range first {
			n.doc.Marked = append(n.doc.Marked, w.Span)
		}
		if second := n.pick(selection); len(first) == 0 || len(second) > 0 {
			t.Fatalf("%q: the first run picks %v, and the second %v", s.String(), first, second)
		}
	})
}

func TestAllWordsKeepTheCallersOwn(t *testing.T) {
	doc := text.Document{Text: "Hey, don't go"}
	for _, span := range []text.Span{{Start: 3, End: 4}, {Start: 5, End: 7}, {Start: 7, End: 10}} {
		doc.Words = append(doc.Words, text.Word{Span: span, Text: span.In(doc.Text)})
	}
	whole, places := withAllWords(doc)
	var got []string
	for _, w := range whole.Words {
		got = append(got, w.Text)
	}
	if strings.Join(got, " ") != "Hey , do n't go" || !slices.Equal(places, []int{1, 2, 3}) {
		t.Errorf("got %q at %v", got, places)
	}
}

func TestSlidesAndParagraphsAreReadApart(t *testing.T) {
	doc := withScores("One two\n\nthree\n \nfour")
	doc.Slides = []int{0, 0, strings.Index(doc.Text, "four")}
	for style, want := range map[text.Style]string{
		text.Slide: "One two three|four", text.Prose: "One two|three|four", text.Speech: "One two three four",
	} {
		var parts []string
		for _, part := range partsOf(doc, style) {
			var words []string
			for _, w := range part.Words {
				words = append(words, w.In(part.Text))
			}
			parts = append(parts, strings.Join(words, " "))
		}
		if got := strings.Join(parts, "|"); got != want {
			t.Errorf("%s: got %q, want %q", style, got, want)
		}
	}
}
