package eelection

import (
	"math"
	"testing"

	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// The first release's models were padded after the phrase, and name no layout. The answers here are that release's own.
// The phrases have almost no context, so they decide the answers, and a member that read them otherwise would differ.
func TestReleasedModelsGiveTheSameTypesToTheSameSpans(t *testing.T) {
	type answer struct {
		class string
		score float64
	}
	phrases := []string{"rice", "oil", "hot jam", "so very thin hot toast jam"}
	for recipe, want := range map[string][]answer{
		"stacker":   {{"Dish", 0.8084}, {"Dish", 0.7569}, {"Dish", 0.768}, {"Dish", 0.7916}},
		"ab-lstm":   {{"Sauce", 0.8978}, {"Sauce", 0.981}, {"Sauce", 0.9801}, {"Sauce", 0.9315}},
		"char-cnn":  {{"Dish", 0.5225}, {"Sauce", 0.9882}, {"Sauce", 0.9931}, {"Sauce", 0.8621}},
		"eelection": {{"Dish", 0.895}, {"Dish", 0.8694}, {"Dish", 0.8741}, {"Dish", 0.8864}},
	} {
		typer := must(Load(must(model.Open("../../../testdata/models/keyphrases-" + recipe)).Parts[0]))
		for i, phrase := range phrases {
			docs := []text.Document{marked("try "+phrase, phrase, "")}
			must(0, typer.Type(t.Context(), docs))
			if got := docs[0].Phrases[0]; got.Type != want[i].class || math.Abs(got.Score-want[i].score) > 0.002 {
				t.Errorf("%s gives %q the type %s with %.4f, want %v", recipe, phrase, got.Type, got.Score, want[i])
			}
		}
	}
}
