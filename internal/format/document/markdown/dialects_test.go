package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
	"github.com/salient/salient/text"
)

func TestOtherToolsSyntaxIsNeitherMarkedNorRead(t *testing.T) {
	// In marked, « and » stand for the marks; without them it is the input.
	for name, c := range map[string]struct{ marked, text string }{
		"imports":       {"import Chart from './Chart'\nimport {\n  a,\n} from 'b'\n\n«import duties rose»", "import duties rose"},
		"exports":       {"export const Box = () => {\n  const a = 1\n\n  return a\n}\n\n«Go»", "Go"},
		"component":     {"<Chart\n  data={[1, 2]}\n  title=\"Big sales\"\n  on={() => go(a > b)}\n/>\n\n«Go» <Tip a={b}>«now»</Tip>", "Go now"},
		"expression":    {"«Sum» {items.map(x => ({a: x})).length} {/* hidden\n\nwords */} «done»", "Sum {items.map(x => ({a: x})).length}\n\ndone"},
		"includes":      {"<<< @/snippets/external.ts#snippet\n\n--8<-- \"docs/a.md\"\n\n{!b.md!} ![[c d]] «go»", "go"},
		"contents":      {"[TOC]\n\n[[_TOC_]]\n\n«go»", "go"},
		"attributes":    {"«Cats»\n{: .highlight }\n\n![Cat](a.png){width=50% fig-align=\"center\"}\n\n# T {#id .x}", "Cats\n\nT"},
		"containers":    {"::: {.callout-note}\n«Go»\n:::\n\n!!! warning\n\n::right::\n\n:::tip\n«home»\n:::", "Go\n\nhome"},
		"notes":         {"- «Go»\n\nNote:\n\nSay it.\n\n# Next\n\n«home»", "Go\n\nNote:\n\nSay it.\n\nNext\n\nhome"},
		"slide notes":   {"«Go»\n\nnotes: Say it.\n\nSlowly.\n\n---\n\n«home»\n\n???\nAside", "Go\n\nnotes: Say it.\n\nSlowly.\n\nhome\n\n??? Aside"},
		"pandoc notes":  {"::: notes\nSay it.\n:::\n\n«Go»", "Say it.\n\nGo"},
		"remark":        {"Note: «unplug it».", "Note: unplug it."},
		"settings":      {"# A\n\n---\nlayout: center\nclass: text-center\n\n---\n\n«Go»\n\n---\nclass: middle\n\n«home»", "A\n\nGo\n\nhome"},
		"highlight":     {"{% highlight ruby %}\na = 1\n\nputs \"b c\"\n{% endhighlight %}\n«Go»", "Go"},
		"hugo":          {"{{< highlight go >}}\na := 1\n\nb()\n{{< /highlight >}}\n\n{{< tip >}}«Go»{{< /tip >}}", "Go"},
		"liquid":        {"{% if a %}«yes»{% else %}«no»{% endif %} {{ b | c }} {% comment %}\n\nd\n\n{% endcomment %}", "yes no {{ b | c }}"},
		"tags in code":  {"`%%` «go» `%%` `{% comment %}` «home» `{% endcomment %}`", "%% go %% {% comment %} home {% endcomment %}"},
		"template link": {"[a]({{ site.url }}/b/c.png) «go»", "[a]({{ site.url }}/b/c.png) go"},
		"obsidian":      {"«Go». ^block-1\n\n«So» %% never\n\ntrust %% «it is»", "Go.\n\nSo\n\nit is"},
		"markers":       {"«Warm».[^1] :tada::+1: «yes»[^b], [@doe, p. 3] «at 10:30:45»\n\n> [!NOTE]\n> «Go»", "Warm. yes, at 10:30:45\n\nGo"},
		"highlights":    {"«Go» ==big red== ++ctrl+c++ «now» #to/do", "Go big red ctrl+c now #to/do"},
		"mention":       {"[@doe](x) «go» go@---go «go go»", "@doe go go@---go go go"},
		"maths":         {"$$\na\n\nb\n$$\n\n«go»", "$$ a\n\nb $$\n\ngo"},
		"struck":        {"«It is» ~~$50~~ «$30», «not» ~old~. <s>a</s>\n\n<del>\n\nb\n\n</del>\n\n«go»", "It is $30, not.\n\ngo"},
		"tildes":        {"H~2~O «at» 10~20 or 30~40", "H2O at 10~20 or 30~40"},
		"raised":        {"«nitride»<sup>14</sup>, 10<sup>5</sup>, «oxide»^2,3^ «go»<sup>[1](#n)</sup>", "nitride [14], 10⁵, oxide [2,3] go"},
		"formula":       {"«Add» <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> «cup»", "Add 1/2 cup"},
	} {
		t.Run(name, func(t *testing.T) {
			in := without(c.marked, "«", "»")
			want := strings.NewReplacer("«", "**", "»", "**").Replace(c.marked)
			if got := splicetest.CheckSplice(t, Format, noOptions, in, 0xff); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
			if got := splicetest.Read(t, Format, format.Spans, in).Text; got != c.text {
				t.Errorf("read %q, want %q", got, c.text)
			}
		})
	}
}

func TestEveryPickShowsAndNoneIsGainedLater(t *testing.T) {
	const file = "go go@---go go go"
	for mask := range uint8(8) {
		out := splicetest.CheckSplice(t, Format, noOptions, file, mask)
		if (mask != 0) != strings.Contains(out, "**") {
			t.Errorf("the picks %03b gave %q", mask, out)
		}
	}
}

func TestADeckIsToldFromAnArticle(t *testing.T) {
	chapter := strings.Repeat("Some more words. ", 40)
	for file, want := range map[string][]int{
		"---\nmarp: true\n---\n# A\n\n---\n\nb":                     {0, 3},
		"---\nformat: revealjs\n---\n## A":                          {0},
		"# A\n\n---\nlayout: center\n---\n\n# B":                    {0, 3},
		"# A\n\n---\n\n# B\n\n---\n\n- c":                           {0, 3, 6},
		"# A\n\n- b\n\nNote:\nc":                                    {0},
		"A\n---\n\nb\n\nC\n---\n\nd":                                nil,
		chapter + "\n\n---\n\n" + chapter + "\n\n---\n\n" + chapter: nil,
	} {
		rec := splicetest.Read(t, Format, format.Words, file)
		if !slices.Equal(rec.Pages, want) || (rec.Style == text.Slide) != (want != nil) || rec.Style == "" {
			t.Errorf("%.40q is %s with slides at %v, want %v", file, rec.Style, rec.Pages, want)
		}
	}
}
