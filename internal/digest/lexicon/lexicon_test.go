package lexicon

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/keyphrase"
)

func TestFind(t *testing.T) {
	for _, test := range []struct{ term, text, want string }{
		{"fire", "Fire, fires, post-fire and the fire's edge; not wildfire, firefly or FIRE.", "Fire|fires|fire|fire's"},
		{"fire severity", "fire-severity, severity of fire, fire. Severity, fire\n\nseverity, fire - severity", "fire-severity"},
		{"thin films", "Thin ﬁlms, thin\r\nfilm, thin fil-\nms", "Thin ﬁlms|thin\r\nfilm|thin fil-\nms"},
		{"non-linear optics", "nonlinear optics and non linear optics", "nonlinear optics|non linear optics"},
		{"groundwater", "ground water and ground-water", "ground water|ground-water"},
		{"plant-soil feedback", "plant–soil feedbacks", "plant–soil feedbacks"},
		{"occupancy modeling", "occupancy modelling", "occupancy modelling"},
		{"degree of freedom", "degrees of freedom", "degrees of freedom"},
		{"state of the art", "state-of-the-art", "state-of-the-art"},
		{"information", "geese in formation", ""},
		{"in situ", "In situ or in-situ", "In situ|in-situ"},
		{"In", "In short", ""},
		{"IT", "IT is it", "IT"},
		{"CO", "CO poisons Co and CO2", "CO"},
		{"CNT", "🎉 CNTs, CNT-based", "CNTs|CNT"},
		{"Ca(OH)2", "Ca(OH)2, Ca", "Ca(OH)2"},
		{"OH", "Ca(OH)2", ""},
		{"C", "C++ and 5 °C", ""},
		{"P. villosus", "(P. villosus)", "P. villosus"},
		{"IL-1", "IL-1, IL1 and IL-10", "IL-1|IL1"},
		{"type 1-2", "type 1-2, type 12", "type 1-2"},
		{"fire", "FIRE IN THE BOG", "FIRE"},
		{"apprentissage", "l’apprentissage", "apprentissage"},
		{"神经网络", "我们用神经网络学习", "神经网络"},
	} {
		var found []Match
		for _, m := range Read(test.text).Find(New([]string{test.term, "other"})) {
			if m.Key == keyphrase.Key(test.term) {
				found = append(found, m)
			}
		}
		var got []string
		for _, m := range slices.CompactFunc(found, func(a, b Match) bool { return a.Start == b.Start }) {
			got = append(got, m.In(test.text))
		}
		if strings.Join(got, "|") != test.want {
			t.Errorf("%q in %q: got %q, want %q", test.term, test.text, got, test.want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("thin film", "Thin ﬁlms - l'eau \xff 神经")
	f.Fuzz(func(t *testing.T, term, s string) {
		for _, m := range Read(s).Find(New([]string{term})) {
			if m.Start < 0 || m.Start >= m.End || m.End > len(s) {
				t.Errorf("%+v is not in the text", m)
			}
		}
	})
}
