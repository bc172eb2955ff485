package ssml

import (
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice/splicetest"
	_ "github.com/salient/salient/internal/sys/seeded"
)

const sentence = "Your parcel arrives today."

func TestDialects(t *testing.T) {
	rec := splicetest.Stress(splicetest.Plain(sentence), "today")
	const (
		namespace = ` xmlns="http://www.w3.org/2001/10/synthesis" xml:lang=`
		strong    = `Your parcel arrives <emphasis level="strong">today</emphasis>.`
		slow      = "<p>Your parcel arrives <prosody rate=\"slow\" volume=\"loud\">today</prosody>.</p>\n"
	)
	inVoice := func(language, voice, speech string) string {
		return `<speak version="1.0"` + namespace + language + ">\n<voice name=" + voice + ">\n" + speech + "</voice>\n</speak>\n"
	}
	for _, c := range []struct{ dialect, voice, want string }{
		{"", "", `<speak version="1.1"` + namespace + "\"en-US\">\n<p>" + strong + "</p>\n</speak>\n"},
		{"polly", "", "<speak>\n" + slow + "</speak>\n"},
		{"polly-generative", "", "<speak>\n<p>Your parcel arrives <break time=\"150ms\"/>today.</p>\n</speak>\n"},
		{"Azure", "", inVoice(`"en-US"`, `"en-US-GuyNeural"`, strong+"\n")},
		{"azure", "fr-FR-DeniseNeural", inVoice(`"fr-FR"`, `"fr-FR-DeniseNeural"`, slow)},
		{"azure", `a"b`, inVoice(`"en-US"`, `"a&#34;b"`, slow)},
	} {
		if got := splicetest.Write(t, Format, format.WriteOptions{Dialect: c.dialect, Voice: c.voice},
			rec); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	for _, opts := range []format.WriteOptions{{Dialect: "other"}, {Dialect: "polly", Voice: "any"}} {
		if _, err := splicetest.TryWrite(Format, opts); err == nil {
			t.Errorf("%+v is accepted", opts)
		}
	}
}

func TestTheLanguageIsTheVoices(t *testing.T) {
	for voice, want := range map[string]string{
		"de-DE-Wavenet-A": "de-DE", "sr-Latn-RS-SophieNeural": "sr-Latn-RS", "fr": "fr", "pt-br": "pt-br", "Joanna": "en-US",
		"Microsoft Server Speech Text to Speech Voice (es-MX, DaliaNeural)": "es-MX",
	} {
		if got := standard.root(voice, ""); !strings.Contains(got, `xml:lang="`+want+`"`) {
			t.Errorf("%s: got %s, want %s", voice, got, want)
		}
	}
}

func TestAParserReturnsTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rec := splicetest.StressSome(splicetest.Plain(splicetest.AwkwardText().Draw(t, "text")),
			rapid.Uint8().Draw(t, "mask"))
		out := splicetest.Write(t, Format, format.WriteOptions{}, rec, format.Record{Err: errors.New("bad")}, rec)
		var got strings.Builder
		for dec := xml.NewDecoder(strings.NewReader(out)); ; {
			token, err := dec.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%q: %v", out, err)
			}
			if data, ok := token.(xml.CharData); ok {
				got.Write(data)
			}
		}
		if !slices.Equal(strings.Fields(got.String()), strings.Fields(rec.Text+" "+rec.Text)) {
			t.Fatalf("%q holds %q", out, got.String())
		}
	})
}

func TestEspeakSaysTheWordsWithStress(t *testing.T) {
	if _, err := exec.LookPath("espeak-ng"); err != nil {
		t.Skip("espeak-ng is not installed")
	}
	speak := func(input string, flags ...string) string {
		cmd := exec.Command("espeak-ng", append(flags, "-v", "en-us", "--stdin")...)
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("espeak-ng: %v", err)
		}
		return string(out)
	}
	sounds := strings.NewReplacer("ˈ", "", "ˌ", "", " ", "", "\n", "").Replace
	rec := splicetest.Plain("Don't lose the parcel today.")
	want := sounds(speak(rec.Text, "-q", "--ipa"))
	for _, dialect := range Dialects() {
		opts := format.WriteOptions{Dialect: dialect}
		flat, stressed := splicetest.Write(t, Format, opts, rec),
			splicetest.Write(t, Format, opts, splicetest.Stress(rec, "parcel"))
		if got := sounds(speak(stressed, "-m", "-q", "--ipa")); got != want {
			t.Errorf("%s: said %q, want %q", dialect, got, want)
		}
		if len(speak(stressed, "-m", "--stdout")) <= len(speak(flat, "-m", "--stdout")) {
			t.Errorf("%s: the stressed word takes no longer to say", dialect)
		}
	}
}
