package eelectionstudy

import (
	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/text"
)

// The paper's numbers, in per cent.
var (
	paperTypes  = []string{text.Material, text.Process, text.Task}
	paperShares = [2][]float64{{40, 44, 16}, {44, 47, 9}}
	// families are in the order in which the ensembles add them. Each has its mean, maximum and minimum, and the same
	// when trained on dev alone.
	families = []struct {
		eelection.Family
		name  string
		paper []float64
	}{
		{eelection.Stacker, "Stackers", []float64{67.11, 68, 65, 61.57, 64, 59}},
		{eelection.CharCNN, "CNNs", []float64{64.08, 65, 60, 58.32, 61, 54}},
		{eelection.ABLSTM, "AB-LSTMs", []float64{59.12, 64, 56}},
	}
	paperMajority = []float64{69, 69, 68, 63, 63, 62}
	// paperByClass has each ensemble's F1 by class, and for the last also macro F1, classify and overall.
	paperByClass   = [][]float64{{76, 71, 46}, {76, 72, 46}, {77, 72, 47, 65.33, 72, 69}}
	paperConfusion = [][]int{{710, 194, 0}, {218, 708, 28}, {22, 105, 67}}
	// paperByVectors has the stackers' mean, the same on dev alone, and the AB-LSTMs' where the paper gives it.
	paperByVectors = map[string][]float64{
		"komninos":  {67.77, 63.83},
		"levy":      {67.61, 62.50, 57.80},
		"glove-300": {67.38, 60.80},
		"glove-100": {65.77, 59.50, 60.35},
		"glove-50":  {66.88, 61},
	}
)
