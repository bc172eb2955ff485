package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

var evalFiles = map[string]string{
	"marks.jsonl": `{"id":"a","text":"Do not hesitate","marked":[[3,6]]}`,
	"gold.txt":    "A_0\tDo\t0.2\nA_1\tn't\t0.6\nA_2\tblink\t0.9\nA_3\t!\t0\n\nB_0\tGo\t1\nB_1\ton\t0\n",
	"words.jsonl": `{"id":"B","text":"Go on","words":[{"start":0,"end":2,"score":0.1},{"start":3,"end":5,"score":0.2}]}
{"id":"A","text":"Don't blink!","words":[{"start":0,"end":5,"score":0.5},{"start":6,"end":11,"score":0.7}]}`,
	"part.txt":  "B_0\tGo\t1\nB_1\ton\t0\n",
	"twice.txt": "B_0\tGo\t1\n\nB_0\tGo\t1\n",
	"other.txt": "A_0\tStare\t1\n\nB_0\tGo\t1\nB_1\ton\t0\n",
	"alien.txt": "Z_0\tGo\t1\n",
	"plain.txt": "Go on\n",

	"gold/a.txt":    "Étain is tin",
	"gold/a.ann":    "T1\tMaterial 0 5\tÉtain\nT2\tMaterial 9 12\ttin\n*\tSynonym-of T1 T2\n",
	"gold/b.txt":    "Etching",
	"gold/b.ann":    "T1\tProcess 0 7\tEtching\n",
	"pred/a.ann":    "T1\tMaterial 0 5\tÉtain\nT2\tTask 9 12\ttin\n",
	"pred/z.ann":    "T1\tTask 0 1\tz\n",
	"bad/a.ann":     "T1\tMaterial 1 6\tÉtain!\n",
	"outside.jsonl": `{"id":"b","text":"Etching","phrases":[{"start":0,"end":9,"type":"Process"}]}`,
	"phrases.jsonl": `{"id":"b","text":"Etching","phrases":[{"start":0,"end":7,"type":"Process"}]}`,
}

func runEval(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, messages strings.Builder
	a := &app{stdin: strings.NewReader(""), stdout: &out, stderr: &messages, getenv: func(string) string { return "" }}
	return a.run(t.Context(), append([]string{"eval"}, args...)), out.String(), messages.String()
}

func TestEval(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range evalFiles {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"emphasis --gold gold.txt --pred words.jsonl --to json", exitOK, `"match":[0.5,1,1,0],"mean":0.8333333333333334,"interval"`},
		{"emphasis --gold gold.txt --pred gold.txt", exitOK, "mean     1.000  1.000 to 1.000      2          0.833\n"},
		{"emphasis --gold marks.jsonl --pred marks.jsonl", exitOK, "top word  1.000  1.000 to 1.000      1          0.000\n"},
		{"emphasis --gold gold.txt --model small --to json", exitOK, `"texts":2,`},
		{"emphasis --gold gold.txt --pred part.txt", exitFailed, `1 of 2, such as "A"`},
		{"emphasis --gold gold.txt --pred twice.txt", exitFailed, `twice.txt: the id "B" stands twice`},
		{"emphasis --gold twice.txt --pred gold.txt", exitFailed, "twice in the gold"},
		{"emphasis --gold gold.txt --pred other.txt", exitFailed, `text A: the prediction reads "Stare"`},
		{"emphasis --gold gold.txt --pred alien.txt", exitFailed, "no id matches"},
		{"emphasis --gold plain.txt --model small", exitFailed, "holds no labels"},

		{"keyphrases --gold gold --pred pred --to json", exitOK, `"f1":0.8,`},
		{"keyphrases --gold gold --pred pred", exitOK, "Material        1.000   0.500  0.667"},
		{"keyphrases --gold gold --pred pred", exitOK, `left out: 1, such as "z"`},
		{"keyphrases --gold gold --pred pred/a.ann", exitOK, `1 of 2, such as "b"; they count as empty`},
		{"keyphrases --gold gold --pred phrases.jsonl", exitOK, "classify        1.000   0.333  0.500"},
		{"keyphrases --gold gold --model small --given phrases", exitOK, "classify        1.000   1.000  1.000"},
		{"keyphrases --gold gold --pred bad", exitFailed, "a.ann:1: T1 quotes"},
		{"keyphrases --gold gold --pred outside.jsonl", exitFailed, "outside.jsonl:1: "},
		{"keyphrases --gold outside.jsonl --pred pred", exitFailed, "bad records: 1 of 1"},

		{"--gold gold --pred pred", exitUsage, "name one job"},
		{"keyphrases --pred pred", exitUsage, "--gold is missing"},
		{"keyphrases --gold gold", exitUsage, "either --pred"},
		{"keyphrases --gold gold --pred pred --given spans", exitUsage, "--given goes only"},
		{"keyphrases --gold gold --model small --given all", exitUsage, `"all"`},
		{"keyphrases --gold gold --pred pred --to xml", exitUsage, "text or json"},
	} {
		if status, stdout, stderr := runEval(
			t,
			strings.Fields(c.args)...); status != c.status ||
			!strings.Contains(stdout+stderr, c.want) {
			t.Errorf("eval %s: status %d, want %d and %q in:\n%s%s", c.args, status, c.status, c.want, stdout, stderr)
		}
	}
}

