package study

import (
	"slices"

	"github.com/salient/salient/internal/keyphrase"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

// Confusion counts the pairs of gold and predicted type, over the spans that both have.
func Confusion(gold, predicted []text.Document) report.Matrix {
	m := report.Matrix{Labels: []string{}, Counts: [][]int{}}
	pairs := map[[2]string]int{}
	for i := range gold {
		predictedTypes := keyphrase.TypesBySpan(predicted[i])
		for span, goldType := range keyphrase.TypesBySpan(gold[i]) {
			if predictedType, ok := predictedTypes[span]; ok {
				pairs[[2]string{goldType, predictedType}]++
				m.Labels = append(m.Labels, goldType, predictedType)
			}
		}
	}
	slices.Sort(m.Labels)
	m.Labels = slices.Compact(m.Labels)
	for _, goldType := range m.Labels {
		var row []int
		for _, predictedType := range m.Labels {
			row = append(row, pairs[[2]string{goldType, predictedType}])
		}
		m.Counts = append(m.Counts, row)
	}
	return m
}
