package ssml

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/document/markdown"
	"github.com/salient/salient/internal/format/document/webpage"
	"github.com/salient/salient/internal/format/splice/splicetest"
)

var noOptions format.WriteOptions

// speech returns the text of a document as a strict parser reads it.
func speech(t splicetest.T, document string) string {
	var said strings.Builder
	dec := newDecoder(document)
	for {
		token, err := dec.Token()
		if errors.Is(err, io.EOF) {
			return said.String()
		}
		if err != nil {
			t.Fatalf("%q: %v", document, err)
		}
		if data, ok := token.(xml.CharData); ok {
			said.Write(data)
		}
	}
}

func TestAFileComesBackWithItsTags(t *testing.T) {
	// In want, « and » stand for emphasis, and ‹ and › for prosody; without them it is the input.
	for _, want := range []string{
		`<speak>«It ships» <break time="300ms"/> «on» <say-as interpret-as="date">2027-01-05</say-as>.</speak>`,
		"<?xml version=\"1.0\"?>\r\n<speak><p><s>«R&amp;D» <sub alias='x'>y</sub> <![CDATA[a < b]]></s></p><!-- c --></speak>",
		`<speak><emphasis>a</emphasis> <emphasis level="none">b</emphasis> <audio src="c"><desc>d</desc>e</audio> «go»</speak>`,
		`<speak>«Hi» {{ first name }}{% if late %}, «sorry»{% endif %} ${order}</speak>`,
		`<speak><amazon:domain name="news">‹Go›</amazon:domain></speak>`,
		`<speak><voice name="en-US-GuyNeural">«Go» <p>‹home›</p></voice><voice name="fr-FR-DeniseNeural">‹Va›</voice></speak>`,
		"<speak>«One»</speak>\n<speak>«Two»</speak>\n",
	} {
		in := strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(want)
		want = strings.NewReplacer("«", emphasis.open, "»", emphasis.close, "‹", prosody.open, "›",
			prosody.close).Replace(want)
		if got := splicetest.CheckSplice(t, Format, noOptions, in, 0xff); got != want || !Format.Sniff([]byte(in)) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestABareFileGetsWhatItsDialectNeeds(t *testing.T) {
	for dialect, want := range map[string]string{
		"azure":            azure.root("", "") + `<voice name="en-US-GuyNeural">` + emphasis.open + "Go</emphasis></voice></speak>",
		"polly-generative": `<speak><break time="150ms"/>Go</speak>`,
	} {
		if got := splicetest.CheckSplice(t, Format, format.WriteOptions{Dialect: dialect}, "<speak>Go</speak>",
			1); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for in, want := range map[string]string{
		"<speak>\nR&D</speak>":         "in.ssml:2: this is not valid SSML",
		"<speak>\n\n<p>Go</speak>":     "in.ssml:3: this is not valid SSML",
		"Just text":                    "in.ssml:1: this is not SSML",
		"<article>Go</article>":        "in.ssml:1: this is not SSML",
		strings.Repeat("<speak>", 501): "in.ssml:1: the input nests more deeply",
	} {
		if err := splicetest.Read(t, Format, format.Words, in).Err; err == nil ||
			!strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", in, err, want)
		}
	}
}

func TestAScriptKeepsItsDirectionsAndSpeaksNoMarkers(t *testing.T) {
	for _, c := range []struct {
		from     format.Format
		in, want string
	}{
		{markdown.Format, "Eat it warm.[^1] :tada:\n\nIn <break time=\"1s\"/> and out.\n\n[^1]: Says the baker.",
			"<p>Eat it warm.</p>\n<p>In<break time=\"1s\"/> and out.</p>\n<p>Says the baker.</p>\n"},
		{markdown.Format, "Was ~~$50~~ $30. ^price\n\n<break time='2s'>\n\n%% no %% Call <say-as interpret-as=digits>112</say-as>.",
			"<p>Was $30.<break time=\"2s\"/></p>\n<p>Call <say-as interpret-as=\"digits\">112</say-as>.</p>\n"},
		{webpage.Format, `<prosody rate=slow onclick=x><p>H<sub>2</sub>O <del>old</del><p>b</prosody><p style="display:none">c`,
			"<p><prosody rate=\"slow\">H2O</prosody></p>\n<p><prosody rate=\"slow\">b</prosody></p>\n"},
	} {
		got := splicetest.Write(t, Format, format.WriteOptions{Dialect: "polly"},
			splicetest.Read(t, c.from, format.Words, c.in))
		if want := "<speak>\n" + c.want + "</speak>\n"; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestLongSpeechIsCutIntoRequests(t *testing.T) {
	var script strings.Builder
	for i := range 400 {
		fmt.Fprintf(&script, `Dr. Lee said "R&D" took %d days. `, i)
	}
	long := script.String()
	inFile := `<?xml version="1.0"?><speak><prosody rate="fast"><p>` + escape(long) + "</p></prosody></speak>"
	for name, c := range map[string]struct {
		rec    format.Record
		ending string // of each part's speech
	}{
		"sentences":  {splicetest.Plain(long), "days."},
		"all marked": {splicetest.Stress(splicetest.Plain(long)), "days."},
		"paragraphs": {splicetest.Stress(splicetest.Plain(strings.ReplaceAll(long, "days. ", "days\n\n")), "Lee"),
			"days"},
		"no stops":  {splicetest.Plain(strings.Repeat("on ", 5000)), "on"},
		"no spaces": {splicetest.Plain(strings.Repeat("实验很好。", 2000)), "。"},
		"one word":  {splicetest.Plain(strings.Repeat("a", 15000)), "a"},
		"ssml":      {splicetest.Stress(splicetest.Read(t, Format, format.Words, inFile), "took"), "days."},
	} {
		for _, d := range []dialect{polly, pollyGenerative, azure} {
			warned := false
			opts := format.WriteOptions{Dialect: d.name, Warn: func(string) { warned = true }}
			parts := slices.Collect(strings.Lines(splicetest.Write(t, Format, opts, c.rec)))
			all := ""
			for _, part := range parts {
				part = strings.TrimSuffix(part, "\n")
				said := speech(t, part)
				all += said
				fits := utf8.RuneCountInString(said) <= d.limits.spoken &&
					utf8.RuneCountInString(part) <= d.limits.total
				if !fits || !strings.HasPrefix(part, "<speak") ||
					!strings.HasSuffix(strings.TrimSpace(said), c.ending) {
					t.Errorf(
						"%s, %s: a part of %d bytes says %d, and ends in %q",
						name,
						d.name,
						len(part),
						len(said),
						part[max(0, len(part)-60):],
					)
				}
			}
			if !warned || strings.Join(strings.Fields(all), "") != strings.Join(strings.Fields(c.rec.Text), "") {
				t.Errorf("%s, %s: the %d parts lose text, or come without a warning", name, d.name, len(parts))
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(
		`<speak>Go. <p>A &amp; b<break/> <say-as>c</say-as>. <![CDATA[d]]> {{e}}</p><voice name="a">F g</voice></speak>`,
		uint8(0xff),
	)
	f.Fuzz(func(t *testing.T, file string, mask uint8) {
		if splicetest.Read(t, Format, format.Words, file).Err != nil || !utf8.ValidString(file) {
			return
		}
		out := splicetest.CheckSplice(t, Format, format.WriteOptions{Dialect: "standard"}, file, mask)
		for _, part := range split(out, limits{spoken: 8, total: 90}) {
			speech(t, part)
		}
	})
}
