package trend

import (
	"slices"
	"strconv"
)

// Period is a run of years, and how many documents are from it.
type Period struct {
	From      int `json:"from"`
	To        int `json:"to"`
	Documents int `json:"documents"`
}

func (p Period) String() string {
	if p.From == p.To {
		return strconv.Itoa(p.From)
	}
	return strconv.Itoa(p.From) + "–" + strconv.Itoa(p.To)
}

// A period is thin if it has less than an eighth of the documents, though fifty always suffice and under ten never do.
const (
	periodsOfASmallCorpus = 8
	fewestDocuments       = 10
	enoughDocuments       = 50
)

// Pool joins years, given in order as periods of their own, until no period is thin. It starts from the latest year,
// since it is usually the early ones that are thin.
func Pool(years []Period) []Period {
	least := min(max(total(years)/periodsOfASmallCorpus, fewestDocuments), enoughDocuments)
	periods := []Period{}
	for _, year := range slices.Backward(years) {
		if len(periods) > 0 && periods[0].Documents < least {
			periods[0] = join(year, periods[0])
		} else {
			periods = slices.Insert(periods, 0, year)
		}
	}
	if len(periods) > 1 && periods[0].Documents < least {
		periods[1] = join(periods[0], periods[1])
		return periods[1:]
	}
	return periods
}

// Split puts the years in periods of one length, of which the last ends with the latest year and the first may be
// shorter. It leaves out those that have no documents.
func Split(years []Period, length int) []Period {
	periods := []Period{}
	for _, year := range years {
		latest := years[len(years)-1].To
		to := latest - (latest-year.To)/length*length
		if len(periods) == 0 || periods[len(periods)-1].To != to {
			periods = append(periods, Period{From: max(to-length+1, years[0].From), To: to})
		}
		periods[len(periods)-1].Documents += year.Documents
	}
	return periods
}

func join(earlier, later Period) Period {
	return Period{From: earlier.From, To: later.To, Documents: earlier.Documents + later.Documents}
}

func total(periods []Period) int {
	sum := 0
	for _, p := range periods {
		sum += p.Documents
	}
	return sum
}
