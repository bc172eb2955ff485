package text_test

import (
	"strings"
	"testing"

	"github.com/salient/salient/text"
)

// checkCuts takes texts with a bar between the parts that cut should find. A space beside a bar is part of the text.
func checkCuts(t *testing.T, cut func(string) []text.Span, cases ...string) {
	t.Helper()
	for _, c := range cases {
		s := strings.ReplaceAll(c, "|", "")
		var got, want []string
		for part := range strings.SplitSeq(c, "|") {
			want = append(want, strings.TrimSpace(part))
		}
		for _, p := range cut(s) {
			got = append(got, p.In(s))
		}
		if strings.Join(got, "|") != strings.Join(want, "|") {
			t.Errorf("%q\n got %q\nwant %q", s, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	checkCuts(t, text.Tokens,
		"Don’t| stop|,| it's| $4.99| #MondayMood",
		"'|Quoted|'| rock'n'roll| R&D| 40%| 1,000| 3:30| 24/7| -5| .5| US$5| 5€| 25°C| @some_one",
		"$5| or| $10|,| $5-$10| or| $20",
		"wait|...| what|--|now|?|!",
		"See| https://example.org/a_(b)?c=1&d=2|,| (|example.org/x|)|.| www.example.org|?| First.Last+tag@example.org|.",
		"https://example.org/a-\nb| next",
		"A| non-volatile| Li\u2010ion| X\u2011ray| cell|,| micro|-| and| nano",
		"depo-\nsition| self-\r\n  assembled| mono\u00adlayers| mono\u00ad\nlayers| end|-|\n\nnext| micro|-|\nand| nano",
		"Ca(OH)2|,| poly|(|vinyl| alcohol|)| [Fe(CN)6]3−| (|0.5| M|)|,| cf.| Fig.| 2|.",
		"(NH4)2SO4| Fe(III)| Li+-ion| C++| C#| 1,3-butadiene| calix[4]arene| (2+1)-dimensional| a|+|b| CuSO4·5H2O",
		"films|[|12|]| analysis|(|PCA|)| (|ALD|)|-|grown| solid|–|liquid| oil|/|water| methods|.|This| Node.js",
		`CrPS$_4$| Bi$_2$Se$_3$| $T_c = 5$| $k$-means| \(a + b\)| \emph{in situ}| $2 \times 2$| $\sim$10| Schr\"odinger| 5\%| {\it ab initio}| x^{2}| $ B $`,
		"e.g.| i.e.|,| U.S.| et| al.| no|.| No.| 5| Fig.|2",
		"🎉| Cafe\u0301| 👩🏽\u200d🔬|🇳🇴| go|❤️| Teﬂon|™| 实验|室",
		"bad| \xff| byte",
		"I| donâ€™t|â€”|â€œ|cafÃ©|â€\u009d| â™ª| ðŸŽ‰| Ã©clair| pâte|’| SÃO| café|\u00a0»",
	)
}

func TestScriptsWithoutSpacesAreCutIntoWords(t *testing.T) {
	checkCuts(t, text.Tokens,
		"我们|研究|了|气候|变化|对|农业|的|影响|。",
		"研究|生命|的|起源", // and not 研究生, a graduate student
		"我們|研究|氣候|變化",
		"私|は|毎朝|コーヒー|を|飲む|。",
		"新しい|ズモポヤギ|を|買う", // no list has the loan word
		"ｺｰﾋｰ|を|飲む",
		"⼈⼝|增长", // radicals, as PDFs have them
		"ฉัน|ชอบ|กิน|ข้าว|ที่|บ้าน",
		"ຂ້ອຍ|ມັກ|ກິນເຂົ້າ",
		"ကျွန်တော်|ထမင်းစား|တယ်",
		"ខ្ញុំ|ស្រឡាញ់|អ្នក",
		"PM10|浓度|为|30.0%|,|见|https://example.org/a|了解|详情",
		"https://example.org/wiki/東京| です",
		"한국어는| 띄어쓰기를| 한다",
	)
}

// Quadratic work on a clause this long would outlast the test's time limit.
func TestAHugeClauseLosesNothing(t *testing.T) {
	for _, part := range []string{"气候", "ア", "ก", "ข้าว"} {
		s, end := strings.Repeat(part, 100_000), 0
		for _, token := range text.Tokens(s) {
			if token.Start != end {
				t.Fatalf("%v of %s... follows %d", token, part, end)
			}
			end = token.End
		}
		if end != len(s) {
			t.Errorf("%s... ends at %d of %d", part, end, len(s))
		}
	}
}

func TestWordsLeaveOutWhatCannotBeStressed(t *testing.T) {
	for _, s := range []string{"", " \t", "?!", "\u200b", "\r\n", "\u200d\ufe0f\u00ad", "♪ — ™", "\xff\x00"} {
		if got := text.Words(s); len(got) != 0 {
			t.Errorf("Words(%q) = %v, want none", s, got)
		}
	}
	checkCuts(t, text.Words, "🎉| party| ☕")
}

func TestSentences(t *testing.T) {
	checkCuts(t, text.Sentences,
		"We grew films.|\r\nAnnealing removed\ndefects",
		"A title|\r\n \r\nIts text",
		"We mixed it (0.5 M), cf. Fig. 2.| Others et al. did not, e.g. The Times.",
		"it rained.| we stayed in, cf. fig. 2 of ref. 3.| why?| so am i.| yes",
		"IT RAINED.| SEE FIG. 2 AND ET AL. IN 2019!| GO",
		"It changed pH.| Sensors failed at 300 K.| E. coli grew.| So did yeast, etc.| The end.",
		`"Why?" she asked.| "Go."| He went (fast!).| Wait... what?!| Yes! 🎉| Next`,
		"It uses methods.|This one is new.",
		"1. Introduction",
		"你好。|再见。",
		"含量为30.0%.|结果表明.|有效",
		"1.引言",
	)
}