func TestAModelIsNotReadAsPredictions(t *testing.T) {
	expectRun(
		t,
		"eval emphasis --gold testdata/stored/labels.txt --pred ../../testdata/models/emphasis-finetune",
		exitFailed,
		"this is a model",
	)
}

func TestTheModelSeesNoAnswers(t *testing.T) {
	gold := text.Document{
		Words:     []text.Word{{Text: "tin", Score: 1, Emphasized: true}},
		Phrases:   []text.Phrase{{Text: "tin", Type: text.Material}},
		Relations: []text.Relation{{Type: text.SynonymOf}},
	}
	for given, want := range map[salient.Given]string{
		salient.GivenNothing: "[]", salient.GivenSpans: "[{{0 0} tin  0}]", salient.GivenPhrases: "[{{0 0} tin Material 0}]",
	} {
		if doc := withoutAnswers(
			gold,
			given,
		); fmt.Sprint(doc.Phrases) != want || doc.Relations != nil ||
			doc.Words[0] != (text.Word{Text: "tin"}) {
			t.Errorf("given %q: %+v", given, doc)
		}
	}
}

func TestEvalEqualsTheOfficialScorers(t *testing.T) {
	data := os.Getenv("SALIENT_DATA")
	content, err := os.ReadFile(filepath.Join(data, "oracles", "expected.json"))
	if data == "" || err != nil {
		t.Skip("SALIENT_DATA does not name a folder with the corpora and oracles/expected.json")
	}
	var expected map[string]any
	if err := json.Unmarshal(content, &expected); err != nil || len(expected) == 0 {
		t.Fatal("no expected scores: ", err)
	}
	for name, want := range expected {
		job, gold := "emphasis", "emphasis/dev.txt"
		if strings.HasPrefix(name, "scienceie") {
			job, gold = "keyphrases", "scienceie/dev"
		}
		_, stdout, stderr := runEval(
			t,
			job,
			"--gold",
			filepath.Join(data, gold),
			"--pred",
			filepath.Join(data, "oracles", name),
			"--to",
			"json",
		)
		var got any
		if err := json.Unmarshal([]byte(stdout), &got); err != nil {
			t.Fatal(err, stderr)
		}
		checkSixDecimals(t, name, got, want)
	}
}

// checkSixDecimals compares each number of want with the one in the same place of got.
func checkSixDecimals(t *testing.T, place string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			checkSixDecimals(t, place+"."+key, got.(map[string]any)[key], value)
		}
	case []any:
		for i, value := range want {
			checkSixDecimals(t, fmt.Sprint(place, ".", i), got.([]any)[i], value)
		}
	default:
		if math.Abs(got.(float64)-want.(float64)) > 5e-7 {
			t.Errorf("%s is %v, want %v", place, got, want)
		}
	}
}
