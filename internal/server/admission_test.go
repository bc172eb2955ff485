package server

import (
	"net/http"
	"strings"
	"testing"
)

func TestWhatASmallRequestGrowsToIsCounted(t *testing.T) {
	const tooLarge = http.StatusRequestEntityTooLarge
	s := start(t, Config{Limits: Limits{Body: 1 << 20}})
	s.upload(emphasisPath, "a.txt.gz", gzipped(t, strings.Repeat("a ", 100_000))).
		want(tooLarge, "65,536 words", "raise its limit")
	// The excess comes after a good record, where there can be one.
	for _, name := range []string{"a.txt.gz", "a.jsonl.gz", "a.csv.gz", "a.html.gz"} {
		s.upload(emphasisPath, name, gzipped(t, "\"text\"\n\"a\"\n"+strings.Repeat("a", 2<<20))).
			want(tooLarge, "unpacked file", "1 MB")
	}

	record := `"text":"` + strings.Repeat("zinc oxide. ", 100) +
		`","meta":{"a":"` + strings.Repeat("a", 200_000) + `"}`
	s.post(keyphrasesPath, `{`+record+`}`).want(http.StatusOK)
	s.post(keyphrasesPath, `{"to":"csv",`+record+`}`).want(tooLarge, "the answer", "8 MB")

	phrases := strings.Repeat(`[0,10000,"T"],`, 200) + `[0,1,"T"]`
	s.post(keyphrasesPath, `{"marked":true,"text":"`+strings.Repeat("a", 10_000)+`","phrases":[`+phrases+`]}`).
		want(tooLarge, "labels")
	until(t, "the budget to be free", func() bool { return s.memory.held.Load() == 0 })
}

func TestWordsAndAnswersShareTheBudget(t *testing.T) {
	s := start(t, Config{Limits: Limits{Body: 1 << 20}})
	words := `{"text":"hold ` + strings.Repeat("a ", 64_000) + `"}`
	first, second := s.later(keyphrasesPath, words), s.later(keyphrasesPath, words)
	until(t, "both to be admitted", func() bool { return len(s.model.held) == 1 && s.queue.Waiting() == 1 })

	s.post(keyphrasesPath, words).want(http.StatusServiceUnavailable, "large requests")
	rows := `{"to":"csv","text":"` + strings.Repeat("zinc oxide. ", 100) +
		`","meta":{"a":"` + strings.Repeat("a", 50_000) + `"}}`
	s.post(keyphrasesPath, rows).want(http.StatusServiceUnavailable, "large requests")
	close(s.model.release)
	(<-first).want(http.StatusOK)
	(<-second).want(http.StatusOK)
	until(t, "the budget to be free", func() bool { return s.memory.held.Load() == 0 })
	s.post(keyphrasesPath, rows).want(http.StatusOK)
}

func TestLargeInputsTakeTurnsAndSmallOnesPass(t *testing.T) {
	s := start(t, Config{})
	check(t, s.large.Acquire(t.Context(), 1))
	large := s.later(emphasisPath, `{"text":"a"}`+strings.Repeat(" ", largeInput))
	until(t, "the body to arrive", func() bool { return s.memory.held.Load() > largeInput*inputCost-freeCost })
	s.post(emphasisPath, `{"text":"a"}`).want(http.StatusOK)
	if len(large) > 0 {
		t.Error("the large request did not wait")
	}
	s.large.Release(1)
	(<-large).want(http.StatusOK)
	s.upload(emphasisPath, "a.txt.gz", gzipped(t, "a"+strings.Repeat(" ", 2*largeInput))).want(http.StatusOK)
	if !s.large.TryAcquire(1) {
		t.Error("a turn was not ended")
	}
}
