package server

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/run/pipeline"
)

const (
	emphasisPath   = "/v1/emphasis"
	keyphrasesPath = "/v1/keyphrases"
	captionFile    = "1\r\n00:00:01,000 --> 00:00:02,500\r\nKeep on learning\r\n"
)

func TestOneTextGivesARecordAndTextsAList(t *testing.T) {
	s := start(t, Config{})
	const word = `"words":[{"text":"Go","start":0,"end":2,"score":0.125,"emphasized":true}]`
	for request, want := range map[string]string{
		`{"text":"Go"}`: `{"id":"1","text":"Go",` + word + `}`,
		`{"text":"Go","id":7,"meta":{"b":1,"a":[2]},"top":null}`: `{"id":7,"text":"Go",` + word + `,"meta":{"b":1,"a":[2]}}`,
		`{"text":"Go","top":1000}`:                               `{"id":"1","text":"Go",` + word + `}`,
		"\ufeff" + `{"text":""}`:                                 `{"id":"1","text":"","words":[]}`,
		`{"texts":["Go"]}`:                                       `[{"id":"1","text":"Go",` + word + `}]`,
		`{"texts":[{"id":"a","text":"Go","year":1}]}`:            `[{"id":"a","text":"Go",` + word + `,"meta":{"year":1}}]`,
		`{"texts":[]}`:                                           `[]`,
	} {
		got := s.post(emphasisPath, request).want(http.StatusOK).wantHeader("Content-Type", jsonType)
		if got := strings.ReplaceAll(got.body, "\n", ""); got != want {
			t.Errorf("%s\n got %s\nwant %s", request, got, want)
		}
	}
	s.post(keyphrasesPath, `{"text":" "}`).want(http.StatusOK, `"phrases":[],"relations":[],"summary":[]`)
}

func TestABadRecordKeepsItsPlace(t *testing.T) {
	got := start(t, Config{}).post(emphasisPath, `{"texts":["Dream big",null,"refuse this",{"id":"x"},"?!"]}`).
		want(http.StatusOK)
	var outcomes []string
	for _, r := range decode[[]jsonl.Result](got) {
		outcomes = append(outcomes, fmt.Sprintf("%s %v", r.ID, r.Error == ""))
	}
	if diff := cmp.Diff([]string{`"1" true`, `"2" false`, `"3" false`, `"x" false`, `"5" true`}, outcomes); diff != "" {
		t.Error(diff)
	}
	if n := len(got.header.Values(warningHeader)); n != 3 {
		t.Errorf("%d warnings for 3 bad records", n)
	}
}

func TestOptionsThatDoNothingAreWarnedOf(t *testing.T) {
	s := start(t, Config{})
	s.post(emphasisPath, `{"text":"Go","theme":"paper"}`).
		wantHeader(warningHeader, "the option theme does nothing to json; it is for jpeg, png, svg")
	s.post(keyphrasesPath, `{"text":"","given":"spans"}`).wantHeader(warningHeader, forClients(pipeline.NoSpansGiven))
}

func TestOffsetsAfterEmoji(t *testing.T) {
	s := start(t, Config{})
	offsets := map[string]string{"codepoints": `14,"end":21`, "bytes": `18,"end":25`, "utf16": `15,"end":22`}
	for unit, want := range offsets {
		s.post(emphasisPath+"?offsets="+unit, `{"text":"🎉 Cafe\u0301 opens tonight"}`).
			want(http.StatusOK, `"tonight","start":`+want)
	}
}

