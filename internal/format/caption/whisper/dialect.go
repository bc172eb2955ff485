package whisper

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salient/salient/internal/format"
)

// dialect says where a program puts its transcript. Places are paths, as object.all takes them.
type dialect struct {
	signature string // matches the start of a file, in which " " stands for any white space or none

	segments   string
	words      string // that are listed apart from any segment
	text       string // of those words, with its punctuation
	duplicates string // a second list of all words

	// only names a member without which an item of the lists is not speech.
	only string
	// channels says that the segments are simultaneous.
	channels bool
}

// dialects has the first choice first, where a file suits several.
var dialects = []dialect{
	{ // Whisper, faster-whisper, WhisperX, OpenAI's API
		signature: `"segments" : \[ (?:\{[^{}]*"(?:start|words|timestamps?|offsets)" :|\] , "language")|` +
			`^ \{ "task" : "trans(?:cribe|late)"`,
		segments: "segments.*", words: "words.*", text: "text", duplicates: "word_segments.*",
	},
	{ // AssemblyAI, ElevenLabs, OpenAI's API without segments
		signature: `"words" : \[ \{[^{}]*"(?:word|confidence|speaker|speaker_id|logprob)" :|` +
			`"type" : "spacing"|"acoustic_model" :`,
		words: "words.*", text: "text", duplicates: "utterances.*.words.*",
	},
	{segments: "utterances.*"}, // AssemblyAI's other answers
	{segments: "sentences.*"},
	{segments: "paragraphs.*"},
	{ // whisper.cpp
		signature: `"transcription" : \[ \{[^{}]*"(?:start|timestamps|offsets)" :`,
		segments:  "transcription.*",
	},
	{ // Transformers
		signature: `"chunks" : \[ \{[^{}]*"(?:start|timestamps?)" :`,
		segments:  "chunks.*",
	},
	{ // Deepgram
		signature: `"channels" : \[ \{[^{}]*"alternatives" :`,
		segments:  "results.channels.*.alternatives.0", duplicates: "results.utterances.*.words.*", channels: true,
	},
	{ // Google Cloud, whose last result has no transcript if it lists all words again
		signature: `"results" : \[ \{[^{}]*"alternatives" : \[ \{`,
		segments:  "results.*.alternatives.0", only: "transcript",
	},
	{words: "results.*", only: "alternatives"}, // Speechmatics
	{ // Amazon Transcribe
		signature: `"results" : \{[^{}]*"transcripts" : \[`,
		words:     "results.items.*", text: "results.transcripts.0.transcript",
	},
	{ // Azure's batches
		signature: `"combinedRecognizedPhrases" :`,
		segments:  "recognizedPhrases.*", channels: true,
	},
	{signature: `"combinedPhrases" :`, segments: "phrases.*"}, // Azure's fast transcription
	{ // Rev
		signature: `"monologues" : \[ \{[^{}]*"elements" :`,
		segments:  "monologues.*",
	},
	{signature: `"result" : \[ \{[^{}]*"conf" :`, words: "result.*", text: "text"}, // Vosk
	{signature: `"wireMagic" :|"tStartMs" :`, segments: "events.*", only: "segs"},  // YouTube's json3
	{signature: `"captions" : \[ \{[^{}]*"startMs" :`, segments: "captions.*"},     // Remotion
	{ // a bare list: Remotion, youtube-transcript-api
		signature: `^ \[ \{[^{}]*(?:"(?:startMs|start_ms)" :|"word" :[^{}]*"start" :|"start" :[^{}]*"word" :)|` +
			`^ \[ \{ "text" : "(?:[^"\\]|\\.)*" , "start" : [\d.]+ , "duration" :`,
		segments: "*",
	},
}

// The names that segments and words use, in any dialect.
var (
	textNames = []string{
		"punctuated_word", "word", "text", "transcript", "utf8", "value", "displayText",
		"alternatives.0.content", "nBest.0.display",
	}
	speakerNames = []string{
		"speaker", "speaker_id", "speaker_label", "speakerLabel", "speakerTag", "alternatives.0.speaker",
	}
	wordLists = []string{"words.*", "segs.*", "elements.*", "nBest.0.displayWords.*", "nBest.0.words.*"}
)

// clock is a way to give an item's times.
type clock struct {
	start, end string
	length     string // instead of an end
	// unit is zero for names that most programs use for seconds, and some for milliseconds; see rescale.
	unit time.Duration

	// lingers says that the length is how long a caption shows, which may be well into the next.
	lingers bool
	// relative says that a word's start counts from its segment's.
	relative bool
}

const tick = 100 * time.Nanosecond

var clocks = []clock{
	{start: "start", end: "end", length: "duration", lingers: true},
	{start: "start_time", end: "end_time"},
	{start: "startTime", end: "endTime"},
	{start: "startOffset", end: "endOffset"},
	{start: "timestamp.0", end: "timestamp.1"},
	{start: "ts", end: "end_ts"},
	{start: "offsets.from", end: "offsets.to", unit: time.Millisecond},
	{start: "startMs", end: "endMs", unit: time.Millisecond},
	{start: "start_ms", end: "end_ms", unit: time.Millisecond},
	{start: "offsetMilliseconds", length: "durationMilliseconds", unit: time.Millisecond},
	{start: "offsetInTicks", length: "durationInTicks", unit: tick},
	{start: "tStartMs", length: "dDurationMs", unit: time.Millisecond, lingers: true},
	{start: "tOffsetMs", unit: time.Millisecond, relative: true},
}

var signatures = sync.OnceValue(func() *regexp.Regexp {
	var all []string
	for _, d := range dialects {
		if d.signature != "" {
			all = append(all, strings.ReplaceAll(d.signature, " ", `\s*`))
		}
	}
	return regexp.MustCompile(strings.Join(all, "|"))
})

var (
	// container matches the start of an object, or of a list of words. A list of other objects holds several records.
	container = format.LazyRegexp(`^\s*(?:\{|\[\s*\{[^{}]*\})`)
	// nextRecord matches the start of a second line of JSONL.
	nextRecord = format.LazyRegexp(`\}\s*[\r\n]\{`)
)

func sniff(head []byte) bool {
	return container().Match(head) && signatures().Match(head) && !nextRecord().Match(head)
}

// find returns the first dialect in which a file has segments or words. If it has none, as a silent recording does,
// an empty list in any dialect's place will do.
func find(root object) (dialect, bool) {
	i := slices.IndexFunc(dialects, func(d dialect) bool {
		return len(d.list(root, d.segments)) > 0 || d.segments == "" && len(d.list(root, d.words)) > 0
	})
	if i < 0 {
		i = slices.IndexFunc(dialects, func(d dialect) bool {
			list, _, _ := strings.Cut(cmp.Or(d.segments, d.words), ".*")
			return root.first(list).is('[') && len(root.first(list).members()) == 0
		})
	}
	if i < 0 {
		return dialect{}, false
	}
	return dialects[i], true
}

// list returns the items at one of the dialect's paths.
func (d dialect) list(root object, path string) []value {
	return slices.DeleteFunc(root.all(path), func(v value) bool {
		return d.only != "" && slices.Contains([]string{"", `""`}, v.members().first(d.only).raw)
	})
}
