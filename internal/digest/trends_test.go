package digest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/digesttest"
	"github.com/salient/salient/internal/format"
)

type dated struct {
	papers, year int
	text         string
}

func byYear(t *testing.T, opts digest.Options, groups ...dated) digesttest.Result {
	var records []format.Record
	for _, g := range groups {
		for range g.papers {
			records = append(records, digesttest.Record(fmt.Sprint(len(records)), fmt.Sprintf(`{"year":%d}`, g.year), g.text))
		}
	}
	return digesttest.Make(t, opts, records)
}

func trends(d digesttest.Result) map[string]string {
	all := map[string]string{}
	for _, term := range d.Terms {
		if all[term.Name] = "none"; term.Trend != nil {
			all[term.Name] = strings.TrimSpace(fmt.Sprint(*term.Trend, " ", term.ByPeriod(d.Periods), " ", term.Direction))
		}
	}
	return all
}

func TestTrends(t *testing.T) {
	const graphene, silicon = "[M graphene] in [M water]", "[M silicon] in [M water]"
	d := byYear(t, digest.Options{},
		dated{1, 1990, graphene + " on [M mica]"},
		dated{9, 2020, graphene}, dated{40, 2020, silicon},
		dated{20, 2021, graphene}, dated{30, 2021, silicon},
		dated{30, 2022, graphene}, dated{20, 2022, silicon})
	equal(t, "periods", fmt.Sprint(d.Periods), "[1990–2020 2021 2022]")
	// (30 - 10) / sqrt(0.4 * 0.6 * 100)
	equal(t, "trends", trends(d), map[string]string{
		"graphene": "4.08 [10 20 30] rising", "silicon": "-4.08 [40 30 20] falling", "water": "none", "mica": "none",
	})
}

func TestOneStrayPaperMakesNoTrend(t *testing.T) {
	for _, period := range []int{0, 1} {
		d := byYear(t, digest.Options{Period: period},
			dated{1, 2000, "[M iron]"}, dated{15, 2001, "[M zinc]"}, dated{15, 2002, "[M zinc]"})
		equal(t, "direction", d.Term(t, "zinc").Direction, "")
	}
}

func TestATermThatEndsWhereItBeganHasNoDirection(t *testing.T) {
	d := byYear(t, digest.Options{Period: 1},
		dated{5, 2000, "[M zinc]"}, dated{50, 2001, "[M iron]"}, dated{50, 2002, "[M zinc]"})
	if zinc := d.Term(t, "zinc"); *zinc.Q > 0.001 || zinc.Direction != "" {
		t.Errorf("100%% → 0%% → 100%% has q %v and is called %q", *zinc.Q, zinc.Direction)
	}
}

func TestAFewEarlyDocumentsMakeNoTrend(t *testing.T) {
	groups := []dated{{58, 1970, ""}, {2, 1970, "[M mica]"}}
	for year := 2020; year < 2024; year++ {
		groups = append(groups, dated{3, year, "[M mica]"}, dated{997, year, ""})
	}
	if mica := byYear(t, digest.Options{}, groups...).Terms[0]; *mica.Trend >= 0 || mica.Direction != "" {
		t.Errorf("mica has the trend %v, and is called %q", *mica.Trend, mica.Direction)
	}
}
