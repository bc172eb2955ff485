package render

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/format"
)

// crowded has 120 papers on fire, and a full map with labels of every width. One term is too rare to have a card.
func crowded(t *testing.T) digesttest.Result {
	random := rand.New(rand.NewPCG(1, 1))
	shapes := []string{"MWM%d", "little filter %d", "a very long name that does not fit on the map at all %d", "森林火災%d"}
	var records []format.Record
	for i := range 120 {
		s := "After [P fire]"
		for range 8 {
			n := i%3*30 + random.IntN(30)
			s += fmt.Sprintf(", [M "+shapes[n%len(shapes)]+"]", n)
		}
		meta := fmt.Sprintf(`{"title":"Paper <%d>","year":%d}`, i, 2000+i/10)
		records = append(records, digesttest.Record(fmt.Sprint(i), meta, s))
	}
	records = append(records, digesttest.Record("rare", `{"title":"On snags"}`, "[M Sámi <i>snags]"))
	return digesttest.Make(t, digest.Options{}, digesttest.From("a_long_name_of_an_export_from_a_database.ris", records...))
}

// chromium returns the context of a browser that reaches no network, or skips the test if there is none.
func chromium(t *testing.T) context.Context {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on the PATH")
	}
	opts := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.WSURLReadTimeout(5*time.Minute))
	ctx, cancel := context.WithTimeout(context.Background(), 9*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, opts...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func TestTheReportInABrowser(t *testing.T) {
	ctx, file := chromium(t), filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(written(t, writePage, crowded(t), Options{Top: 5})), 0o666); err != nil {
		t.Fatal(err)
	}
	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, steps...); err != nil {
			t.Fatal(err)
		}
	}
	sees := func(want, script string) {
		t.Helper()
		const helpers = "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];"
		got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("{"+helpers+"String("+script+")}"))
		if err != nil || got != want {
			t.Errorf("%s is %q, want %q: %v", script, got, want, err)
		}
	}
	open := func(link string) {
		t.Helper()
		do(chromedp.Click(chromedp.CSS(link)), chromedp.WaitVisible(chromedp.CSS("aside:target #listed")))
	}
	const collisions = `$$(".map text").map((e) => e.getBoundingClientRect()).filter((a, _, all) => all.some((b) =>
		a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length`

	for _, width := range []int64{1280, 320} {
		do(chromedp.EmulateViewport(width, 800), chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+file))
		sees("80", `$$(".map text").length`)
		sees("0", collisions)
		sees("true", `$$(".map text").every((e) => e.getBoundingClientRect().height >= 11)`)
		sees("true", `($$("details").forEach((e) => e.open = true), document.documentElement.scrollWidth <= innerWidth)`)

		open(".map a")
		sees("fire,120", `[$("aside:target h2").textContent, $$("aside:target .papers li").length]`)
		sees("true", `$("aside:target").scrollWidth <= $("aside:target").clientWidth`)
		do(chromedp.Click(chromedp.CSS("aside:target .close")))

		do(chromedp.SendKeys(chromedp.CSS("#search"), "SNAG sami"))
		sees("1 term,Sámi <i>snags", `[$("#found-count").textContent, $("#found a").textContent]`)
		open("#found a")
		sees("On snags", `$$("aside:target .papers span").map((e) => e.textContent)`)
		sees("0", `performance.getEntriesByType("resource").length`)
	}
}
