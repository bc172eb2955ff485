package webpage

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

var noOptions format.WriteOptions

// shown returns the text of a page as a real parser reads it, and the names of its elements other than <strong>.
func shown(t splicetest.T, page string) (content string, elements []string) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatalf("parsing %q: %v", page, err)
	}
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			content += n.Data
		} else if n.Type == html.ElementNode && n.Data != "strong" {
			elements = append(elements, n.Data)
		}
	}
	return content, elements
}

func TestOnlyProseIsMarked(t *testing.T) {
	// In want, « and » stand for the tags; without them it is the input.
	for name, want := range map[string]string{
		"paragraph":       "<P CLASS=x>«Go home»,\r\n  «go».</P>",
		"head":            "<title>T</title><style>p{}</style><script>if (a<b) x('<p>y')</script><!-- c -->«go»",
		"code":            "<pre>a</pre><code>b</code> <textarea>c</textarea><svg><path/><text>d</text></svg> «go»",
		"links":           "<a href=x>a <i>b</i></a> <a name=y>«go»</a> <a href=z>c</a>s",
		"footnote":        "«go»<sup><a href=#n>[1]</a></sup>",
		"stressed":        "<h2>a</h3><p><b>b</b> <em>c</em> <i>«go»</i>",
		"across tags":     "<p>«CO»<sub>«2»</sub> «go»",
		"entities":        "«caf&eacute;» &amp; «R&amp;D» &copy «go»&nbsp;«home»",
		"unclosed":        "<ul><li hidden>a<li>«go»</ul><p hidden>b<div>«home»</div><table><tr><th>c<td>«now»</table>",
		"nested list":     "<ul><li hidden>a<ul><li>b</ul>c<li>«go»</ul>",
		"stray ends":      "</b></code>«go»</p>",
		"hidden by style": `<div style="color:red; DISPLAY : none !important">a<p>b</div><i style=visibility:hidden>c</i>«go»`,
		"hidden by rule": "<style>/* } */ .a,#b{display:none} .tab{display:none} .tab.on{display:block} @media print{.c{display:none}}" +
			"</style><p class='x a'>a<p id=b>b<p class='tab on'>«go»<p class=c>«home»",
		"struck":          `<del>a</del> <s>b</s> <span style="text-decoration:line-through">c</span> <i class=line-through>d</i> «go»`,
		"templates":       "«Hi» {{ nick name }}, {% if a > b %}«yes»{% endif %} <%= a.b %> <?php echo $a->b; ?> {{#each items}}«go»{{/each}}",
		"merge tags":      "«To» *|FNAME|* *|IF:PAID|* %%first_name%% %recipient.name% ${user} {name} [[a b]] [name,fallback=you] $first",
		"script braces":   "<script>f({{a)</script>«go»<script>}}</script>",
		"speaker's notes": "<aside class=notes>a</aside>«go»",
		"cut off":         "«go» <a hre",
		"windows-1251":    "<meta charset=windows-1251><p>«\xec\xe8\xf0»",
		"shift_jis":       "<meta http-equiv=Content-Type content='text/html; charset=Shift_JIS'><p>«\x83\x65\x83\x58\x83\x67»",
		"late charset":    "<!-- <meta charset=koi8-r>" + strings.Repeat(" ", 2000) + "--><META name=a><META charset=cp1251>«\xec\xe8\xf0»",
		"xhtml":           "<?xml version='1.0' encoding='iso-8859-1'?><p>«caf\xe9»",
		"stale charset":   "<meta charset=iso-8859-1><p>«café»</p>",
		"deep":            strings.Repeat("<div>", 2*format.MaxDepth) + "«go» <code>x</code>",
	} {
		t.Run(name, func(t *testing.T) {
			in := strings.NewReplacer("«", "", "»", "").Replace(want)
			want := strings.NewReplacer("«", Open, "»", Close).Replace(want)
			if got := splicetest.Emphasize(t, Format, noOptions, in); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			splicetest.CheckSplice(t, Format, noOptions, in, 0xff)
		})
	}
}

func TestText(t *testing.T) {
	for page, want := range map[string]string{
		"<title>Films</title><nav>Home</nav><p>We fix\n  CO<sub>2</sub> by <a href=x>laser</a>.<p>One<br>two": "Films\n\nWe fix CO2 by laser.\n\nOne\ntwo",
		"boron nitride<sup>14</sup> at 10<sup>5</sup> K, 2<sup>nd</sup>":                                      "boron nitride [14] at 10⁵ K, 2nd",
		"Add <math><mfrac><mn>1</mn>\n<mn>2</mn></mfrac></math> cup":                                          "Add 1/2 cup",
		"Now <del>$50</del> $30, not <s>this</s>. colo<del>u</del>r":                                          "Now $30, not. color",
		"{% if a %}yes{% else %}no{% endif %} {{ b }}":                                                        "yes no {{ b }}",
		"&copy2020 &lt;b&gt; &amp;amp; &#x41;&semi; &nosuch;":                                                 "©2020 <b> &amp; A; &nosuch;",
		"<meta charset=koi8-r>\xcd\xc9\xd2":                                                                   "мир",
	} {
		if got := splicetest.Read(t, Format, format.Spans, page).Text; got != want {
			t.Errorf("%q: got %q, want %q", page, got, want)
		}
	}
}

