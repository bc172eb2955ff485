package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	studyreport "github.com/salient/salient/internal/study/report"
)

// inTinyCorpora moves to a folder with data/, in which the food is always what matters, and with a tiny encoder.
func inTinyCorpora(t *testing.T) {
	files := map[string]string{"vectors.txt": "rice 1 0\ntoast 0.9 0.2\nboiling 0 1\nfrying 0.1 0.9\nsupper -1 0\n"}
	for _, name := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		content, err := os.ReadFile("../lang/encoder/testdata/bert/" + name)
		if err != nil {
			t.Fatal(err)
		}
		files["bert/"+name] = string(content)
	}
	for split, texts := range map[string][2]int{"train": {0, 120}, "dev": {120, 135}, "test": {135, 140}} {
		for i := texts[0]; i < texts[1]; i++ {
			food, way := []string{"rice", "toast"}[i%2], []string{"boiling", "frying"}[i/2%2]
			words, lines := []string{
				"We",
				"had",
				fmt.Sprint(i),
				food,
				"today",
			}, "data/emphasis/"+strings.Replace(
				split,
				"test",
				"test_data",
				1,
			)+".txt"
			for j, word := range words {
				label := map[bool]string{true: "\t1", false: "\t0"}[word == food]
				if split == "test" {
					label = ""
				}
				files[lines] += fmt.Sprintf("S_%d_%d\t%s%s\n", i, j, word, label)
				files["data/ud-ewt/en_ewt-ud-"+split+".conllu.gz"] += fmt.Sprintf(
					"%d\t%s\t%[2]s\tX\tNN\t_\t%d\tdep\t_\t_\n",
					j+1,
					word,
					j,
				)
				files["data/uner-ewt/en_ewt-ud-"+split+".iob2.gz"] += fmt.Sprintf("%d\t%s\tO\t-\t-\n", j+1, word)
			}
			for _, name := range []string{lines, "data/ud-ewt/en_ewt-ud-" + split + ".conllu.gz", "data/uner-ewt/en_ewt-ud-" + split + ".iob2.gz"} {
				files[name] += "\n"
			}
			files["data/unlabelled/arxiv-"+food+".jsonl"] += fmt.Sprintf("{\"text\":\"%s %d\"}\n", food, i)
			if name := fmt.Sprintf("data/scienceie/%s/%d", split, i); i >= 100 {
				files[name+".txt"] = fmt.Sprintf("supper is %s %s %d", way, food, i)
				files[name+".ann"] = fmt.Sprintf(
					"T1\tTask 0 6\tsupper\nT2\tProcess 10 %d\t%s\nT3\tMaterial %d %d\t%s\n",
					10+len(way),
					way,
					11+len(way),
					11+len(way+food),
					food,
				)
			}
		}
	}
	t.Chdir(t.TempDir())
	for name, content := range files {
		var file bytes.Buffer
		if packer := gzip.NewWriter(&file); strings.HasSuffix(name, ".gz") {
			fmt.Fprint(packer, content)
			packer.Close()
			content = file.String()
		}
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
}

// figure returns a cell of the first table in a section of a report.
func figure(t *testing.T, dir, section, row string, column int) studyreport.Cell {
	t.Helper()
	var r studyreport.Report
	if data, err := os.ReadFile(
		filepath.Join(dir, studyreport.JSONFile),
	); err != nil ||
		json.Unmarshal(data, &r) != nil {
		t.Fatal("no report in", dir)
	}
	for _, s := range r.Sections {
		for i := 0; s.ID == section && i < len(s.Tables[0].Rows); i++ {
			if s.Tables[0].Rows[i].Name == row {
				return s.Tables[0].Rows[i].Cells[column]
			}
		}
	}
	t.Fatalf("%s has no row %q", section, row)
	return studyreport.Cell{}
}

func TestReproduceLAST(t *testing.T) {
	inTinyCorpora(t)
	const command = "reproduce last --data data --encoder bert --elmo bert --with small --quick -o out"
	expectRun(t, command, exitOK, "Expected time", "report.html")
	if cell := figure(
		t,
		"out",
		"table-2",
		"Full M2",
		0,
	); *cell.Value != 1 || *cell.Paper != 0.610 ||
		figure(t, "out", "table-2", "small", 9).Value == nil {
		t.Errorf("Match_1 is %v beside %v", *cell.Value, *cell.Paper)
	}
	if submission, _ := os.ReadFile("out/submission.txt"); !bytes.Contains(submission, []byte("S_139_3\ttoast\t0.9")) {
		t.Errorf("the submission is\n%s", submission)
	}
	expectRun(t, command, exitOK, "Resuming")
	expectRun(t, command+" --seed 2", exitFailed, "holds another run")
	expectRun(t, "reproduce last --data nowhere -o other", exitFailed, "salient data pull")
}

func TestReproduceEELECTION(t *testing.T) {
	inTinyCorpora(t)
	const command = "reproduce eelection --data data --vectors vectors.txt --with small --quick -o out --members "
	expectRun(t, command+"1/1/1", exitOK, "report.html")
	if cell := figure(t, "out", "table-2", "Majority", 1); *cell.Value != 100 || *cell.Paper != 69 {
		t.Errorf("the vote has %v beside %v", *cell.Value, *cell.Paper)
	}
	figure(t, "out", "section-5", "with the document’s field", 0)
	expectRun(t, command+"2/1/1", exitOK, "Resuming: 10 of 12 steps")
	expectRun(t, command+"2/0/1", exitUsage, "at least one of each")
	expectRun(t, command+"many", exitUsage, "such as 10/8/4")
}

func TestCrossValidationFeedsCompare(t *testing.T) {
	inTinyCorpora(t)
	const command = "cross-validate keyphrases --data data --given spans --folds 3 --recipe char-cnn "
	expectRun(t, command+"--epochs 10 -o good", exitOK, "classify      1.000", "gold \\ predicted")
	expectRun(t, command+"--epochs 1 --learning-rate 1e-9 -o bad", exitOK, "report.html")
	expectRun(
		t,
		"compare keyphrases --gold data/scienceie/train good/predictions.jsonl bad/predictions.jsonl --permutations 99 --to json",
		exitOK,
		`"p_value":0.01,`,
	)
	expectRun(
		t,
		"eval keyphrases --gold data/scienceie/train --pred bad/predictions.jsonl --report errors",
		exitOK,
		"overall",
	)
	if a, b := figure(
		t,
		"errors",
		"scores",
		"all texts",
		1,
	), figure(
		t,
		"bad",
		"scores",
		"all texts",
		1,
	); *a.Value != *b.Value ||
		*a.Value > 0.9 {
		t.Errorf("the same predictions score %v and %v", *a.Value, *b.Value)
	}
}

func TestAnEnsembleIsSavedAsAFolder(t *testing.T) {
	inTinyCorpora(t)
	const command = "train keyphrases --data data --recipe eelection --vectors vectors.txt --members 1/1/0 -o vote"
	expectRun(t, command, exitOK, "has no vector for", "Trained on 18")
	expectRun(t, "eval keyphrases --gold data/scienceie/test --model vote --given spans", exitOK, "classify      1.000")
	expectRun(t, command, exitUsage, "which exists")
}
