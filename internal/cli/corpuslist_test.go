package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// meal returns a record that has a dish and a sauce, of which only the one with that label is marked.
func meal(pick func(string) string, label string) string {
	words := map[string]string{"dish": pick("rice,toast,fish,bread"), "Sauce": pick("oil,jam,cream,gravy")}
	s := fmt.Sprintf(
		"%s %s with %s %s",
		pick("we ate,they had,i got,she took"),
		words["dish"],
		words["Sauce"],
		pick("today,again,at home,late"),
	)
	start := strings.Index(s, words[label])
	return fmt.Sprintf(`{"text":%q,"label":[[%d,%d,%q]]}`, s, start, start+len(words[label]), label)
}

func TestEachSourceSpeaksOnlyForItsOwnTypes(t *testing.T) {
	encoder, _ := filepath.Abs("../lang/encoder/testdata/bert")
	t.Chdir(t.TempDir())
	writeFile(t, "lists/meals.toml", `
exclude = ["../secret.txt"]

[[corpus]]
path = "../dishes.jsonl"
rename = { dish = "Dish" }

[[corpus]]
path = "../sauces.jsonl"
weight = 2
`)
	writeLines(t, "dishes.jsonl", 80, func(pick func(string) string) string { return meal(pick, "dish") })
	writeLines(t, "sauces.jsonl", 81, func(pick func(string) string) string { return meal(pick, "Sauce") })
	first, _ := os.ReadFile("dishes.jsonl")
	writeFile(t, "secret.txt", strings.Split(string(first), `"`)[3])

	train := "train keyphrases --learning-rate 0.004 --encoder " + encoder + " -o meals.model "
	for data, dish := range map[string]string{"--data dishes.jsonl --data sauces.jsonl": "dish", "--data lists/meals.toml": "Dish"} {
		expectRun(
			t,
			train+data,
			exitOK,
			"dishes.jsonl that it did not learn from",
			"sauces.jsonl that it did not learn from",
		)
		// Half of the texts leave each phrase unmarked. As negatives, they would keep its score near a half.
		writeFile(t, "text.txt", "they had fish with gravy late")
		expectRun(t, "keyphrases text.txt --model meals.model --threshold 0.8 --to jsonl", exitOK,
			`"text":"fish","start":9,"end":13,"type":"`+dish, `"text":"gravy","start":19,"end":24,"type":"Sauce"`)
	}
	expectRun(t, train+"--data lists/meals.toml --epochs 1", exitOK, "Texts that also stand in secret.txt")
	expectRun(t, "train keyphrases --data lists/meals.toml -o lists/meals.toml", exitUsage, "meals.toml")
}

func TestATextWithARareTypeIsNotHeldOut(t *testing.T) {
	encoder, _ := filepath.Abs("../lang/encoder/testdata/bert")
	t.Chdir(t.TempDir())
	writeFile(t, "a.jsonl", `{"text":"rice","label":[[0,4,"Dish"]]}`+"\n"+`{"text":"jam","label":[[0,3,"Sauce"]]}`)
	expectRun(
		t,
		"train keyphrases --data a.jsonl --holdout 0.5 --epochs 1 -o m --encoder "+encoder,
		exitOK,
		"Trained on 2 texts",
	)
}

func TestABadListIsExplained(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLines(t, "a.jsonl", 5, func(pick func(string) string) string { return meal(pick, "dish") })
	for list, message := range map[string]string{
		"":                       "lists no corpus",
		"[[corpus]]\nweight = 2": "corpus 1 has no path",
		"[[corpus]]\npath = 'a.jsonl'\nwieght = 2": `list.toml:3: there is no field "corpus.wieght"`,
		"[[corpus]]\npath = 'a.jsonl'\nweight = 0": "the weight 0",
		"[[corpus]]\npath = a.jsonl":               "list.toml:2:",
		"[[corpus]]\npath = 'b.jsonl'":             "b.jsonl",
	} {
		writeFile(t, "list.toml", list)
		expectRun(t, "train keyphrases --data list.toml -o m", exitFailed, message)
	}
	writeFile(t, "list.toml", "[[corpus]]\npath = 'a.jsonl'\nheads = ['to']")
	expectRun(t, "train keyphrases --data list.toml -o m", exitUsage, `has no head "to"`)
}
