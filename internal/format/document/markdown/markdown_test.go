package markdown

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	nethtml "golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

var noOptions format.WriteOptions

func render(t splicetest.T, src string) string {
	var out strings.Builder
	md := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := md.Convert([]byte(src), &out); err != nil {
		t.Fatalf("rendering %q: %v", src, err)
	}
	return out.String()
}

func without(s string, parts ...string) string {
	for _, part := range parts {
		s = strings.ReplaceAll(s, part, "")
	}
	return s
}

func TestOnlyProseIsMarked(t *testing.T) {
	for name, c := range map[string]struct{ in, want string }{
		"paragraph":    {"Go home, go.\r\n", "**Go home**, **go**.\r\n"},
		"wrapped":      {"> go\n> home\n", "> **go**\n> **home**\n"},
		"list":         {"- [x] go\n1. home\n", "- [x] **go**\n1. **home**\n"},
		"table":        {"|a|b|\n|-|-|\n|go|`x`|\n", "|a|b|\n|-|-|\n|**go**|`x`|\n"},
		"heading":      {"# Title\n\ngo", "# Title\n\n**go**"},
		"code":         {"go `x y`\n\n```\nx\n```\n\n    x\n", "**go** `x y`\n\n```\nx\n```\n\n    x\n"},
		"links":        {"[a b](c) [d] ![e](f) <http://g.h> https://i.j/k go\n\n[d]: x", "[a b](c) [d] ![e](f) <http://g.h> https://i.j/k **go**\n\n[d]: x"},
		"emphasis":     {"**a** *b* ~~c~~ <b>d</b> <kbd>e</kbd> go", "**a** *b* ~~c~~ <b>d</b> <kbd>e</kbd> **go**"},
		"html block":   {"<div>\nx\n</div>\n\ngo", "<div>\nx\n</div>\n\n**go**"},
		"front matter": {"---\ntitle: x\n\ntags: y\n---\ngo", "---\ntitle: x\n\ntags: y\n---\n**go**"},
		"old mac":      {"---\rtitle: x\r---\r# a\rgo", "---\rtitle: x\r---\r# a\r**go**"},
		"foreign":      {"$a b$ {{ c }} [[d]] :smile: @e go[^1]", "$a b$ {{ c }} [[d]] :smile: @e **go**[^1]"},
		"at and colon": {"go, go@---go, a:b:c", "**go**, go@---go, a:b:c"},
		"prices":       {"$5, $6", "**$5**, **$6**"},
		"entities":     {"caf&eacute; &amp; R\\&D", "**caf&eacute;** &amp; **R\\&D**"},
		"no flank":     {"($4.99)", "(<strong>$4.99</strong>)"},
		"empty":        {"", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := splicetest.Emphasize(t, Format, noOptions, c.in); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			splicetest.CheckSplice(t, Format, noOptions, c.in, 0xff)
		})
	}
}

func TestLinksAreReadButNotOffered(t *testing.T) {
	const file = "# Films\n\nWe grew [zinc oxide](x)\nby `ald`.\n\n```\ncode\n```\n- one\n- two\n"
	const want = "Films\n\nWe grew zinc oxide by ald.\n\none\n\ntwo"
	if rec := splicetest.Read(t, Format, format.Spans, file); rec.Text != want || rec.Words != nil {
		t.Errorf("keyphrases read %q and %v", rec.Text, rec.Words)
	}
	rec := splicetest.Read(t, Format, format.Words, file)
	var words []string
	for _, w := range rec.Words {
		words = append(words, w.Text)
	}
	if rec.Text != want || !rec.Running || !slices.Equal(words, []string{"We", "grew", "by", "one", "two"}) {
		t.Errorf("emphasis read %q and %q", rec.Text, words)
	}
}

func TestPlainTextIsEscapedOnce(t *testing.T) {
	rec := splicetest.Stress(splicetest.Plain(`R&D keeps p<0.05 <b>honest</b>: "really"works`), "honest", "really")
	got := splicetest.Write(t, Format, noOptions, rec, format.Record{Err: errors.New("bad")},
		splicetest.Plain("1. \x1b[0m"))
	if want := "R&D keeps p\\<0.05 \\<b>**honest**\\</b>: \"**really**\"works\n\n1\\. &#27;\\[0m\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeyphrases(t *testing.T) {
	rec := splicetest.Plain("Zinc oxide films grew.")
	rec.Phrases = []text.Phrase{{Span: text.Span{End: 10}}, {Span: text.Span{End: 16}}}
	rec.Summary = []text.Term{{Text: "a|b", Type: text.Material, Score: 0.875, Mentions: []int{0, 1}}}
	want := "**Zinc oxide films** grew.\n\n| Keyphrase | Type | Score | Mentions |\n| --- | --- | ---: | ---: |\n| a\\|b | Material | 0.88 | 2 |\n"
	opts := format.WriteOptions{Marks: format.Spans}
	if got := splicetest.Write(t, Format, opts, rec); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	rec.Source = splicetest.Read(t, Format, format.Spans, rec.Text).Source
	if got := splicetest.Write(t, Format, opts, rec); got != want {
		t.Errorf("spliced, got %q, want %q", got, want)
	}
}

