package keyphrase

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/text"
)

func TestAbbreviates(t *testing.T) {
	for want, pairs := range map[bool][]string{
		true: {
			"AFM=atomic force microscopy", "CNTs=Carbon nano-\ntubes", "PTFE=polytetrafluoroethylene", "XRD=X-ray diffraction",
			"2D=two-dimensional", "TiO2=titanium dioxide", "fcc=face-centred cubic", "DoS=the density of states", "Si=silicon",
			"XML=extensible markup language", "ÉNS=école normale supérieure", "Re=Reynolds number", "Mw=molecular weight", "Mg=magnesium",
		},
		false: {
			"Lind et al., 2019=showed steps in lines and details", "ii=ion implantation", "4=Eq.", "S1=samples", "AFM=AFM tips", "=x", "--=dash",
			"ALD=plasma atomic layer deposition", "TF=thin film solar cells", "see=steps were seen", "CNT=CNTs", "AB=…—…",
			"Mn=magnetic atoms", "Ti=transition metals",
		},
	} {
		for _, pair := range pairs {
			if short, long, _ := strings.Cut(pair, "="); Abbreviates(short, long) != want {
				t.Errorf("Abbreviates(%q, %q) is not %v", short, long, want)
			}
		}
	}
}

func TestAbbreviations(t *testing.T) {
	doc := marked(
		"[AFM] ([atomic force microscopy]) showed [steps] ([Lind et al., 2019]), as in [case] ([ii]) of [Eq.] ([4]), " +
			"after [fast [laser ablation]]\n([LA], see above) and [ion milling] or [IM], by [powder X-ray diffraction] ([XRD]).",
	)
	if got, want := Abbreviations(doc), [][2]int{{1, 0}, {9, 10}, {13, 14}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestKey(t *testing.T) {
	owner := map[string]string{}
	for _, variants := range []string{
		"thin film|Thin Films|THIN FILMS|thin-ﬁlm|the thin films|thin films (TFs)", "nonvolatile|non\u2011volatile|Non volatile",
		"CNT|CNTs", "CO", "Co", "CO oxidation", "Co oxidation", "TiN", "tin|Tin", "GaAs", "GaA", "SEM", "sem", "LiDAR|lidar|LIDAR",
		"X-ray|x-rays", "gas|gases", "phase|phases", "analysis|analyses", "process|processes", "spectrum|Spectra", "lens|lenses",
		"impurity|impurities", "degree of freedom|Degrees Of Freedom", "Cl", "Cl-", "1-2", "12",
		"occupancy modelling|occupancy modeling", "Ross's Goose|Ross' Goose|Ross’s goose", "fibres|fiber", "tumour cells|tumor cell",
		"ionised sulphur|ionized sulfur", "leukaemia|leukemia", "filling", "filing", "prise", "prize", "5' end", "5 end",
	} {
		forms := strings.Split(variants, "|")
		key := Key(forms[0])
		if other, taken := owner[key]; taken {
			t.Errorf("%q and %q share the key %q", other, forms[0], key)
		}
		owner[key] = forms[0]
		for _, form := range forms {
			if Key(form) != key {
				t.Errorf("%q has the key %q, but %q has %q", form, Key(form), forms[0], key)
			}
		}
	}
}

func TestSummarize(t *testing.T) {
	for _, c := range []struct {
		doc  text.Document
		want string
	}{
		{
			marked("[Carbon nanotubes] ([CNTs]) conduct. One [carbon nanotube] bent; the [CNT] broke. [CO] poisons [Co]."),
			"carbon nanotube[0 1 2 3] CO[4] Co[5]",
		},
		{marked("[LA] is [laser abla-\ntion]", synonyms(0, 1)), "laser ablation[0 1]"},
		{marked("[salt] is [sodium chloride]", synonyms(0, 1)), "sodium chloride[1] salt[0]"},
		{marked("[laser ablation (LA)], or [LA]"), "laser ablation[0 1]"},
		{marked("[laser ablation] ([LA]), [lactic acid] ([LA])"), "laser ablation[0 1 3] lactic acid[2]"},
		{marked("[cast iron] and [mild steel]. Mild-steels rust; mild steel bends."), "mild steel[1] cast iron[0]"},
		{marked("[Ga] and [As], as rare as rare can be, as ever"), "Ga[0] As[1]"},
		{marked("a confidence interval ([CI]), and a wide [CI]"), "confidence interval[0 1]"},
		{marked("A [neural network], known as NN, learns. The [NN] is small."), "neural network[0 1]"},
		{marked("nothing"), ""},
	} {
		var got []string
		last := 1.0
		for _, term := range Summarize(c.doc) {
			if term.Score <= 0 || term.Score > last || term.Type != text.Material {
				t.Errorf("%+v follows a score of %v", term, last)
			}
			got, last = append(got, fmt.Sprintf("%s%v", term.Text, term.Mentions)), term.Score
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("got %q, want %s", got, c.want)
		}
	}
}

func TestFilter(t *testing.T) {
	doc := marked("[[gold] [NPs]] are [metals] for [SERS]", hyponym(1, 3), hyponym(2, 3))
	doc.Phrases[2].Score, doc.Phrases[4].Type = 0.9, text.Process
	for _, c := range []struct {
		f    Filter
		want string
	}{
		{Filter{}, "gold NPs,gold,NPs,metals,SERS,gold>metals,NPs>metals"},
		{Filter{Types: []string{"process"}}, "SERS"},
		{Filter{Never: Exclude([]string{"np", "sers", "Gold"})}, "gold NPs,metals"},
		{Filter{Flat: true}, "gold,NPs,metals,SERS,gold>metals,NPs>metals"},
		{Filter{Flat: true, Never: Exclude([]string{"NP", "METAL"})}, "gold NPs,SERS"},
	} {
		filtered := doc
		c.f.Apply(&filtered)
		var got []string
		for _, p := range filtered.Phrases {
			got = append(got, p.Text)
		}
		for _, r := range filtered.Relations {
			got = append(got, got[r.From]+">"+got[r.To])
		}
		if strings.Join(got, ",") != c.want {
			t.Errorf("%+v: got %q, want %s", c.f, got, c.want)
		}
	}
}
