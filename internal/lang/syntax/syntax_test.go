package syntax

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient/salient/internal/ml/tensors"
)

// sample is in Stanza's style, with a multiword token.
var sample = strings.ReplaceAll(`# text = Oslo doesn't sleep.
1 Oslo Oslo PROPN NNP _ 4 nsubj _ ner=S-GPE
2-3 doesn't _ _ _ _ _ _ _ ner=O
2 does do AUX VBZ _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 sleep sleep VERB VB _ 0 root _ ner=O
5 . . PUNCT . _ 4 punct _ ner=O

1 Cats cat NOUN NNS _ 2 nsubj:outer _ _
2 purred purr VERB VBD _ 0 ROOT _ _
`, " ", "\t")

func opened(t *testing.T, content string) (*Parsed, error) {
	path := filepath.Join(t.TempDir(), "texts.conllu")
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return OpenCoNLLU(path)
}

func TestBothAnnotatorsAnswerForTheCallersTokens(t *testing.T) {
	parsed, set := must(opened(t, strings.Repeat(strings.ReplaceAll(sample, "\n", " \r\n")+"\n", 20))), tensors.Set{}
	must(parsed.Imitate(t.Context())).Store(set)
	want := []Token{
		{
			"Oslo",
			"Oslo",
			"NNP",
			2,
			"nsubj",
			"LOC",
		},
		{"doesn’t", "do", "VBZ", 2, "aux", ""},
		{"sleep", "sleep", "VB", Root, "root", ""},
		{
			".",
			".",
			".",
			2,
			"punct",
			"",
		},
		{"Cats", "cat", "NNS", 5, "nsubj", ""},
		{"purred", "purr", "VBD", Root, "root", ""},
	}
	for _, a := range []Annotator{parsed, must(Load(set))} {
		if diff := cmp.Diff(want, must(a.Annotate(formsOf(want)))); diff != "" || len(must(a.Annotate(nil))) > 0 {
			t.Errorf("%T: %s", a, diff)
		}
	}
	if _, err := parsed.Annotate(
		[]string{"Dogs"},
	); err == nil ||
		!strings.Contains(err.Error(), `lacks the text "Dogs"`) {
		t.Error(err)
	}
}

func TestUnknownWordsGetTheLemmaOfTheirEnding(t *testing.T) {
	table := newEndings([]Token{
		{Form: "cats", Tag: "NNS", Lemma: "cat"},
		{Form: "dogs", Tag: "NNS", Lemma: "dog"},
		{Form: "hens", Tag: "NNS", Lemma: "hen"},
		{Form: "ponies", Tag: "NNS", Lemma: "pony"},
		{Form: "mice", Tag: "NNS", Lemma: "mouse"},
	})
	for form, want := range map[string]string{"Goats": "goat", "bunnies": "bunny", "mice": "mouse"} {
		if got := table.lemma(form, "NNS"); got != want {
			t.Errorf("%s has the lemma %q, want %q", form, got, want)
		}
	}
}

func TestTheOracleLeadsToTheGoldTree(t *testing.T) {
	for _, heads := range [][]int{{1, Root, 3, 1, 1}, {Root, 0, 1, 2}, {3, 3, 3, Root}, {2, 2, Root, 2, 5, 3}} {
		gold := make([]Token, len(heads))
		for i, head := range heads {
			gold[i].Head = head
		}
		for _, preference := range [][]int32{{3, 2, 1}, {1, 3, 2}, {1, 2, 3}} { // among the moves that cost nothing
			c := newConfiguration(len(gold))
			for !c.done() {
				costs := c.costs(gold)
				move := best(preference, func(move int) bool { return c.allows(move) && costs[move] == 0 })
				if move < 0 {
					t.Fatalf("every move towards %v has a cost: %v", heads, costs)
				}
				c.apply(move)
			}
			if diff := cmp.Diff(heads, c.heads); diff != "" {
				t.Error(diff)
			}
		}
	}
}

func TestNoNameStartsInItsInside(t *testing.T) {
	c := &classifier{weights: make([]int16, 2+marks(1)), bits: 1, classes: marks(1)}
	got := viterbi(c, [][]int32{{1, 0, 9}, {0, 0, 9}, {1, 0, 0}})
	if diff := cmp.Diff([]mark{beginning(0), beginning(0) + 1, outside}, got); diff != "" {
		t.Error(diff)
	}
}

func TestBadCoNLLUIsExplained(t *testing.T) {
	for content, want := range map[string]string{
		"":                                       "no sentences",
		"# a\r1\tb\r":                            "lone carriage return",
		"plain text":                             "line 1 has 1 columns",
		strings.Replace(sample, "\n\n", "\n", 1): "line 8 has the id",
		strings.Replace(sample, "4\taux", "_\taux", 1):   "dependency parser",
		strings.Replace(sample, "4\taux", "9\taux", 1):   "line 4 has the head 9",
		strings.Replace(sample, "0\troot", "1\troot", 1): "circle",
	} {
		if _, err := opened(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzCoNLLU(f *testing.F) {
	f.Add(sample, "Oslo doesn't sleep")
	f.Fuzz(func(t *testing.T, content, text string) {
		if p, err := opened(t, content); err == nil {
			if tokens, err := p.Annotate(strings.Fields(text)); err == nil && len(tokens) != len(strings.Fields(text)) {
				t.Errorf("%d tokens for %q", len(tokens), text)
			}
		}
	})
}
