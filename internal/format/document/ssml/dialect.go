package ssml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/salient/salient/internal/format"
)

// stress is the markup around stressed words.
type stress struct{ open, close string }

var (
	emphasis = stress{`<emphasis level="strong">`, "</emphasis>"}
	// prosody sets no pitch, which Polly's neural voices refuse.
	prosody = stress{`<prosody rate="slow" volume="loud">`, "</prosody>"}
	// pause is for voices that take no markup around a part of a sentence.
	pause = stress{open: `<break time="150ms"/>`}
)

// limits bound one request, in characters. Zero means that there are none.
type limits struct {
	spoken int
	total  int // with the tags
}

type dialect struct {
	name    string
	version string // of SSML; without it the root has no attributes
	voice   string // the default, where a voice element is required
	// noVoices says that the request names the voice, and the document must not.
	noVoices bool

	stress stress
	// emphatic lists the voices that obey emphasis, where the others need the dialect's stress. For them the
	// element must not stand in a paragraph, a sentence or prosody.
	emphatic []string
	limits   limits
}

// synthesizeSpeech is what Polly's call of that name takes.
var synthesizeSpeech = limits{spoken: 3000, total: 6000}

var (
	standard = dialect{name: "standard", version: "1.1", stress: emphasis}
	polly    = dialect{name: "polly", noVoices: true, stress: prosody, limits: synthesizeSpeech}
	azure    = dialect{
		name: "azure", version: "1.0", voice: "en-US-GuyNeural", stress: prosody,
		emphatic: []string{"en-US-GuyNeural", "en-US-DavisNeural", "en-US-JaneNeural"},
		// A request may be 64 KB long, and its sound is cut off after ten minutes.
		limits: limits{spoken: 7000, total: 40_000},
	}
	pollyGenerative = dialect{name: "polly-generative", noVoices: true, stress: pause, limits: synthesizeSpeech}

	dialects = []dialect{standard, polly, pollyGenerative, azure}
)

// Dialects returns the names that WriteOptions.Dialect takes, the default first.
func Dialects() []string {
	names := make([]string, len(dialects))
	for i, d := range dialects {
		names[i] = d.name
	}
	return names
}

func findDialect(name string) (dialect, error) {
	i := slices.Index(Dialects(), strings.ToLower(cmp.Or(name, standard.name)))
	if i < 0 {
		return dialect{}, fmt.Errorf("there is no SSML dialect %q; use one of %s", name, strings.Join(Dialects(), ", "))
	}
	return dialects[i], nil
}

// root returns the start tag of a document for a voice and a text, either of which may be empty.
func (d dialect) root(voice, content string) string {
	if d.version == "" {
		return "<speak>"
	}
	const namespace = "http://www.w3.org/2001/10/synthesis"
	language := cmp.Or(languageOf(voice), languageOfScript(content), "en-US")
	return fmt.Sprintf(`<speak version="%s" xmlns="%s" xml:lang="%s">`, d.version, namespace, language)
}

// locale matches the language in a voice's name: fr-FR-DeniseNeural, "Microsoft ... Voice (fr-FR, Denise)", or
// espeak-ng's fr and pt-br.
var locale = format.LazyRegexp(`\b[a-z]{2,3}(?:-[A-Z][a-z]{3})?-[A-Z]{2}\b|^[a-z]{2}(?:[-_][A-Za-z]{2})?\b`)

func languageOf(voice string) string { return strings.ReplaceAll(locale().FindString(voice), "_", "-") }

// languageOfScript returns the language of a text whose script tells it, or else nothing.
func languageOfScript(content string) string {
	count := func(scripts ...*unicode.RangeTable) (n int) {
		for _, r := range content {
			if unicode.In(r, scripts...) {
				n++
			}
		}
		return n
	}
	// A Chinese character says as much as about three letters do.
	latin := count(unicode.Latin)
	han, kana := count(unicode.Han), count(unicode.Hiragana, unicode.Katakana)
	switch {
	case 3*count(unicode.Hangul) > latin+3*han:
		return "ko-KR"
	case 3*(han+kana) > latin && kana > 0:
		return "ja-JP"
	case 3*han > latin:
		return "zh-CN"
	case count(unicode.Thai) > latin:
		return "th-TH"
	}
	return ""
}
