package salient_test

import (
	"context"
	"fmt"
	"log"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

func ExampleModel_Emphasize() {
	ctx := context.Background()
	model, err := salient.Load(ctx, salient.Small)
	if err != nil {
		log.Fatal(err)
	}
	doc, err := model.Emphasize(ctx, "It is the courage to continue that counts.", salient.EmphasisOptions{Top: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, word := range doc.Words {
		if word.Emphasized {
			fmt.Println(word.Text, word.Start, word.End)
		}
	}
	// Output: courage 10 17
}

func ExampleModel_Extract() {
	ctx := context.Background()
	model, err := salient.Load(ctx, salient.Small)
	if err != nil {
		log.Fatal(err)
	}
	doc, err := model.Extract(
		ctx,
		"We deposited zinc oxide films by atomic layer deposition (ALD) on silicon wafers.",
		salient.KeyphraseOptions{},
	)
	if err != nil {
		log.Fatal(err)
	}
	for _, phrase := range doc.Phrases {
		fmt.Printf("%s: %s\n", phrase.Type, phrase.Text)
	}
	for _, r := range doc.Relations {
		fmt.Printf("%s: %s, %s\n", r.Type, doc.Phrases[r.From].Text, doc.Phrases[r.To].Text)
	}
	// Output:
	// Material: zinc oxide films
	// Process: atomic layer deposition
	// Process: ALD
	// Material: silicon wafers
	// Synonym-of: atomic layer deposition, ALD
}

// A real model needs at least a few dozen documents, and more epochs.
func ExampleTrain() {
	docs := []text.Document{{
		Text: "Aspirin eases headache.",
		Phrases: []text.Phrase{
			{Span: text.Span{Start: 0, End: 7}, Type: "Drug"},
			{Span: text.Span{Start: 14, End: 22}, Type: "Symptom"},
		},
		Relations: []text.Relation{{Type: "Treats", From: 0, To: 1}},
	}}
	model, err := salient.Train(context.Background(), text.Keyphrases, docs, salient.TrainOptions{Epochs: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Info().PhraseTypes, model.Info().RelationTypes)
	// Output: [Drug Symptom] [Treats]
}
