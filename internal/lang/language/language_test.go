package language

import (
	"slices"
	"strings"
	"testing"
)

const (
	frenchAbstract = "Nous étudions la croissance des forêts après un incendie. Les résultats montrent que les jeunes " +
		"arbres poussent plus vite dans les zones brûlées, et que cet effet dure une dizaine d'années."
	englishAbstract = "We study the growth of forests after a fire. The results show that young trees grow faster " +
		"where the ground has burnt, and that this effect lasts for about ten years."
)

func TestOtherLanguagesAreForeign(t *testing.T) {
	for _, s := range []string{
		frenchAbstract,
		strings.ToUpper(frenchAbstract),
		"« " + frenchAbstract + " »",
		frenchAbstract + ` Nous appelons cela le "green wave effect" dans la suite.`,
		"Le chat dort sur le canapé.",
		"El perro corre por el parque todos los días.",
		"¿Dónde está la biblioteca?",
		"Der Hund läuft schnell durch den Park.",
		"Wir müssen die Ergebnisse noch einmal überprüfen.",
		"Domani andiamo in montagna con gli amici.",
		"Hoje não vamos trabalhar porque é feriado.",
		"Het regent vandaag de hele dag in de stad.",
		"Jutro rano pojedziemy pociągiem nad morze.",
		"Yarın sabah erkenden okula gideceğiz.",
		"Huomenna lähdemme aikaisin junalla pohjoiseen.",
		"Saya akan pergi ke pasar dengan ibu saya besok pagi.",
		"Я тебя люблю.",
		"Сегодня хорошая погода.",
		"Ο καιρός είναι καλός σήμερα.",
		"今天天气很好。",
		"新しいiPhoneを買いました。",
		"오늘 날씨가 정말 좋네요.",
		"วันนี้อากาศดีมาก",
		"الطقس جميل جدا اليوم",
		"आज मौसम बहुत अच्छा है",
	} {
		if !IsForeign(s) {
			t.Errorf("%q passes for English", s)
		}
	}
}

func TestEnglishNamesFormulasAndListsAreNotForeign(t *testing.T) {
	for _, s := range []string{
		"", " \n", "42", "🎉🎉🎉", "\xff\xfe",
		englishAbstract,
		strings.ToUpper(englishAbstract),
		englishAbstract + " " + frenchAbstract[:130],
		"As the authors put it: “" + frenchAbstract + "”",
		`The sign said "今天天气很好，我们一起去公园散步吧，然后回家吃饭"`,
		"Live la dolce vita",
		"Hasta la vista, baby!",
		"Mi casa es su casa, my friend",
		"Find your joie de vivre",
		"That certain je ne sais quoi",
		"Try our crème brûlée à la mode",
		"My neighbour’s whippet puppy is adorable",
		"Veni, vidi, vici",
		"Say 你好 to savings",
		"Gabriel José de la Concordia García Márquez",
		"Jean de la Fontaine, Miguel de Cervantes, Ludwig van Beethoven, Mies van der Rohe",
		"Universidad Nacional Autónoma de México",
		"JEAN DE LA FONTAINE",
		"Фёдор Михайлович Достоевский",
		"村上春樹",
		"Quercus robur, Fagus sylvatica, Pinus sylvestris, Betula pendula, Acer pseudoplatanus, Alnus glutinosa",
		"Panthera leo persica\nCanis lupus familiaris\nFelis silvestris catus\nSus scrofa\nBos taurus\nMus musculus",
		"Quercus robur Fagus sylvatica Pinus sylvestris Betula pendula Brassica oleracea var. capitata",
		"paracetamol, ibuprofen, amoxicillin, metformin, atorvastatin, omeprazole",
		"Asymptotically optimal geometric ad-hoc routing",
		`\frac{\partial u}{\partial t} = \alpha \nabla^2 u + \sin\theta \cos\phi`,
		"αβ + βγ + γδ = λμν",
		"sin θ cos φ + tan ψ",
		"2 KMnO4 + 16 HCl → 2 KCl + 2 MnCl2 + 8 H2O + 5 Cl2",
		"𝐃𝐫𝐞𝐚𝐦 𝐛𝐢𝐠 𝐚𝐧𝐝 𝐰𝐨𝐫𝐤 𝐡𝐚𝐫𝐝",
	} {
		if IsForeign(s) {
			t.Errorf("%q is taken for another language", s)
		}
	}
}

func TestTheDetectorHasTheLastWord(t *testing.T) {
	const dialect = "Ye auld tonge wol outhwart thither"
	if c := countWords(dialect); c.inProse < leastForeign+foreignPerEnglish*c.all.english {
		t.Fatalf("the count of words clears it already: %+v", c.all)
	}
	if IsForeign(dialect) {
		t.Error("old spelling is taken for another language")
	}
}

func TestACorpusIsEnglishOnlyIfItShowsIt(t *testing.T) {
	english := slices.Repeat([]string{englishAbstract}, 200)
	for name, c := range map[string]struct {
		texts []string
		want  bool
	}{
		"English":               {english, true},
		"one stray text":        {append([]string{frenchAbstract}, english...), true},
		"a tenth in French":     {append(slices.Repeat([]string{frenchAbstract}, 20), english...), false},
		"French slogans, short": {[]string{"Osez rêver", "Toujours mieux", "Vivez pleinement"}, false},
	} {
		if got := AllEnglish(c.texts); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func BenchmarkIsForeign(b *testing.B) {
	for name, s := range map[string]string{"English": englishAbstract, "French": frenchAbstract} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				IsForeign(s)
			}
		})
	}
}