func TestAParserReturnsPlainTextWithItsMarks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rec := splicetest.StressSome(splicetest.Plain(splicetest.AwkwardText().Draw(t, "text")),
			rapid.Uint8().Draw(t, "mask"))
		out := splicetest.Write(t, Format, noOptions, rec)
		page := render(t, out)
		plain := without(page, "<p>", "</p>", "<strong>", "</strong>")
		if strings.Contains(plain, "<") ||
			!slices.Equal(strings.Fields(nethtml.UnescapeString(plain)), strings.Fields(rec.Text)) {
			t.Fatalf("%q renders as %q", out, page)
		}
		var got, want string
		for _, part := range strings.Split(page, "<strong>")[1:] {
			bold, _, _ := strings.Cut(part, "</strong>")
			got += nethtml.UnescapeString(bold)
		}
		for _, w := range rec.Words {
			if w.Emphasized {
				want += w.Text
			}
		}
		if without(got, " ", "\n") != without(want, " ", "\n") {
			t.Fatalf("%q has %q in bold, want %q", out, got, want)
		}
	})
}

// checkFile holds a marked file to the same rendering as the original, but for bold.
func checkFile(t splicetest.T, file string, mask uint8) {
	out := splicetest.CheckSplice(t, Format, noOptions, file, mask)
	before, after := without(render(t, file), "<strong>", "</strong>"), without(render(t, out), "<strong>", "</strong>")
	if before != after {
		t.Fatalf("%q renders as %q, and %q as %q", file, before, out, after)
	}
}

func TestMarksChangeNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkFile(t, splicetest.AwkwardText().Draw(t, "file"), rapid.Uint8().Draw(t, "mask"))
	})
}

func TestMarksChangeNoStructure(t *testing.T) {
	files := splicetest.Joined(
		"go",
		"home",
		"1",
		" ",
		" ",
		"  ",
		"\t",
		"\n",
		"\n",
		"\n\n",
		"[go]",
		"[go]: x\n",
		"[",
		"]",
		"(",
		")",
		"^",
		"!",
		"@",
		":",
		"$",
		"{{",
		"}}",
		"www.",
		"http://",
		".com",
		"|",
		"|-|\n",
		"- ",
		"[x] ",
		"> ",
		"#",
		"```",
		"`",
		"<i>",
		"</i>",
		"<div>",
		"<code>",
		"<",
		">",
		"=",
		"\"",
		"&",
		";",
		"*",
		"_",
		"~~",
		"\\",
		"---",
		"%%",
		"==",
		"++",
		"/",
		"{%",
		"%}",
		"{",
		"}",
		"~",
		"Note:",
		"<sup>",
		"</sup>",
		"*|",
		"|*",
		"import ",
	)
	rapid.Check(t, func(t *rapid.T) { checkFile(t, files.Draw(t, "file"), rapid.Uint8().Draw(t, "mask")) })
}

func TestLimits(t *testing.T) {
	for file, want := range map[string]error{
		"ok\n\n" + strings.Repeat("> ", format.MaxDepth+2) + "x": format.ErrTooDeep,
		"ok\n\n" + strings.Repeat("- ", format.MaxDepth) + "x":   format.ErrTooDeep,
		"ok\n\n" + strings.Repeat("*a ", maxSigns+1):             errTooManySigns,
	} {
		if err := splicetest.Read(t, Format, format.Words, file).Err; !errors.Is(err, want) ||
			!strings.HasPrefix(err.Error(), "in.md:3:") {
			t.Errorf("%.12q: got %v, want %v on line 3", file, err, want)
		}
	}
	for file, want := range map[string]error{
		strings.Repeat("[a]: b\n", maxSigns+1):                                                    errTooManySigns,
		strings.Repeat("|a", 999) + "\n" + strings.Repeat("|-", 999) + strings.Repeat("\nb", 999): errTooManyCells,
	} {
		if err := splicetest.Read(t, Format, format.Words, file).Err; !errors.Is(err, want) {
			t.Errorf("%.12q: got %v, want %v", file, err, want)
		}
	}
	if err := splicetest.Read(t, Format, format.Words, strings.Repeat("*a*\n\n", maxSigns)).Err; err != nil {
		t.Errorf("the limit is not for each paragraph: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# T\n\n> a *b* [c](d) `e` <i>f</i> &amp; \\* $g$\n\n|a|\n|-|\n|b c|\n", uint8(0xff))
	f.Add("0  0$  000000000000$ 000", uint8(0xc7))
	f.Fuzz(func(t *testing.T, file string, mask uint8) { splicetest.CheckSplice(t, Format, noOptions, file, mask) })
}
