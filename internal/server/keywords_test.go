package server

import (
	"net/http"
	"testing"
)

const keywordsPath = "/v1/keywords"

func TestKeywordsComeFromTheTitleToo(t *testing.T) {
	s := start(t, Config{})
	const want = `"keywords":[{"text":"ALD","score":0.7,"spans":[{"start":2,"end":5}]},` +
		`{"text":"gas sensing","score":0.55,"spans":[]}],"meta":{`
	for _, got := range []reply{
		s.post(keywordsPath, `{"title":"On gas sensing","text":"🎉 ALD"}`),
		s.post(keywordsPath, `{"text":"🎉 ALD","meta":{"Title":"On gas sensing"}}`),
		s.post(keywordsPath, `{"texts":[{"title":"On gas sensing","text":"🎉 ALD"}]}`),
		s.upload(keywordsPath, "a.csv", "Article Title,Abstract\nOn gas sensing,🎉 ALD"),
	} {
		got.want(http.StatusOK, want)
	}
	s.post(keywordsPath, `{"text":"zinc oxide by ALD, gas sensing",`+
		`"title":"T","keywords":["x"],"meta":{"a":1},"top":1,"never":"zinc oxide"}`).
		want(http.StatusOK, `"keywords":[{"text":"ALD","score":0.7,"spans":[{"start":14,"end":17}]}],`+
			`"meta":{"title":"T","keywords":["x"],"a":1}`)
	s.post(keywordsPath, `{"text":"a","threshold":0.5}`).
		want(http.StatusBadRequest, `no option "threshold" for keywords`)
}

func TestLabelsAreAListOrHaveCommas(t *testing.T) {
	s := start(t, Config{})
	for _, got := range []reply{
		s.post(keyphrasesPath, `{"text":"ALD","labels":["disease","Cell line"]}`),
		s.post(keyphrasesPath, `{"text":"ALD","labels":"disease, Cell line"}`),
		s.post(keyphrasesPath+"?labels=disease,Cell+line", `{"text":"ALD"}`),
	} {
		got.want(http.StatusOK, `"type":"Cell line"`)
	}
	for _, labels := range []string{`[]`, `""`, `"a,,b"`, `["a"," "]`} {
		s.post(keyphrasesPath, `{"text":"ALD","labels":`+labels+`}`).want(http.StatusBadRequest, "empty")
	}
}

func TestMessagesNameOptionsAndNotFlags(t *testing.T) {
	s := start(t, Config{})
	s.upload(keywordsPath, "a.csv", "a,b\nc,d").want(http.StatusBadRequest, "the option text-field")
	s.post(keywordsPath, `{"texts":[{"--top":"x"}]}`).want(http.StatusOK, `(\"--top\") with the option text-field`)
	const message = `--from text reads it; try --encoding windows-1252, or qpdf --decrypt`
	const want = `the option from=text reads it; try the option encoding=windows-1252, or qpdf --decrypt`
	if got := forClients(message); got != want {
		t.Error(got)
	}
}
