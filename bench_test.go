package salient_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/text"
)

const poster = "It is the courage to continue, day after day, that counts."

func BenchmarkEmphasize(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		must(small().Emphasize(b.Context(), poster, salient.EmphasisOptions{}))
	}
}

func BenchmarkEmphasize256(b *testing.B) {
	docs := slices.Repeat([]text.Document{{Text: poster}}, 256)
	b.ReportAllocs()
	for b.Loop() {
		must(small().EmphasizeAll(b.Context(), docs, salient.EmphasisOptions{}))
	}
}

func BenchmarkExtract16(b *testing.B) {
	docs := slices.Repeat([]text.Document{{Text: strings.Repeat(abstract, 6)}}, 16)
	b.ReportAllocs()
	for b.Loop() {
		must(small().ExtractAll(b.Context(), docs, salient.KeyphraseOptions{}))
	}
}

func BenchmarkFineTune(b *testing.B) {
	doc := must(small().Emphasize(b.Context(), poster, salient.EmphasisOptions{}))
	for b.Loop() {
		must(
			salient.Train(
				b.Context(),
				text.Emphasis,
				slices.Repeat([]text.Document{doc}, 512),
				salient.TrainOptions{Epochs: 2},
			),
		)
	}
}
