package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func writeLines(t *testing.T, path string, n int, line func(pick func(words string) string) string) {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(n), 0))
	pick := func(words string) string {
		choices := strings.Split(words, ",")
		return choices[random.IntN(len(choices))]
	}
	var file strings.Builder
	for range n {
		fmt.Fprintln(&file, line(pick))
	}
	if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
		t.Fatal(err)
	}
}

// caseNote returns a line as doccano exports it.
func caseNote(pick func(string) string, drugs, symptoms string) string {
	drug, symptom := pick(drugs), pick(symptoms)
	note := pick(
		"We gave %[1]s for %[2]s.,Her %[2]s eased after %[1]s.,He takes %[1]s against %[2]s at night.,Despite %[1]s the %[2]s came back.",
	)
	note = fmt.Sprintf(note, drug, symptom)
	entity := func(id int, s, label string) string {
		return fmt.Sprintf(
			`{"id":%d,"label":%q,"start_offset":%d,"end_offset":%d}`,
			id,
			label,
			strings.Index(note, s),
			strings.Index(note, s)+len(s),
		)
	}
	return fmt.Sprintf(`{"text":%q,"entities":[%s,%s],"relations":[{"from_id":1,"to_id":2,"type":"Treats"}]}`,
		note, entity(1, drug, "Drug"), entity(2, symptom, "Symptom"))
}

func TestANewLabelSetIsLearntFromAHundredDocuments(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLines(t, "notes.jsonl", 100, func(pick func(string) string) string {
		return caseNote(
			pick,
			"aspirin,ibuprofen,codeine,insulin,folic acid,morphine,penicillin,cough syrup,lithium,warfarin",
			"headache,fever,back pain,nausea,cough attacks,insomnia,rash,sore throat,cramp,fatigue",
		)
	})
	writeLines(t, "unseen.jsonl", 30, func(pick func(string) string) string {
		return caseNote(pick, "paracetamol,heparin,valproic acid,quinine", "dizziness,chest pain,itching,migraine")
	})
	expectRun(
		t,
		"train keyphrases --data notes.jsonl --epochs 14 -o notes.model",
		exitOK,
		"Trained on 9",
		"Symptom",
		"Treats",
		`--model "notes.model"`,
	)
	var scores map[string]json.RawMessage
	var overall struct{ F1 float64 }
	report := expectRun(t, "eval keyphrases --gold unseen.jsonl --model notes.model --to json", exitOK, "overall")
	if json.Unmarshal([]byte(report), &scores) != nil || json.Unmarshal(scores["overall"], &overall) != nil ||
		overall.F1 < 0.85 {
		t.Errorf("on terms that it never met, the model scores %s", report)
	}
	if _, err := os.Stat("notes.model.checkpoint"); err == nil {
		t.Error("the checkpoint was left behind")
	}
	expectRun(t, "emphasize --model notes.model -t Hello", exitFailed, "not trained for emphasis", "keyphrases)")
}

func TestEmphasisIsLearntFromMarkedLines(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLines(t, "lines.txt", 60, func(pick func(string) string) string {
		return pick(
			"Bring,Find,Love,Paint,Share",
		) + " **" + pick(
			"the,a,your",
		) + "** " + pick(
			"sunset,dream,garden,story,river,winter",
		)
	})
	expectRun(t, "train emphasis --data lines.txt --epochs 12 -o odd.model", exitOK, "Match_1  1.000")
	expectRun(t, "train emphasis --data lines.txt", exitUsage, "-o is missing")
	expectRun(t, "train emphasis --data lines.txt -o lines.txt", exitUsage, "is an input")
	expectRun(t, "train emphasis --data lines.txt -o x --recipe forest", exitUsage, "adapters, finetune")
	expectRun(
		t,
		"train emphasis --data lines.txt -o x --recipe adapters --encoder small",
		exitUsage,
		"its recipe is finetune",
	)
}