func TestWrongDeclarationIsRefused(t *testing.T) {
	err := splicetest.Read(t, Format, format.Words, "<meta charset=shift_jis>caf\xe9 \xff").Err
	if err == nil || !strings.Contains(err.Error(), "--encoding") {
		t.Errorf("got %v", err)
	}
}

func TestADeckHasSlides(t *testing.T) {
	const page = `<div class="reveal"><section>a</section><section><section>b</section><section>c</section></section></div>`
	if rec := splicetest.Read(t, Format, format.Words, page); rec.Style != text.Slide ||
		!slices.Equal(rec.Pages, []int{0, 3, 6}) {
		t.Errorf("got %s with slides at %v", rec.Style, rec.Pages)
	}
}

func TestSniff(t *testing.T) {
	for head, want := range map[string]bool{
		"<!DOCTYPE HTML>": true, "<!-- saved from x -->\n<html lang=en>": true, "<p>Hello": true,
		"<?xml version='1.0'?><article>": false, "p<0.05": false, "<b>Hello</b>": false,
	} {
		if Format.Sniff([]byte(head)) != want {
			t.Errorf("%q: want %v", head, want)
		}
	}
}

func TestPlainTextIsEscapedOnce(t *testing.T) {
	rec := splicetest.Stress(splicetest.Plain("R&D <b>honest</b>\nnow\n\n\x1b"), "honest")
	got := splicetest.Write(t, Format, noOptions, rec, format.Record{Err: errors.New("bad")})
	if want := preamble + "<p>R&amp;D &lt;b&gt;<strong>honest</strong>&lt;/b&gt;<br>\nnow</p>\n<p>&#27;</p>\n<p></p>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAParserReturnsPlainText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rec := splicetest.StressSome(splicetest.Plain(splicetest.AwkwardText().Draw(t, "text")),
			rapid.Uint8().Draw(t, "mask"))
		out := splicetest.Write(t, Format, noOptions, rec)
		if got, _ := shown(t, out); !slices.Equal(strings.Fields(got), strings.Fields(rec.Text)) {
			t.Fatalf("%q shows %q", out, got)
		}
	})
}

func TestMarksChangeNothingElse(t *testing.T) {
	pages := splicetest.Joined(
		"go",
		"home",
		"é",
		" ",
		" ",
		"\n",
		"&amp;",
		"&amp",
		"&",
		"< ",
		">",
		"<p>",
		"</p>",
		"<i>",
		"</i>",
		"<b>",
		"</b>",
		"<a href='>'>",
		"</a>",
		"<li>",
		"<br>",
		"<script>",
		"</script>",
		"<!--",
		"-->",
		"<textarea>",
		"<select>",
		"<title>",
		"</title>",
	)
	rapid.Check(t, func(t *rapid.T) {
		page := "<body>" + pages.Draw(t, "page")
		out := splicetest.CheckSplice(t, Format, noOptions, page, rapid.Uint8().Draw(t, "mask"))
		wantText, wantElements := shown(t, page)
		if gotText, gotElements := shown(t, out); gotText != wantText || !slices.Equal(gotElements, wantElements) {
			t.Fatalf("%q shows %q in %v, and %q shows %q in %v",
				page, wantText, wantElements, out, gotText, gotElements)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("<meta charset=latin1><p hidden>a<li>b &amp c<a href=x>d</a><script>e</script><b>f", uint8(0xff))
	f.Fuzz(func(t *testing.T, page string, mask uint8) { splicetest.CheckSplice(t, Format, noOptions, page, mask) })
}

func TestAMailingKeepsItsPlaceholdersAndHidesItsPreview(t *testing.T) {
	const preview = `<div style="max-height:0px; overflow:hidden">Secret</div>`
	for _, tag := range []string{
		"&lt;&lt;First Name&gt;&gt;", "«First_Name»", "[unsubscribe_link]", "[FIRSTNAME]", "__NAME__", "%(first_name)s", "%1$s",
		"@if(count($user->orders) > 1)", "@endif",
	} {
		got := splicetest.CheckSplice(t, Format, format.WriteOptions{}, preview+"<p>Hi "+tag+" there", 0xff)
		if want := preview + "<p><strong>Hi</strong> " + tag + " <strong>there</strong>"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAScriptsAddressIsUnsafeHoweverItIsSpaced(t *testing.T) {
	for address, want := range map[string]bool{"java\tscript:a()": true, "\x01JavaScript:a()": true, "a b.html": false} {
		if got := isUnsafe(html.Attribute{Key: "href", Val: address}); got != want {
			t.Errorf("%q: got %v", address, got)
		}
	}
}
