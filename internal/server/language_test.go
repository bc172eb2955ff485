package server

import (
	"net/http"
	"testing"

	"github.com/salient/salient"
)

func TestTextInAnotherLanguageHasACode(t *testing.T) {
	small, err := salient.Load(t.Context(), salient.Small)
	check(t, err)
	s := start(t, Config{Models: []Model{{Name: salient.Small, Engine: small}}})
	const french = "Le chat dort sur le canapé."
	const advice, code = "use the option model=multilingual", "unsupported_language"
	for _, got := range []reply{
		s.post(keywordsPath+"?model=small", `{"text":"`+french+`"}`),
		s.upload("/v1/emphasis?model=small", "talk.srt", "1\n00:00:01,000 --> 00:00:02,000\n"+french+"\n"),
	} {
		got.want(http.StatusUnprocessableEntity, advice)
		if decode[errorBody](got).Code != code {
			t.Errorf("there is no code in %s", got.body)
		}
	}
	s.post(keywordsPath+"?model=small", `{"texts":["`+french+`","The cat sleeps."]}`).
		want(http.StatusOK, advice+`","code":"`+code+`"}`, `"text":"The cat sleeps.","keywords":`)
}
