package keyphrase

import (
	"strings"
	"testing"

	"github.com/salient/salient/text"
)

func TestMend(t *testing.T) {
	for _, c := range []struct {
		doc  text.Document
		want string
	}{
		{marked("[Ca(OH)2] with [poly]([vinyl alcohol]).", synonyms(1, 2)), "Ca(OH)2|poly(vinyl alcohol)"},
		{
			marked("Poly ([ethylene glycol])-block-poly([lactic acid]) ([PLA]) in [copper](II) sulfate"),
			"Poly (ethylene glycol)-block-poly(lactic acid)|PLA|copper(II)",
		},
		{marked("[cannabis]([hemp oil]) and [poly]([never] closed"), "cannabis|hemp oil|poly|never"},
		{
			marked("[Woodpeckers] (P. [villosus]) are [birds], not Ae. [aegypti eggs]", hyponym(1, 0), hyponym(0, 2)),
			"Woodpeckers|P. villosus|birds|Ae. aegypti eggs|0>2",
		},
		{marked("at 300 K. [films] in U.S. [forests]"), "films|forests"},
		{
			marked("[BACKGROUND]: [Statins] work. [MAIN OUTCOME\nMEASURES]: [Lipids]. [ANIMALS]: [Mice]. [MRI]: none."),
			"Statins|Lipids|Mice|MRI",
		},
		{marked("[Materials and methods]\n\n[Methods] of [laser cutting] vary. [Results]. [Steel]."), "Methods|laser cutting|Steel"},
		{marked("[Purpose] – [Trust]. [Design/methodology/approach] – A [survey]. [Findings] - None."), "Trust|survey"},
		{marked("[Aims]: [Care]. [Reporting Method]: None. [Results]: [Gold]. [Zinc oxide]: no."), "Care|Gold|Zinc oxide"},
		{marked("[Steel] held. This record is sourced from [MEDLINE], a [database]"), "Steel"},
		{marked("[Steel] held. 2019 [Wiley Periodicals], Inc."), "Steel"},
		{marked("[CRISPR]: a [tool]. [Design]\nof [steel]."), "CRISPR|tool|Design|steel"},
		{marked("[Recall] rose. ([PsycInfo Database Record] (c) 2020 [APA], all rights reserved)"), "Recall"},
		{marked("[Steel] hardened. © 2019 [Example Press]. All rights reserved.\n\n[Iron] too."), "Steel|Iron"},
		{marked("© 2019 [Example Press]. [Steel] hardened."), "Steel"},
		{marked("©\u00a02019 [Example Press].\u00a0[Steel] hardened."), "Steel"},
		{marked("[Steel] held. Published\u00a0by\n[Example Press]."), "Steel"},
		{marked("[Main\u00a0results]\u202f: [Steel] held."), "Steel"},
		{marked("[Care] helps. Copyright of [Nursing] is the property of [Example Press]. [Users] may print."), "Care"},
		{marked("[Copyright] law protects [Matlab]© [code]. (c) The [third item]."), "Copyright|Matlab|code|third item"},
	} {
		Mend(&c.doc)
		var got []string
		for _, p := range c.doc.Phrases {
			got = append(got, p.Text)
		}
		for _, r := range c.doc.Relations {
			got = append(got, string(rune('0'+r.From))+">"+string(rune('0'+r.To)))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q\n got %q\nwant %s", c.doc.Text, got, c.want)
		}
	}
}

func TestDefinitions(t *testing.T) {
	for s, want := range map[string]string{
		"The cause is Alzheimer’s disease (AD).":                                       "AD=Alzheimer's disease",
		"0.9 (95% confidence interval [CI], 0.8 to 1.1)":                               "CI=confidence interval",
		"A convolutional neural network, known as CNN, found it.":                      "CNN=convolutional neural network",
		"by atomic absorption spectroscopy (hereafter AAS)":                            "AAS=atomic absorption spectroscopy",
		"of poly(vinyl alcohol) (PVA; 88%) and carbon nanotubes (CNTs)":                "PVA=poly(vinyl alcohol) CNTs=carbon nanotubes",
		"AFM (atomic force microscopy); GPS stands for global positioning system here": "AFM=atomic force microscopy GPS=global positioning system",
		"All died. Dementia (AD), a disease (AD patients), in Texas (USA)":             "",
	} {
		var got []string
		for _, d := range Definitions(s) {
			got = append(got, d.Short+"="+d.Long)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %s", s, got, want)
		}
	}
}

func FuzzMend(f *testing.F) {
	f.Add("AIM: poly(a b)-poly(c) (PAB), or PC, in P. villosus and iron(II). RESULTS: © 2019 A. B")
	f.Fuzz(func(t *testing.T, s string) {
		doc := text.Document{Text: s}
		for _, word := range text.Words(s) {
			doc.Phrases = append(doc.Phrases, text.Phrase{Span: word, Text: word.In(s), Score: 1})
		}
		Mend(&doc)
		for i, p := range doc.Phrases {
			if p.Text != p.In(s) || i > 0 && doc.Phrases[i-1].End > p.Start {
				t.Fatalf("phrase %d of %v is out of place", i, doc.Phrases)
			}
		}
		Summarize(doc)
	})
}
