package digest_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/format"
	_ "github.com/salient/salient/internal/sys/seeded"
	"github.com/salient/salient/text"
)

func corpora() *rapid.Generator[[]format.Record] {
	pieces := rapid.SampledFrom([]string{microscopy, modelling, "[P SEM]", "[T imaging]", "[P imaging]", "[M gold]", "[M Gold]",
		"[M metals] like [M^ gold]", "[M gold] like [M^ metal]", "[M bad \xff byte]", "[P methods]", "🎉 Cafe\u0301.", "\r\n"})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) format.Record {
		meta := fmt.Sprintf(`{"year":%d}`, rapid.IntRange(2020, 2022).Draw(t, "year"))
		return digesttest.Record(rapid.StringMatching(`[ab]`).Draw(t, "id"), meta, strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "pieces"), " "))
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
func countApart(t *rapid.T, plan *digest.Plan, records []format.Record) *digest.Counts {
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
		records, opts := corpora().Draw(rt, "records"), digest.Options{Terms: rapid.IntRange(1, 10).Draw(rt, "terms")}
		want, _ := digesttest.Make(t, opts, records)
		shuffled, plan := rapid.Permutation(records).Draw(rt, "order"), digest.NewPlan(opts)
		for plan.Pass != digest.Detail {
			plan = travel(rt, plan.Next(countApart(rt, plan, shuffled)))
		}
		if got, want := format.Marshal(plan.Digest(countApart(rt, plan, shuffled))), format.Marshal(want); string(got) != string(want) {
			rt.Fatalf("apart:    %s\ntogether: %s", got, want)
		}
	})
}

func TestMentionsSliceTheTextAndAddUpToTheCounts(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		records, texts := corpora().Draw(rt, "records"), map[string]string{}
		for i := range records {
			records[i].ID = fmt.Sprint(i)
			texts[records[i].ID] = records[i].Text
		}
		d, mentions := digesttest.Make(t, digest.Options{Terms: 10, Offsets: text.CodePoints}, records)
		ids := map[string]map[string]bool{}
		for _, m := range mentions {
			if got := string([]rune(texts[m.Source.ID])[m.Start:m.End]); got != string([]rune(m.Text)) {
				rt.Fatalf("%d-%d is %q, not %q", m.Start, m.End, got, m.Text)
			}
			if ids[m.Term] == nil {
				ids[m.Term] = map[string]bool{}
			}
			ids[m.Term][m.Source.ID] = true
		}
		for _, term := range d.Terms {
			if len(ids[term.Name]) != term.Documents {
				rt.Fatalf("%s has %d documents, and mentions in %d", term.Name, term.Documents, len(ids[term.Name]))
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
	records, plan := digesttest.Records(sentences...), digest.NewPlan(digest.Options{Terms: limit})
	for {
		var c digest.Counts
		for _, rec := range records {
			plan.Count(&c, rec)
		}
		if len(c.Cells) > 200*limit || len(c.Terms) > 3*limit {
			t.Errorf("%v holds %d cells and %d terms", plan.Pass, len(c.Cells), len(c.Terms))
		}
		if plan.Pass == digest.Detail {
			equal(t, "documents", documents(plan.Digest(&c)), want)
			return
		}
		plan = plan.Next(&c)
	}
}
