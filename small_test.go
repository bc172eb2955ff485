package salient_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

// These tests hold the built-in model to the answers that users of such tools most often miss.

func extract(s string) text.Document {
	return must(small().Extract(context.Background(), s, salient.KeyphraseOptions{}))
}

func phrases(doc text.Document) (texts []string) {
	for _, p := range doc.Phrases {
		texts = append(texts, text.Tidy(p.Text))
	}
	return texts
}

func relations(doc text.Document) (texts []string) {
	for _, r := range doc.Relations {
		texts = append(texts, doc.Phrases[r.From].Text+" "+r.Type+" "+doc.Phrases[r.To].Text)
	}
	return texts
}

func TestRelationsPointTheRightWay(t *testing.T) {
	for s, want := range map[string][]string{
		"AFM (atomic force microscopy) showed steps (Lind et al., 2019), as in case (ii) of Eq. (4).": {"AFM Synonym-of atomic force microscopy"},
		"We used noble metals such as gold and platinum.":                                             {"gold Hyponym-of noble metals", "platinum Hyponym-of noble metals"},
		"noble metals such as gold and platinum":                                                      {"gold Hyponym-of noble metals", "platinum Hyponym-of noble metals"},
	} {
		if doc := extract(s); !slices.Equal(relations(doc), want) {
			t.Errorf("%q has %q among %q, want %q", s, relations(doc), phrases(doc), want)
		}
	}
}

func TestTheSummaryMergesVariants(t *testing.T) {
	doc := extract("Carbon nanotubes (CNTs) conduct. One carbon nanotube bent; the CNT broke. CO poisons Co.")
	if len(doc.Summary) == 0 || len(doc.Summary[0].Mentions) != 4 {
		t.Errorf("the summary of %q is %+v, want four mentions of nanotubes first", phrases(doc), doc.Summary)
	}
}

func TestPhrasesAreWholeTerms(t *testing.T) {
	for _, s := range []string{
		"A non-volatile Li-ion cell was probed by X-ray diffraction.",
		"A non\u2011volatile Li\u2010ion cell was probed by X\u2010ray diffraction.",
		"We mixed Ca(OH)2, poly(vinyl alcohol) and [Fe(CN)6]3− (0.5 M), cf. Fig. 2.",
		"Polytetrafluoroethylene was magnetron-sputtered. Sensors failed.",
	} {
		found := phrases(must(small().Extract(t.Context(), s, salient.KeyphraseOptions{Threshold: 1e-6})))
		if len(found) < 2 {
			t.Errorf("%q has only %q", s, found)
		}
		for _, p := range found {
			torn := strings.HasPrefix(p, "volatile") || strings.HasPrefix(p, "ray") ||
				strings.Trim(p, "-\u2010\u2011,") != p
			if torn || strings.Contains(p, ". Sensors") || strings.Count(p, "(") != strings.Count(p, ")") ||
				strings.Count(p, "[") != strings.Count(p, "]") {
				t.Errorf("%q has the phrase %q", s, p)
			}
		}
	}
}

func TestLayoutDoesNotChangeThePhrases(t *testing.T) {
	for messy, clean := range map[string]string{
		"We grew silica films.\r\nAnnealing removed defects.":                                                   "We grew silica films.\nAnnealing removed defects.",
		"Thin ﬁlms grew by chemical vapour depo-\nsition on self-\nassembled mono\u00adlayers of\nleaf litter.": "Thin films grew by chemical vapour deposition on self-assembled monolayers of leaf litter.",
		"We used zinc" + strings.Repeat(" ", 120) + "oxide.":                                                    "We used zinc oxide.",
	} {
		if got, want := phrases(extract(messy)), phrases(extract(clean)); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%q has %q, want %q", messy, got, want)
		}
	}
}

func TestLongTextIsReadToItsEnd(t *testing.T) {
	const last = "We etched silicon wafers with hydrofluoric acid."
	leads := []string{strings.Repeat("The weather was mild. ", 70), strings.Repeat("x", 100_000) + ". "}
	for _, n := range []int{165, 168, 171, 256} { // without a full stop, these slide the phrases over a core's edge
		leads = append(leads, strings.Join(strings.Fields(strings.Repeat("the weather was mild ", 70))[:n], " ")+" ")
	}
	for i, lead := range leads {
		s := lead + last
		if i >= 2 {
			s = strings.TrimSuffix(s, ".") + strings.Repeat(" and it was late", 25)
		}
		var opts salient.KeyphraseOptions
		if i == 1 { // the long word is all the context there is, and makes the model unsure
			opts.Threshold = 0.15
		}
		found := strings.Join(phrases(must(small().Extract(t.Context(), s, opts))), "|")
		if strings.Count(found, "silicon wafers") != 1 || strings.Count(found, "hydrofluoric acid") != 1 {
			t.Errorf("text %d has %.300q", i, found)
		}
	}
	words := must(small().Emphasize(t.Context(), leads[2]+last, salient.EmphasisOptions{})).Words
	if len(words) != 165+7 ||
		slices.ContainsFunc(words, func(w text.Word) bool { return w.Score == 0 || w.Score == 0.5 }) {
		t.Errorf("of %d words, some have no score of their own", len(words))
	}
}

func TestCapitalsDoNotChangeTheScores(t *testing.T) {
	docs := markAll(
		small(),
		"NEVER STOP LEARNING NEW THINGS",
		"Never Stop Learning New Things",
		"never stop learning new things",
	)
	for _, doc := range docs[1:] {
		for i, w := range doc.Words {
			if want := docs[0].Words[i]; math.Abs(w.Score-want.Score) > 0.05 || w.Emphasized != want.Emphasized {
				t.Errorf("%+v differs from %+v", w, want)
			}
		}
	}
}

func TestShortTextsGetTheirTopWords(t *testing.T) {
	for s, want := range map[string]string{
		"Do you still have questions?": "questions", "Go!": "Go", "It is the courage to continue that counts.": "courage",
	} {
		words := must(small().Emphasize(t.Context(), s, salient.EmphasisOptions{Top: 1})).Words
		if i := slices.IndexFunc(
			words,
			func(w text.Word) bool { return w.Emphasized },
		); i < 0 ||
			words[i].Text != want {
			t.Errorf("%q gave %+v, want %q", s, words, want)
		}
	}
}
