package encoder

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/ml/nn"
)

func formsOf(r *Reading) string {
	var forms []string
	for _, token := range r.Tokens {
		forms = append(forms, token.Form)
	}
	return strings.Join(forms, "|")
}

func TestOnlyAMultilingualEncoderReadsCliticsApart(t *testing.T) {
	e := must(Open("testdata/xlm-roberta", nn.Int8))
	if got := formsOf(e.Read("l'énergie 정부는")); got != "l'énergie|정부는" {
		t.Errorf("an encoder for one language reads %s", got)
	}
	e.Vocabulary = 250_000
	for s, want := range map[string]string{
		"L’Europe manque d'énergie jusqu'à l'été": "L'|Europe|manque|d'|énergie|jusqu'|à|l'|été",
		"aujourd'hui chez L'Oréal et l'ONU":       "aujourd'hui|chez|L'Oréal|et|l'|ONU",
		"STOP À L'INJUSTICE":                      "STOP|À|L'|INJUSTICE",
		"la storia dell'arte":                     "la|storia|dell'|arte",
		"don't ask O'Hara, it's all'":             "don't|ask|O'Hara|,|it's|all|'",
		"정부는 서울에서는 AI를 마을":                        "정부|는|서울|에서는|AI|를|마을",
	} {
		if got := formsOf(e.Read(s)); got != want {
			t.Errorf("%s is read as %s, want %s", s, got, want)
		}
	}
}
