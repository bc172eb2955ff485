package digest_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/format"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

func corpora() *rapid.Generator[[]format.Record] {
	pieces := rapid.SampledFrom([]string{microscopy, modelling, "[P SEM]", "[T imaging]", "[P imaging]", "[M gold]", "[M Gold]",
		"[M metals] like [M^ gold]", "[M gold] like [M^ metal]", "[M bad \xff byte]", "[P methods]", "🎉 Cafe\u0301.", "\r\n",
		"SEM", "gold", "[K imaging]", "[M gold] ([M= aurum])"})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) format.Record {
		meta := fmt.Sprintf(`{"year":%d,"title":%q,"doi":%q,"keywords":["gold"]}`, rapid.IntRange(2020, 2022).Draw(t, "year"),
			rapid.SampledFrom([]string{"", "Gold", "On the imaging of some metals"}).Draw(t, "title"),
			rapid.SampledFrom([]string{"", "", "", "10.1000/1", "10.1000/2"}).Draw(t, "doi"))
		s := strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "pieces"), " ")
		rec := digesttest.Record(rapid.StringMatching(`[abc]`).Draw(t, "id"), meta, s)
		rec.File = rapid.StringMatching(`in/[xy]`).Draw(t, "file")
		return rec
	}), 0, 14)
}

// travel returns a value as another machine would have it.
func travel[T any](t *rapid.T, v *T) *T {
	there := new(T)
	if err := json.Unmarshal(format.Marshal(v), there); err != nil {
		t.Fatal(err)
	}
	return there
}

// countApart splits the records anywhere, again and again, and merges the parts' counts either way round.
func countApart(t *rapid.T, plan *digest.Plan, records []digest.Record) *digest.Counts {
	if len(records) > 1 && rapid.IntRange(0, 3).Draw(t, "split") > 0 {
		at := rapid.IntRange(0, len(records)).Draw(t, "at")
		a, b := countApart(t, plan, records[:at]), countApart(t, plan, records[at:])
		if rapid.Bool().Draw(t, "swap") {
			a, b = b, a
		}
		a.Merge(b)
		return a
	}
	var c digest.Counts
	for _, rec := range records {
		plan.Count(&c, rec)
	}
	return travel(t, &c)
}

func TestCountsMergeInAnyOrderAndSurviveJSON(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		records := corpora().Draw(rt, "records")
		opts := digest.Options{
			Terms:          rapid.IntRange(1, 10).Draw(rt, "terms"),
			AuthorKeywords: rapid.Bool().Draw(rt, "authors"),
			Having:         rapid.SampledFrom([][][]string{nil, {{"SEM", "gold"}}}).Draw(rt, "having"),
		}
		want := digesttest.Make(t, opts, records).Digest
		shuffled, plan := rapid.Permutation(digesttest.Placed(records)).Draw(rt, "order"), digest.NewPlan(opts)
		for _, pass := range opts.Passes()[1:] {
			if plan = travel(rt, plan.Next(countApart(rt, plan, shuffled))); plan.Pass != pass {
				rt.Fatalf("the pass is %v, not %v", plan.Pass, pass)
			}
		}
		if diff := cmp.Diff(want, plan.Digest(countApart(rt, plan, shuffled))); diff != "" {
			rt.Fatalf("-together +apart:\n%s", diff)
		}
	})
}

func TestMentionsSliceTheTextAndAddUpToTheCounts(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		d := digesttest.Make(t, digest.Options{Terms: 10, Offsets: text.CodePoints}, corpora().Draw(rt, "records"))
		ids := map[string]map[string]int{}
		mentions := map[string]int{}
		for _, p := range d.Read {
			for _, m := range p.Mentions() {
				if got := string([]rune(p.Text)[m.Start:m.End]); !m.InTitle && got != string([]rune(m.Text)) {
					rt.Fatalf("%d-%d is %q, not %q", m.Start, m.End, got, m.Text)
				}
				if ids[m.Term] == nil {
					ids[m.Term] = map[string]int{}
				}
				ids[m.Term][p.Citation.ID]++
				mentions[m.Term]++
			}
		}
		for _, term := range d.Terms {
			if len(ids[term.Name]) != term.Documents || len(term.Papers) != term.Documents || mentions[term.Name] != term.Mentions {
				rt.Fatalf("%+v has the mentions %v", term, ids[term.Name])
			}
		}
	})
}

func TestMemoryIsBoundedAndCommonTermsStayExact(t *testing.T) {
	const limit = 20
	var sentences []string
	want := map[string]int{}
	for i := range 2000 {
		s := fmt.Sprintf("[M rare%da], [M rare%db], [M rare%dc]", i, i, i)
		for every := 2; every < 2+2*limit; every++ {
			if name := fmt.Sprint("common", every); i%every == 0 {
				if s += ", [M " + name + "]"; every < 2+limit {
					want[name]++
				}
			}
		}
		sentences = append(sentences, s)
	}
	records, plan := digesttest.Placed(digesttest.Records(sentences...)), digest.NewPlan(digest.Options{Terms: limit})
	for {
		var c digest.Counts
		for _, rec := range records {
			plan.Count(&c, rec)
		}
		if len(c.Cells) > 200*limit || len(c.Terms) > 3*limit {
			t.Errorf("%v holds %d cells and %d terms", plan.Pass, len(c.Cells), len(c.Terms))
		}
		if plan.Pass == digest.Detail {
			equal(t, "documents", documents(digesttest.Result{Digest: plan.Digest(&c)}), want)
			return
		}
		plan = plan.Next(&c)
	}
}
