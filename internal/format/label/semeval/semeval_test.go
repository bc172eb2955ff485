package semeval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

const corpus = "A_7_0\tDo\tO|B\t1|0|1\t0.5\tVB\t \r\n" +
	"A_7_1\tn't\tO|O\t0|0|2\t0.0\tRB\t \r\n" +
	"\t\t\r\nA_7_2\t-LRB-\tO|O\t0|0|2\t0.0\t-LRB-\t \r\n" +
	"A_7_3\tblink\tB|B\t2|0|0\t1.0\tVB\t \r\n" +
	"\r\n \r\nB_8_0\tGo\tB|B\t2|0|0\t1.0\tVB"

func records(content string, labels bool) (all []format.Record) {
	for rec, err := range read(format.Input{Reader: strings.NewReader(content), Name: "f.txt"}, format.ReadOptions{Labels: labels}) {
		if err != nil {
			rec.Err = err
		}
		all = append(all, rec)
	}
	return all
}

func submission(t testing.TB, recs ...format.Record) string {
	t.Helper()
	var out strings.Builder
	w := writer{&out, func(message string) { out.WriteString("warning: " + message) }}
	for _, rec := range recs {
		if err := w.Write(rec); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func TestNaturalForm(t *testing.T) {
	for tokens, want := range map[string]string{
		"`` I ca n't , you CAN NOT ... '' she said .":      `"I can't, you CANNOT..." she said.`,
		"Only $ 5 -LRB- 20 % off -RRB- for # 1 , ages 7 +": "Only $5 (20% off) for #1, ages 7+",
		"Say ` yes ' to the cats ' toys ; get ' em !":      "Say 'yes' to the cats' toys; get 'em!",
		`It 's " odd " -- we gon na see`:                   `It's "odd" -- we gonna see`,
	} {
		var in []token
		for form := range strings.FieldsSeq(tokens) {
			in = append(in, token{form: form})
		}
		if got, _ := naturalForm(in); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestScoresAreRead(t *testing.T) {
	docs := records(corpus, true)
	if got, want := fmt.Sprint(docs[0].ID, "|", docs[0].Text, docs[0].Words),
		"A_7|Don't (blink[{{0 2} Do 0.5 false} {{2 5} n't 0 false} {{6 7} ( 0 false} {{7 12} blink 1 false}]"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestSubmissionKeepsIdsAndTokens(t *testing.T) {
	recs := records(corpus, true)
	recs[0].Words[1].Score = 3e-9
	want := "A_7_0\tDo\t0.500000000000\nA_7_1\tn't\t0.000000003000\nA_7_2\t-LRB-\t0.000000000000\nA_7_3\tblink\t1.000000000000\n\n" +
		"B_8_0\tGo\t1.000000000000\n\n"
	if got := submission(t, recs...); got != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestSubmissionFromAnotherFormat(t *testing.T) {
	doc := text.Document{ID: "my text", Words: []text.Word{{Text: "depo-\nsition", Score: 0.25}}}
	got := submission(t, format.Record{Document: doc}, format.Record{Document: text.Document{ID: "2"}})
	if !strings.HasPrefix(got, "my_text_0\tdeposition\t0.250000000000\n\nwarning: text 2 has no words") {
		t.Errorf("got %q", got)
	}
}

func TestABadLineSpoilsOnlyItsText(t *testing.T) {
	for line, want := range map[string]string{
		"A_1":            "no token",
		"A_1\tb":         "no score",
		"A_1\tb\tNaN":    `"NaN"`,
		"A_1\tb\t1\t2":   "4 columns",
		"B_0\tb\t0.5\t ": "blank line",
	} {
		recs := records("A_0\ta\t0.5\n"+line+"\n\nC_0\tc\t1\n", true)
		if got := fmt.Sprint(recs[0].Err); !strings.HasPrefix(got, "f.txt:2: ") || !strings.Contains(got, want) ||
			recs[1].Text != "c" {
			t.Errorf("%q: %s, then %q", line, got, recs[1].Text)
		}
	}
	if recs := records("A_0\ta\n\nB_0\tb\n", true); len(recs) != 1 || recs[0].Err == nil {
		t.Errorf("asked for its labels, a test file gave %+v, want one error", recs)
	}
	if rec := records("\nA_0\ta\t \n", false)[0]; rec.Err != nil || rec.Text != "a" {
		t.Errorf("a test file gave %q, %v", rec.Text, rec.Err)
	}
}

func TestSniff(t *testing.T) {
	for head, want := range map[string]bool{
		corpus: true, "\nS_0_0\tWe\t \n": true,
		"": false, "Dream big\n": false, "id\ttext\n1\tGo\n": false, "doc_0\tDream big\ndoc_1\tGo on\n": false,
	} {
		if sniff([]byte(head)) != want {
			t.Errorf("sniff(%q) is not %v", head, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(corpus)
	f.Add("a_0\t`\t1\na_1\t'\t0\n")
	f.Fuzz(func(t *testing.T, content string) {
		sniff([]byte(content))
		for _, rec := range records(content, true) {
			if rec.Err != nil {
				continue
			}
			for _, w := range rec.Words {
				if w.In(rec.Text) != w.Text {
					t.Fatalf("%+v is not in %q", w, rec.Text)
				}
			}
			if again := records(submission(t, rec), true); len(again) != 1 || again[0].Text != rec.Text {
				t.Fatalf("%q came back as %+v", rec.Text, again)
			}
		}
	})
}
