package shortform

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/caption"
	"github.com/salient/salient/internal/format/caption/srt"
	"github.com/salient/salient/internal/format/caption/vtt"
	"github.com/salient/salient/internal/format/caption/whisper"
	"github.com/salient/salient/internal/format/splice/splicetest"
	_ "github.com/salient/salient/internal/sys/seeded"
)

func design(t splicetest.T, opts format.WriteOptions) Design {
	d, err := NewDesign(opts)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return d
}

func cuesOf(t splicetest.T, d Design, rec format.Record) (cues []Cue, warning string) {
	err := caption.Writer(func(rec format.Record, track *caption.Track) (err error) {
		cues, err = d.Cues(rec.Document, track, func(s string) { warning = s })
		return err
	}).Write(rec)
	if err != nil || rec.Err != nil {
		t.Fatalf("%v, %v", err, rec.Err)
	}
	return cues, warning
}

func (c Cue) words() (texts []string) {
	for _, line := range c.Lines {
		for _, w := range line {
			texts = append(texts, w.Text)
		}
	}
	return texts
}

func timed(word string, start, end float64) string {
	return fmt.Sprintf(`{"word":%s,"start":%g,"end":%g}`, format.Marshal(" "+word), start, end)
}

func transcript(segments ...[]string) string {
	var list []string
	for _, words := range segments {
		list = append(list, `{"words":[`+strings.Join(words, ",")+"]}")
	}
	return `{"segments":[` + strings.Join(list, ",") + "]}"
}

// speech gives each word 0.3 s, and each _ as long a silence.
func speech(s string) string {
	var words []string
	for i, word := range strings.Fields(s) {
		if word != "_" {
			words = append(words, timed(word, 0.3*float64(i), 0.3*float64(i+1)))
		}
	}
	return transcript(words)
}

func TestCuesAreCutAtPhrasesAndPauses(t *testing.T) {
	d := design(t, format.WriteOptions{Preset: "clean"})
	for said, want := range map[string]string{
		"Put the pan on the stove and wait a bit.": "Put the pan|on the stove|and wait a bit.",
		"It works. Try it at home.":                "It works.|Try it at home.",
		"If it sticks, add more flour.":            "If it sticks,|add more flour.",
		"one two _ _ three four five six":          "one two|three four five six",
		"now pass me the _ _ _ _ _ _ _ big knife":  "now pass me|the big knife",
		"Stop. _ _ _ _ Look around you.":           "Stop.|Look around you.",
	} {
		cues, _ := cuesOf(t, d, splicetest.Read(t, whisper.Format, format.Words, speech(said)))
		var got []string
		for _, cue := range cues {
			got = append(got, strings.Join(cue.words(), " "))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got %q, want %q", strings.Join(got, "|"), want)
		}
	}
}

