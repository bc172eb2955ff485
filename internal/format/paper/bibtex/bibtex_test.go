package bibtex

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format/paper/papertest"
	"github.com/salient/salient/text"
)

type record = papertest.Record

const sample = `% Exported for someone@example.org
@String{gl = "Gel " # {Letters}}
@preamble{"\newcommand{\x}{x}"}
@comment{
@article{hidden, abstract = {No.}}
}
@Article{gel:2020,
  Title    = "The {"}best{"} {CO\textsubscript{2}} gel",
  author   = {{Gels and Foams Board} and
              The Salient project},
  journal  = gl # { B}, % a remark
  year     = 2020, month = mar,
  doi      = {10.5555/a\_b--c},
  keywords = {sol, gel; foam},
  abstract = {We dry 50\% of the {$\alpha$-Fe$_2$O$_3$}
    gel.

    It is 5% na\"{\i}ve.},
}
% @article{off, abstract = {No.}}
@book(bare, title = {No abstract}, year = {in press})`

func TestRead(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		papertest.Check(t, read, strings.ReplaceAll(sample, "\n", newline),
			record{
				ID:   "gel:2020",
				Text: "We dry 50% of the $\\alpha$-Fe$_2$O$_3$ gel.\n\nIt is 5% naïve.",
				Meta: `{"title":"The \"best\" CO2 gel","doi":"10.5555/a_b--c","year":2020,"authors":["Gels and Foams Board","The Salient project"],` +
					`"journal":"Gel Letters B","keywords":["sol, gel","foam"],"month":"March","entrytype":"article"}`,
			},
			record{ID: "bare", Meta: `{"title":"No abstract","year":"in press","entrytype":"book"}`})
	}
}

func TestABrokenEntrySpoilsNoOther(t *testing.T) {
	const misc = `{"entrytype":"misc"}`
	for broken, want := range map[string]string{
		"abstract = {{{open}":                     "in:2: field abstract: its braces or quotes do not balance",
		"abstract = {{open}}":                     "in:2: the entry is never closed",
		"no field}":                               "in:2: expected a field",
		"abstract = " + strings.Repeat("{", 1000): "limit of 500 levels",
	} {
		got := papertest.Collect(read(papertest.Open("\n@misc{a, " + broken + "\n@misc{b, abstract = {Fine.}}")))
		if len(got) != 2 || got[0].ID != "a" || !strings.Contains(got[0].Err, want) ||
			got[1] != (record{ID: "b", Text: "Fine.", Meta: misc}) {
			t.Errorf("%.30q gives %v, want the error %q and then b", broken, got, want)
		}
	}
	papertest.Check(t, read, `@misc{a, abstract = {one \{ brace}}@misc{abstract = "no key"}`,
		record{ID: "a", Text: "one { brace", Meta: misc}, record{Text: "no key", Meta: misc})
	papertest.Check(
		t,
		read,
		"@misc{a,\u00a0abstract\u00a0=\u00a0{Pasted.}\u00a0}",
		record{ID: "a", Text: "Pasted.", Meta: misc},
	)
	papertest.Check(t, read, "plain words", record{Err: "not BibTeX"})
	papertest.Check(t, read, "% nothing\n")
}

func TestMacrosCannotGrowWithoutBound(t *testing.T) {
	got := papertest.Collect(read(papertest.Open(`@string{a = "gel"}` + strings.Repeat("\n@string{a = a # a}", 60))))
	if len(got) == 0 || !strings.Contains(got[0].Err, "limit of 10 times the file") {
		t.Errorf("got %v", got)
	}
}

func TestPlainText(t *testing.T) {
	for latex, want := range map[string]string{
		`caf\'e {\"o} \c{c} \v s \'{\i} {\AA}ngstr\"om Stra\ss e`: "café ö ç š í Ångström Straße",
		`\emph{in situ} {\it ab initio} \ce{H2O} \LaTeX{} \& co`:  "in situ ab initio H2O LaTeX & co",
		"``a''---b--c, Fig.~2 (~5 nm) \\~{}1":                     "“a”—b–c, Fig. 2 (~5 nm) ~1",
		`p {\textless} 0.05 at 5\textdegree and 3\,\textmu{}m`:    "p < 0.05 at 5° and 3 µm",
		`$x^{2}--\"a$ \(a_{i}\) $$\frac{1}{2}$$ \[{y}\]`:          `$x^{2}--\"a$ \(a_{i}\) $$\frac{1}{2}$$ \[{y}\]`,
		`$5 for {A} and $10, \$2`:                                 `$5 for A and $10, $2`,
		`seen\cite{key} in \url{a~b--c} by \method{X} \`:          `seen in a~b--c by \method{X} \`,
	} {
		if got := plainText(latex); got != want {
			t.Errorf("plainText(%q) = %q, want %q", latex, got, want)
		}
	}
}

func TestNoTokenEndsInsideMaths(t *testing.T) {
	const formula = `$T_{c} = 92\,\mathrm{K}$`
	s := papertest.Collect(read(papertest.Open(`@misc{a, abstract = {It has ` + formula + ` here.}}`)))[0].Text
	if !slices.ContainsFunc(text.Tokens(s), func(token text.Span) bool { return token.In(s) == formula }) {
		t.Errorf("the formula in %q is not one token", s)
	}
}

func FuzzRead(f *testing.F) { papertest.Fuzz(f, sniff, read, sample) }

func TestATildeBetweenNumbersIsARange(t *testing.T) {
	const want = "wires 10~20 nm wide, 5%~8% of 10 000, in Fig. 2"
	if got := plainText(`wires 10~20~nm wide, 5\%~8\% of 10~000, in Fig.~2`); got != want {
		t.Errorf("got %q", got)
	}
}
