package paper_test

import (
	"context"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
	"github.com/salient/salient/internal/format/paper/papertest"
)

func all(papers ...paper.Paper) iter.Seq2[paper.Paper, error] {
	return func(yield func(paper.Paper, error) bool) {
		for _, p := range papers {
			if !yield(p, nil) {
				return
			}
		}
	}
}

func TestFieldsChooseTheTextAndTheID(t *testing.T) {
	p := paper.Paper{ID: "a", Title: "T", DOI: "10.5555/1", Date: "Winter 2019-2020",
		Abstract: []string{"A1", "", "A2"}, Body: []string{"B"}}
	const meta = `{"title":"T","doi":"10.5555/1","year":2019}`
	for _, c := range []struct{ textField, idField, id, text string }{
		{"", "", "a", "A1\n\nA2\n\nB"},
		{"Title, abstract", "DOI", "10.5555/1", "T\n\nA1\n\nA2"},
		{"body", "pmid", "a", "B"},
	} {
		in, opts := papertest.Open("")
		opts.TextField, opts.IDField = c.textField, c.idField
		if got, want := papertest.Collect(paper.Records(in, opts, all(p))),
			(papertest.Record{ID: c.id, Text: c.text, Meta: meta}); got[0] != want {
			t.Errorf("%v: got %v, want %v", c, got, want)
		}
	}
	in, opts := papertest.Open("")
	opts.TextField = "summary"
	if got := papertest.Collect(paper.Records(in, opts, all(p))); !strings.Contains(got[0].Err,
		"title, abstract and body") {
		t.Errorf("an unknown field gives %v", got)
	}
}

func TestEveryPaperGivesARecord(t *testing.T) {
	in, opts := papertest.Open("")
	var warnings []string
	opts.Warn = func(s string) { warnings = append(warnings, s) }
	long := paper.Paper{Line: 7, Body: []string{strings.Repeat("x", int(format.MaxText)+1)}}
	got := papertest.Collect(paper.Records(in, opts,
		all(paper.Paper{Title: "T"}, long, paper.Paper{Abstract: []string{"A"}})))
	if len(got) != 3 || got[0].Err != "" ||
		!strings.Contains(got[1].Err, "in:7: the text is larger than the limit of 20 MB") || got[2].Text != "A" {
		t.Errorf("got %.80v", got)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "no abstract in 1 of 3") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestCancelling(t *testing.T) {
	in, opts := papertest.Open("")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	opts.Context = ctx
	if got := papertest.Collect(paper.Records(in, opts, all(paper.Paper{}, paper.Paper{}))); len(got) != 1 ||
		!strings.Contains(got[0].Err, "canceled") {
		t.Errorf("got %v", got)
	}
}

func TestPlain(t *testing.T) {
	got := paper.Paragraphs(
		paper.Plain("<jats:p>CO<sub>2</sub> &amp;amp; &alpha;</jats:p><p>p<0.05, <111>,\r\n R&D; &notation;</p>"),
	)
	if want := []string{"CO2 &amp; α", "p<0.05, <111>, R&D; &notation;"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTagsInAnAbstractAreMarkup(t *testing.T) {
	const half = `<mml:math display="inline"> <mml:mfrac><mml:mn>1</mml:mn> <mml:mn>2</mml:mn></mml:mfrac>` +
		`<mml:annotation>half</mml:annotation></mml:math>`
	for tagged, want := range map[string]string{
		`<jats:p xml:lang="en">A <jats:italic toggle='yes'>thin</jats:italic> film</jats:p>`: "A thin film",
		`<ns4:p>One<br/>two</ns4:p><h4>Results</h4>Three`:                                    "One|two|Results|Three",
		`&lt;i&gt;E. coli&lt;/i&gt; in a List&lt;T&gt;`:                                      "E. coli in a List<T>",
		`10<SUP>5</SUP> cells in agar<sup>3,4</sup>, <sup>open`:                              "10⁵ cells in agar [3,4], open",
		"spin " + half + " chains":                                                           "spin 1/2 chains",
		`if a <b and c> d, a List<T> or <tex-math>x^2</tex-math>`:                            "if a <b and c> d, a List<T> or $x^2$",
	} {
		if got := strings.Join(paper.Prose(tagged), "|"); got != want {
			t.Errorf("%s\n got %s\nwant %s", tagged, got, want)
		}
	}
}
