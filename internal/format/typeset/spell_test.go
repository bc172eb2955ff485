package typeset

import (
	"testing"

	"github.com/salient/salient/text"
)

func spelled(s string, capitals bool) string { return Spell(s).Of(text.Span{End: len(s)}, capitals) }

func TestCapitalsChangeNoUnitOrSymbol(t *testing.T) {
	for written, want := range map[string]string{
		"Only 50 µg of B12 a day":             "ONLY 50 µg OF B12 A DAY",
		"Only 50 μg or 50μg":                  "ONLY 50 μg OR 50μg",
		"5 mW, 5 MW and 3 kWh":                "5 mW, 5 MW AND 3 kWh",
		"Run 400 m in 50 s, a 5-g dose":       "RUN 400 m IN 50 s, A 5-g DOSE",
		"Ten mg/dL, in km/h or in ml":         "TEN mg/dL, IN km/h OR IN ml",
		"100 Mb is not 100 MB; 2 mmol, 9 Hz":  "100 Mb IS NOT 100 MB; 2 mmol, 9 Hz",
		"CO poisons Co, NaCl and Fe2O3, pH 7": "CO POISONS Co, NaCl AND Fe2O3, pH 7",
		"E = mc² if n = 5, a p-value":         "E = mc² IF n = 5, A p-VALUE",
		"β-carotene, ω-3 and 2π":              "β-CAROTENE, ω-3 AND 2π",
		"Go to bit.ly/aBc now":                "GO TO bit.ly/aBc NOW",
		"Всего 5 мг в день":                   "ВСЕГО 5 мг В ДЕНЬ",
		"Ζωη με 50 μg καθε μερα":              "ΖΩΗ ΜΕ 50 μg ΚΑΘΕ ΜΕΡΑ",
		// Words stay words.
		"Si hay Si":                             "SI HAY Si",
		"1 in 10 at 5 pm, 3 tips, the 2nd":      "1 IN 10 AT 5 PM, 3 TIPS, THE 2ND",
		"He said: it's a bit odd, and/or große": "HE SAID: IT’S A BIT ODD, AND/OR GROSSE",
	} {
		if got := spelled(written, true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestQuotesCurlAndApostrophesDoNotOpen(t *testing.T) {
	for written, want := range map[string]string{
		`The '90s were the kids' years`: `The ’90s were the kids’ years`,
		`Class of '99, 'cause it's fun`: `Class of ’99, ’cause it’s fun`,
		`Rock 'n' roll 'til dawn`:       `Rock ’n’ roll ’til dawn`,
		`"She said 'don't go', twice."`: `“She said ‘don’t go’, twice.”`,
		`"'Catch 22'" and "1984"`:       `“‘Catch 22’” and “1984”`,
		`I am 5'10" and it is 27" wide`: `I am 5′10″ and it is 27″ wide`,
		`"Wait—" he said`:               `“Wait—” he said`,
	} {
		if got := spelled(written, false); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPartIsSpelledByItsSurroundings(t *testing.T) {
	if got := Spell("run 5 m now").Of(text.Span{Start: 6, End: 11}, true); got != "m NOW" {
		t.Errorf("got %q", got)
	}
}
