package markdown

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/webpage"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

// convert returns a file in another format, with the word "price" stressed and without a page's preamble.
func convert(t splicetest.T, from, to format.Format, file string) string {
	out := splicetest.Write(t, to, noOptions, splicetest.Stress(splicetest.Read(t, from, format.Words, file), "price"))
	return strings.TrimPrefix(out, "<!doctype html>\n<meta charset=\"utf-8\">\n")
}

func TestMarkupSurvivesBothWays(t *testing.T) {
	const (
		file = "# Sale\n\nThe price is ~~$50~~ $30. See the [**full** terms](https://example.org/t), *or* `a*b`.\n\n" +
			"```sh\ncode <SAVE30>\n\n\nend\n```\n\n> 1. one\n>    - [x] two\n\n| a | b |\n| --- | --- |\n| ![c](d.png) | 10<sup>5</sup> |\n"
		page = "<h1>Sale</h1>\n<p>The <strong>price</strong> is <del>$50</del> $30. " +
			"See the <a href=\"https://example.org/t\"><strong>full</strong> terms</a>, <em>or</em> <code>a*b</code>.</p>\n" +
			"<pre><code class=\"language-sh\">code &lt;SAVE30&gt;\n\n\nend\n</code></pre>\n"
	)
	got := convert(t, Format, webpage.Format, file)
	if !strings.HasPrefix(got, page) {
		t.Errorf("got  %q\nwant %q", got, page)
	}
	back := convert(t, webpage.Format, Format, got)
	if want := strings.Replace(file, "price", "**price**", 1); back != want {
		t.Errorf("got  %q\nwant %q", back, want)
	}
}

func TestToHTML(t *testing.T) {
	for file, want := range map[string]string{
		"---\ntitle: x\n---\nimport A from 'a'\n\nGo %% no %% ^id":                          "<p>Go</p>\n",
		"{% highlight c %}\na<b\n\n*c*\n{% endhighlight %}":                                 "<pre><code>a&lt;b\n\n*c*</code></pre>\n",
		"<script>a()</script>\n\n[b](javascript:c) <a href=' JavaScript:d' onclick=e>f</a>": "\n<p><a>b</a> <a>f</a></p>\n",
		"<span style='display:none'>a</span>H~2~O":                                          "<p>H<sub>2</sub>O</p>\n",
	} {
		if got := convert(t, Format, webpage.Format, file); got != want {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
	}
}

func TestFromHTML(t *testing.T) {
	for page, want := range map[string]string{
		"<title>T</title><script>a</script><p hidden>b<p>1. c<br>- d &amp;amp; <b> e </b>f": "# T\n\n1\\. c  \n\\- d \\&amp; **e** f",
		"<del><p>a</p><ul><li>b</ul></del>":                                                 "~~a~~\n\n- ~~b~~",
		`<span style="text-decoration: line-through">$5</span>x<s>(y)</s>z`:                 "<del>$5</del>x<del>(y)</del>z",
		"<style>.old{text-decoration:line-through}</style><p class=old>a":                   "~~a~~",
		`<b style="font-weight:normal">a <span style="font-weight:700">b</span></b>`:        "a **b**",
		"Go!<a href='a b(c)' title='d\"'>e</a> <code>`</code> first_name":                   "Go\\![e](<a b\\(c\\)> \"d\\\"\") `` ` `` first_name",
		"<table><tr><td><h2>a #</h2><td><p>b</table>":                                       "## a \\#\n\nb",
	} {
		if got := convert(t, webpage.Format, Format, page); got != want+"\n" {
			t.Errorf("%q:\ngot  %q\nwant %q", page, got, want+"\n")
		}
	}
}

func TestAHugeConversionIsRefused(t *testing.T) {
	rec := splicetest.Read(t, webpage.Format, format.Words, "<script>"+strings.Repeat("<", 1_000_000))
	_, err := splicetest.TryWrite(Format, noOptions, rec)
	if _, placed := errors.AsType[*format.Error](err); !placed || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

// letters lists each visible character of a tree with the elements around it that a conversion must keep.
func letters(root *html.Node) []string {
	kinds := map[string]string{
		"b":      "strong",
		"strong": "strong",
		"i":      "em",
		"em":     "em",
		"s":      "del",
		"del":    "del",
		"strike": "del",
	}
	var all []string
	for n := range root.Descendants() {
		if n.Type != html.TextNode {
			continue
		}
		var around []string
		for outer := range n.Ancestors() {
			if kind := kinds[outer.Data]; kind != "" {
				around = append(around, kind)
			}
		}
		slices.Sort(around)
		around = slices.Compact(around)
		for _, r := range strings.Join(strings.Fields(n.Data), "") {
			all = append(all, string(r)+strings.Join(around, ","))
		}
	}
	return all
}

func TestMarkdownShowsWhatThePageShowed(t *testing.T) {
	pages := splicetest.Joined(
		"go",
		"1",
		".",
		" ",
		" ",
		"\n",
		"*",
		"_",
		"~",
		"`",
		"\\",
		"!",
		"[",
		"]",
		"(",
		"|",
		"#",
		"-",
		"=",
		":",
		"$",
		"\u00a0",
		"&amp;",
		"amp;",
		"&lt;",
		"&gt;",
		"<b>",
		"</b>",
		"<i>",
		"</i>",
		"<s>",
		"</s>",
		"<code>",
		"</code>",
		"<a href=x>",
		"</a>",
		"<br>",
		"<p>",
		"<h2>",
		"</h2>",
		"<ul><li>",
		"<li>",
		"</ul>",
		"<blockquote>",
		"<table><tr><td>",
		"<td>",
		"</table>",
	)
	rapid.Check(t, func(t *rapid.T) {
		page := pages.Draw(t, "page")
		rec := splicetest.Read(t, webpage.Format, format.Words, page)
		before, err := webpage.Tree(rec.Source.(webpage.Renderer), rec.Document)
		if err != nil {
			t.Fatal(err)
		}
		out := splicetest.Write(t, Format, noOptions, rec)
		after, err := html.Parse(strings.NewReader(render(t, out)))
		if err != nil || !slices.Equal(letters(before), letters(after)) {
			t.Fatalf("%q became %q, which renders as %q", page, out, render(t, out))
		}
	})
}

func FuzzConvert(f *testing.F) {
	f.Add("# a\n\n~~b~~ c~d~ {% highlight %}e{% endhighlight %} %% f %% g[^1] <break/> <Tip a={b}/>\n\n[^1]: h")
	f.Add(
		"<style>.a{display:none}</style><table><tr><th>a<td><b>b</b></table><ol><li><pre>c</pre></ol><math><mi>d</math>",
	)
	f.Fuzz(func(t *testing.T, file string) {
		for _, pair := range [][2]format.Format{{Format, webpage.Format}, {webpage.Format, Format}} {
			rec := splicetest.Read(t, pair[0], format.Words, file)
			out, err := splicetest.TryWrite(pair[1], noOptions, splicetest.Stress(rec))
			if err == nil && pair[1].Name == "html" && strings.Contains(strings.ToLower(out), "<script") {
				t.Fatalf("%q became %q", file, out)
			}
		}
	})
}
