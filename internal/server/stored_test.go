package server

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
)

// storedRecord is what matters of a corrected text.
type storedRecord struct {
	Text  string
	Words []struct {
		Text       string
		Start, End int
		Emphasized bool
	}
	Phrases []struct {
		Text, Type string
		Start, End int
	}
	Relations []struct {
		Type     string
		From, To int
	}
}

// The file is the browser's storage as the first release's page left it, so it is never made again. The fake model
// stands for new weights, since it marks those texts otherwise.
func TestStoredCorrectionsOpenWhole(t *testing.T) {
	file, err := os.ReadFile("testdata/stored-corrections.json")
	check(t, err)
	var storage map[string]string
	check(t, json.Unmarshal(file, &storage))

	openBrowser(t).run("in a browser", Config{}, func(b tab, _ *running) {
		b.eval(`Object.entries(%s).forEach(([key, value]) => localStorage.setItem(key, value))`, storage)
		b.reload()
		for _, job := range []string{"emphasis", "keyphrases"} {
			var entries [][2]json.RawMessage // text and record
			var want, got storedRecord
			check(b.t, json.Unmarshal([]byte(storage["salient-"+job]), &entries))
			check(b.t, json.Unmarshal(entries[0][1], &want))

			b.click("#" + job + "-tab")
			b.sees("true", `$("#corrections-command").textContent.includes(%s)`, job)
			b.reads("#corrections-count", "1 corrected text")
			b.enter("#"+job+"-text", want.Text)
			want.isShownIn(b)

			b.click("#corrections-save")
			line := b.downloaded(job + "-corrections.jsonl")
			check(b.t, json.Unmarshal([]byte(line), &got))
			if !reflect.DeepEqual(got, want) {
				b.t.Errorf("%s: the download is %s", job, strings.TrimSpace(line))
			}
		}
	})
}

func (r storedRecord) isShownIn(b tab) {
	var texts []string
	for _, w := range r.Words {
		if w.Emphasized {
			texts = append(texts, w.Text)
		}
	}
	if r.Words != nil {
		b.reads(stressed, texts...)
		return
	}
	for _, p := range r.Phrases {
		texts = append(texts, p.Text+", "+p.Type)
	}
	b.sees(strings.Join(texts, "|"), `$$(%s).map((m) => m.ariaLabel.replace(/, score.*/, "")).join("|")`, marks)
	b.sees("true", `$$("#relations .link").length === %s`, len(r.Relations))
}