func TestTimes(t *testing.T) {
	for name, c := range map[string]struct {
		format     format.Format
		file, want string
	}{
		"segments that overlap": {
			whisper.Format,
			transcript([]string{timed("Mix", 0, 0.4), timed("the", 0.4, 0.6), timed("dough.", 0.6, 1.1)},
				[]string{timed("Let", 1, 1.3), timed("it", 1.3, 1.5), timed("rest.", 1.5, 2)}),
			"0s-1s [MIX THE DOUGH.]; 1s-2.2s [LET IT REST.]; ",
		},
		"inline stamps": {
			vtt.Format,
			"WEBVTT\n\n00:01.000 --> 00:09.000\nmix<00:01.300><c> well,</c><00:07.000><c> then</c><00:08.000><c> bake</c>\n",
			"1s-...7s-9.2s [THEN BAKE]; ",
		},
		"no times for words": {
			srt.Format, "1\n00:00:00,000 --> 00:00:04,000\nMix well. Bake now.\n",
			"0s-2s [MIX WELL.]; 2s-4.2s [BAKE NOW.]; ",
		},
		"cues that overlap, out of order": {
			srt.Format, "2\n00:00:02,000 --> 00:00:06,000\nEat up.\n\n1\n00:00:00,000 --> 00:00:04,000\nMix well. Bake now.\n",
			"0s-1s [MIX WELL.]; 1s-2s [BAKE NOW.]; 2s-6.2s [EAT UP.]; ",
		},
	} {
		cues, _ := cuesOf(t, design(t, format.WriteOptions{}), splicetest.Read(t, c.format, format.Words, c.file))
		got := ""
		for _, cue := range cues {
			got += fmt.Sprintf("%v-%v %v; ", cue.Start, cue.End, cue.words())
		}
		if head, tail, _ := strings.Cut(c.want, "..."); !strings.HasPrefix(got, head) || !strings.HasSuffix(got, tail) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnySpeechKeepsThePromises(t *testing.T) {
	d := design(t, format.WriteOptions{Preset: "clean"})
	nouns := rapid.SampledFrom([]string{
		"go", "dough,", "rest.", "of", "and", "40%", "Rome", "the pan", "The end?", "the, uh", "a cup",
		"counterrevolutionaries", "example.org/" + strings.Repeat("w", 50), strings.Repeat("实验", 15),
	})
	rapid.Check(t, func(t *rapid.T) {
		said := strings.Fields(strings.Join(rapid.SliceOfN(nouns, 1, 30).Draw(t, "words"), " "))
		var words []string
		now := 1.0
		for _, word := range said {
			now += rapid.SampledFrom([]float64{0, 0.004, 0.2, 0.3, 0.9, 5}).Draw(t, "step")
			start := now - rapid.SampledFrom([]float64{0, 0.1, 0.4}).Draw(t, "error")
			words = append(words, timed(word, start, start+rapid.SampledFrom([]float64{0, 0.2, 1}).Draw(t, "length")))
		}
		rec := splicetest.Read(t, whisper.Format, format.Words, transcript(words))
		cues, _ := cuesOf(t, d, splicetest.StressSome(rec, rapid.Uint8().Draw(t, "mask")))
		var shown string
		var free time.Duration
		for _, cue := range cues {
			texts := cue.words()
			shown += strings.Join(texts, "")
			last := strings.ToLower(strings.Trim(texts[len(texts)-1], ","))
			if len(texts) > mostWords || len(cue.Lines) > 2 || last == "the" || last == "a" ||
				cue.Scale < leastScale/2 {
				t.Fatalf("a cue is %q, at a scale of %g", texts, cue.Scale)
			}
			if cue.Start < free || cue.End-cue.Start < shortestCue {
				t.Fatalf("%q shows from %v to %v, after a cue that ends at %v", texts, cue.Start, cue.End, free)
			}
			free = cue.End
			for _, line := range cue.Lines {
				if width := (phraser{}).measure(line) * cue.Scale; width > d.lineWidth()+0.01 {
					t.Fatalf("%q is %g pixels wide", texts, width)
				}
			}
		}
		if shown != strings.Join(said, "") {
			t.Fatalf("%q is shown as %q", said, shown)
		}
	})
}

func TestMissingCharactersGiveAWarning(t *testing.T) {
	_, warning := cuesOf(t, design(t, format.WriteOptions{}),
		splicetest.Read(t, whisper.Format, format.Words, speech("go 实")))
	if !strings.Contains(warning, "the font lacks U+5B9E") {
		t.Errorf("the warning is %q", warning)
	}
}

func TestThePresetsColoursGiveWayToTheUsers(t *testing.T) {
	all := []format.WriteOptions{{Color: "springgreen"}, {KaraokeColor: "yellow"}, {TextColor: "gold"},
		{TextColor: "black"}}
	for _, name := range Presets() {
		all = append(all, format.WriteOptions{Preset: name})
	}
	for _, opts := range all {
		c := design(t, opts).Colors
		if areAlike(c.Stress, c.Spoken) || areAlike(c.Stress, c.Text) || areAlike(c.Text, c.Border) {
			t.Errorf("%v gives %+v", opts.Flags(), c)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, opts := range map[string]format.WriteOptions{
		"use one of bold, clean":       {Preset: "loud"},
		"use one of bottom":            {Position: "101%"},
		"such as 60%":                  {Position: "60"},
		"or pixels such as":            {Size: "tall"},
		"--outline-color: the colour ": {OutlineColor: "bleu"},
		"give a TrueType":              {Font: []byte("not a font")},
	} {
		if _, err := NewDesign(opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