func TestOptionsMeanTheSameInBodyQueryAndForm(t *testing.T) {
	s := start(t, Config{})
	const input, want = "It costs $1,000 all together", "**It** **costs** **$1,000** all together"
	for _, got := range []reply{
		s.post(emphasisPath+"?top=4",
			`{"text":"`+input+`","to":"md","top":2,"always":["it","$1,000"],"never":"together,all"}`),
		s.post(emphasisPath+"?to=md&top=2&always=it,$1,000&never=together&never=all", `{"text":"`+input+`"}`),
		s.upload(emphasisPath, "a.txt", input,
			"to=md", "top=2", "always=it,$1,000", "never=together,all", "no_header=true"),
	} {
		joined := strings.NewReplacer("** **", " ", `\`, "")
		if strings.TrimSpace(joined.Replace(got.body)) != joined.Replace(want) {
			t.Errorf("got %q", got.body)
		}
	}
	s.post(keyphrasesPath, `{"text":"films grown","threshold":0}`).want(http.StatusOK, `"score":0.3`)
}

func TestWrongRequestsSayWhatToDo(t *testing.T) {
	s := start(t, Config{})
	for request, want := range map[string]string{
		``:                                       `give {"text": "..."}`,
		`{"text":null}`:                          `give {"text": "..."}`,
		`{"text":"a"`:                            "not valid JSON",
		`{"text":"a"} {}`:                        "not valid JSON",
		`["a"]`:                                  "not a JSON object",
		`{"text":5}`:                             "not a string",
		`{"texts":"a"}`:                          "give a list",
		`{"text":"a","texts":["b"]}`:             `not with "texts"`,
		`{"text":"a","meta":1}`:                  "give an object",
		`{"text":"a","treshold":1}`:              "threshold",
		`{"text":"a","flat":true}`:               `no option "flat" for emphasis`,
		`{"text":"a","top":0}`:                   "1 or more",
		`{"text":"a","top":-1}`:                  "1 or more",
		`{"text":"a","top":"2"}`:                 "a whole number",
		`{"text":"a","rate":0}`:                  "above 0",
		`{"text":"a","threshold":-0.1}`:          "between 0 and 1",
		`{"text":"a","top":1,"threshold":0.5}`:   "give only one",
		`{"text":"a","offsets":"words"}`:         "utf16",
		`{"text":"a","to":"odt"}`:                "ssml",
		`{"text":"a","to":"srt"}`:                "times",
		`{"text":"a","to":"svg","theme":"x"}`:    "theme",
		`{"text":"a","font":"font.ttf"}`:         `no option "font"`,
		`{"text":"a","model":"./m.safetensors"}`: "it has: fake",
		`{"texts":["a"],"from":"srt"}`:           "from reads a file",
		`{"text":"refuse this"}`:                 "will not read",
		`{"text":"a","marked":true,"top":1}`:     "goes with no option",
		`{"text":"a","marked":true,"words":[{"start":0,"end":9}]}`:                       "outside",
		`{"text":"a","marked":true,"words":[{"start":0,"end":1,"score":2}]}`:             "between 0 and 1",
		`{"text":"abc","marked":true,"words":[{"start":0,"end":2},{"start":1,"end":3}]}`: "overlap",
	} {
		t.Run(request, func(*testing.T) { s.post(emphasisPath, request).want(http.StatusBadRequest, want) })
	}
	for _, query := range []string{"top=x", "threshold=NaN", "flat=maybe", "given=all", "%zz"} {
		s.post(keyphrasesPath+"?"+query, `{"text":"a"}`).want(http.StatusBadRequest)
	}
	s.post(emphasisPath, "a", "Content-Type: text/plain").
		want(http.StatusUnsupportedMediaType, "application/json or multipart/form-data")
	s.post(emphasisPath, "a", "Content-Encoding: br").want(http.StatusUnsupportedMediaType, "Content-Encoding")
	s.post(emphasisPath, "--b\r\n", "Content-Type: multipart/form-data; boundary=b").want(http.StatusBadRequest, "form")
	s.get(emphasisPath).want(http.StatusMethodNotAllowed, "takes POST").wantHeader("Allow", "POST")
	s.get("/v1/emphasize").want(http.StatusNotFound, emphasisPath)
	s.get("/static/none.js").want(http.StatusNotFound)
}

func TestARequestChoosesAmongNamedModels(t *testing.T) {
	other := &fake{}
	s := start(t, Config{Models: []Model{{"other", other}}})
	s.post(emphasisPath, `{"texts":["a","b"],"model":"other"}`).want(http.StatusOK)
	s.post(emphasisPath, `{"text":"a"}`).want(http.StatusOK)
	if diff := cmp.Diff([][]int{{1}, {2}}, [][]int{s.model.batches, other.batches}); diff != "" {
		t.Error(diff)
	}
	if info := s.get("/v1/info").want(http.StatusOK, `"name":"other"`, `"png"`); strings.Contains(info.body, "secret") {
		t.Errorf("a model's path shows in %s", info.body)
	}
	for _, names := range [][]string{{}, {"a/b"}, {"a", "a"}} {
		var c Config
		for _, name := range names {
			c.Models = append(c.Models, Model{name, other})
		}
		if _, err := New(c); err == nil {
			t.Errorf("the names %q were taken", names)
		}
	}
}

func TestMarkedRecordsAreWrittenWithoutAModel(t *testing.T) {
	s := start(t, Config{})
	s.post(emphasisPath,
		`{"text":"🎉 R&D <b>wins</b>","words":[{"start":2,"end":5,"emphasized":true}],"marked":true,"to":"ssml"}`).
		want(http.StatusOK, "R&amp;D</emphasis> &lt;b&gt;wins")
	s.post(keyphrasesPath, `{"text":"gels and a gel","phrases":[[0,4,"Material"],[11,14,"Material"]],"marked":true}`).
		want(http.StatusOK, `"mentions":[0,1]`)
	if len(s.model.batches) > 0 {
		t.Errorf("the model was asked %d times", len(s.model.batches))
	}
	s.post(keyphrasesPath, `{"text":"a gel","phrases":[[2,5,"Material"]],"given":"phrases"}`).
		want(http.StatusOK, `"text":"gel","start":2`)
}

func TestCaptionsComeBackInTheirOwnFormat(t *testing.T) {
	s := start(t, Config{})
	want := strings.Replace(captionFile, "learning", "<b>learning</b>", 1)
	got := s.upload(emphasisPath, `C:\films\talk.srt`, captionFile).
		wantHeader("Content-Disposition", "attachment; filename=talk.marked.srt")
	for _, got := range []reply{
		got,
		s.upload(emphasisPath, "talk.srt.gz", gzipped(t, captionFile)),
		s.post(emphasisPath, fmt.Sprintf(`{"text":%q,"from":"srt"}`, captionFile)),
	} {
		if got.body != want {
			t.Errorf("got %q", got.body)
		}
	}
	s.upload(emphasisPath, "talk.srt", captionFile, "to=vtt").want(http.StatusOK, "WEBVTT", "<b>learning</b>")
}

func TestOtherUploadsGiveAList(t *testing.T) {
	s := start(t, Config{})
	s.upload(keyphrasesPath, "papers.csv", "doi,abstract\nx,We grew zinc oxide\n").
		want(http.StatusOK, "[\n{", `"text":"zinc oxide"`, `"doi":"x"`)
	s.upload(keyphrasesPath, "paper.pdf", "%PDF-1.7\nno more").want(http.StatusBadRequest, "paper.pdf")
	s.upload(keyphrasesPath, "photo.png", "\x89PNG\r\n").want(http.StatusUnsupportedMediaType, "a picture")
	s.upload(keyphrasesPath, "a.txt", "a", "file=b").want(http.StatusBadRequest, "two files")
}

func TestCards(t *testing.T) {
	s := start(t, Config{})
	card := s.post(emphasisPath, `{"text":"Go on","to":"png","size":"wide"}`).wantHeader("Content-Type", "image/png")
	if size, err := png.DecodeConfig(strings.NewReader(card.body)); err != nil || size.Width <= size.Height {
		t.Errorf("got %+v, %v", size, err)
	}
	own := s.upload(emphasisPath, "a.txt", "Go on", "to=svg", "font="+string(gomono.TTF)).want(http.StatusOK, "<svg")
	if own.body == s.upload(emphasisPath, "a.txt", "Go on", "to=svg").body {
		t.Error("the font made no difference")
	}
	warning, err := url.PathUnescape(s.post(emphasisPath, `{"text":"Go 🎉","to":"svg"}`).header.Get(warningHeader))
	if err != nil || !strings.Contains(warning, "🎉") {
		t.Errorf("the warning is %q, %v", warning, err)
	}

	s.post(emphasisPath, `{"texts":[],"to":"png"}`).want(http.StatusOK).wantHeader("Content-Type", "application/zip")
	several := s.post(emphasisPath, `{"texts":["One",{"id":"../two","text":"Two"}],"to":"svg"}`).
		wantHeader("Content-Type", "application/zip")
	archive, err := zip.NewReader(strings.NewReader(several.body), int64(len(several.body)))
	check(t, err)
	if len(archive.File) != 2 || archive.File[0].Name != "1.svg" || archive.File[1].Name != "_two.svg" {
		t.Errorf("the archive holds %v", archive.File)
	}
}

func TestHuggingFaceProtocol(t *testing.T) {
	s := start(t, Config{})
	const path = "/v1/token-classification"
	zinc := entity{"Material", 0.9, "zinc oxide", 2, 12}
	single := s.post(path, `{"inputs":"🎉 zinc oxide films","parameters":{},"options":{"wait_for_model":true}}`)
	if got := decode[[]entity](single); !cmp.Equal(got, []entity{zinc}) {
		t.Errorf("got %v", got)
	}
	got := decode[[][]entity](s.post(path, `{"inputs":["🎉 zinc oxide by ALD",""],`+
		`"parameters":{"ignore_labels":["Process"],"stride":8,"aggregation_strategy":"max"}}`))
	if !cmp.Equal(got, [][]entity{{zinc}, {}}) {
		t.Errorf("got %v", got)
	}
	s.post(path+"?job=emphasis&top=1", `{"inputs":"Go learning"}`).
		want(http.StatusOK, `[{"entity_group":"Emphasis","score":0.5,"word":"learning","start":3,"end":11}]`)
	for request, want := range map[string]string{
		`{"text":"a"}`:          "no inputs",
		`{"inputs":["a",null]}`: "input 2",
		`{"inputs":"a","parameters":{"aggregation_strategy":"none"}}`: "whole words",
		`{"inputs":"a","parameters":{"to":"csv"}}`:                    `no option "to"`,
	} {
		s.post(path, request).want(http.StatusBadRequest, want)
	}
	s.post(path+"?job=ner", `{"inputs":"a"}`).want(http.StatusBadRequest, "keyphrases or emphasis")
}

func gzipped(t *testing.T, content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, content)
	check(t, err)
	check(t, w.Close())
	return packed.String()
}
