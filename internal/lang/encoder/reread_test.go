package encoder

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient/internal/ml/nn"
)

// ownTokenStates is what an encoder gives for the tokens of a text that fits one window.
func ownTokenStates(e *Encoder, s string) []float32 {
	r := e.Read(s)
	batch := e.Stack(e.Windows(r, 0, rereadCut))
	var rows []nn.Range
	for _, token := range r.Tokens {
		rows = append(rows, batch.Rows(0, token.Pieces))
	}
	g := nn.NewGraph(1)
	return g.Pick(e.Encode(g, batch.IDs, batch.Texts, nil), rows).Data
}

func rereadStates(e *Encoder, others []Window) *nn.Tensor {
	g := nn.NewGraph(1)
	batch, rows := e.Reread(others)
	return g.Pick(e.Encode(g, batch.IDs, batch.Texts, nil), rows)
}

func TestRereadGivesTheStatesOfTheSameTokens(t *testing.T) {
	first, second := must(Open("testdata/roberta", nn.Int8)), must(Open("testdata/bert", nn.Int8))
	sentences := []string{"Thin ﬁlms  cool fast.", "We dried them."}
	reading := first.Read("Go. " + strings.Join(sentences, " "))
	var windows []Window
	var want []float32
	for i, sentence := range sentences {
		lo := slices.IndexFunc(reading.Tokens, func(t Token) bool { return t.Sentence == i+1 })
		seen := nn.Range{Lo: lo, Hi: reading.sentenceEnd(lo)}
		windows = append(windows, Window{Reading: reading, Seen: seen, Core: seen})
		want = append(want, ownTokenStates(second, sentence)...)
	}
	if got := rereadStates(second, windows); !slices.Equal(got.Data, want) {
		t.Errorf("the %d rows are not the second encoder's own %d", got.Rows, len(want)/got.Cols)
	}
}

func TestRereadTakesAWindowThatIsTooLongForIt(t *testing.T) {
	first, second := must(Open("testdata/roberta", nn.Int8)), must(Open("testdata/bert", nn.Int8))
	reading := first.Read(strings.Repeat("small steps every day ", second.Positions))
	all := nn.Range{Hi: len(reading.Tokens)}
	got := rereadStates(second, []Window{{Reading: reading, Seen: all, Core: all}})
	if got.Rows != all.Len() {
		t.Fatalf("got %d rows for %d tokens", got.Rows, all.Len())
	}
	for i := range got.Rows {
		if slices.Max(got.Row(i)) == 0 {
			t.Errorf("token %d has no state", i)
		}
	}
}
