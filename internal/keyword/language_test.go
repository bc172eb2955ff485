package keyword

import (
	"slices"
	"testing"
)

func multilingualIndexOf(t *testing.T, s string) *index {
	t.Helper()
	e := tinyEncoder(t)
	e.Vocabulary = 250_000
	r := e.Read(s)
	return newIndex(r, s, languageOf(r))
}

func TestCandidatesFollowTheLanguage(t *testing.T) {
	for _, c := range []struct {
		code, text string
		want, not  []string
	}{
		{"en", "The price of gold is high.", []string{"price of gold"}, []string{"The price", "gold is high"}},
		{"fr", "Le prix de l'or et la part de l'énergie.", []string{"or", "prix de l'or", "énergie"}, []string{"l'énergie", "prix de"}},
		{"pt", "O lucro do Banco do Brasil não caiu.", []string{"Banco do Brasil"}, []string{"do Brasil"}},
		{"de", "Heute hat der Bundestag Gesetze nicht lange beraten.", []string{"Bundestag", "Gesetze"}, []string{"der Bundestag"}},
		{"zh", "我们研究了气候变化的影响。", []string{"气候变化", "影响"}, []string{"变化的", "我们"}},
		{"ja", "地球の温暖化は深刻です。", []string{"地球", "温暖化"}, []string{"地球の"}},
		{"ko", "정부는 인공지능을 지원한다.", []string{"정부", "인공지능"}, []string{"정부는", "인공지능을"}},
		{"", "Ilmastonmuutos lämmittää Suomen talvia.", []string{"Ilmastonmuutos", "Suomen talvia"}, nil},
	} {
		x := multilingualIndexOf(t, c.text)
		if x.language.code != c.code {
			t.Errorf("%s is taken for %q", c.text, x.language.code)
		}
		got := candidatesOf(x)
		for _, form := range slices.Concat(c.want, c.not) {
			if want := slices.Contains(c.want, form); slices.Contains(got, form) != want {
				t.Errorf("%q among %q: %t", form, got, !want)
			}
		}
	}
}

func TestAllTextIsEnglishToAnEncoderOfOneLanguage(t *testing.T) {
	if got := indexOf(t, "", "Le prix de la terre.").language.code; got != "en" {
		t.Errorf("the language is %q", got)
	}
}

func TestTheCasesOfANounAreOneKeyword(t *testing.T) {
	const s = "Наша нейронная сеть учится, и в нейронной сети есть слои. Это нейронная сеть."
	got := favouring(multilingualIndexOf(t, s), Selection{Top: 2}, "нейронной сети", "нейронная сеть", "слои")
	if !slices.Equal(textsOf(got), []string{"нейронная сеть", "слои"}) || len(got[0].Spans) != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestKeywordsDoNotRepeatInThePlural(t *testing.T) {
	x := multilingualIndexOf(t, "Le réseau social et les réseaux sociaux de la ville.")
	got := textsOf(favouring(x, Selection{Top: 2}, "réseau social", "réseaux sociaux", "ville"))
	if !slices.Equal(got, []string{"réseau social", "ville"}) {
		t.Errorf("got %q", got)
	}
}

func TestWordsThatDifferInAVowelSignStayApart(t *testing.T) {
	if less, work := Stem("कम"), Stem("काम"); less == work || Stem("किम") == work {
		t.Errorf("the stems are %q and %q", less, work)
	}
}

func TestForeignReferencesGiveNoCandidates(t *testing.T) {
	got := candidatesOf(
		multilingualIndexOf(t, "La turba guarda el carbono de los humedales.\n\nReferencias bibliográficas\nAtlas.\n"),
	)
	if slices.Contains(got, "Atlas") || !slices.Contains(got, "turba") {
		t.Errorf("got %q", got)
	}
}
