package laststudy

import (
	"github.com/salient/salient/internal/emphasis/last"
	"github.com/salient/salient/internal/ml/trees"
)

// block is a set of features, by its name in the paper.
type block string

// The first five are in the order of last.Embeddings.Blocks.
const (
	pieces    block = "several pieces"
	b22       block = "B22"
	elmo      block = "ELMo"
	b12       block = "B12"
	previous  block = "previous token"
	predicted block = "Pred. M1"
	lr        block = "LR"
	rep       block = "REP"
	lrBM25    block = "LR by BM25"
	repBM25   block = "REP by BM25"
)

var embeddings = []block{pieces, b22, elmo, b12, previous}

// row is a line of Table 1 or 2.
type row struct {
	name   string
	blocks []block
	params trees.Params
	// cost is the nanoseconds that a tree takes for each token that it learns.
	cost float64
	// paper has Match_1 to Match_4 and their mean on the hidden test set, when trained on train and dev and on
	// train alone.
	paper [2][]float64
}

// The rows that the study treats apart from the others.
const (
	fullBase     = "Full M1"
	fullExtended = "Full M2"
	shortDefault = "Def. 100"
	longDefault  = "Def. 6,000"
	weighted     = "Full M2, BM25"
)

func defaults(iterations int) trees.Params {
	p := trees.Defaults()
	p.NumIterations = iterations
	return p
}

var (
	table1 = []row{
		{
			name: "B22", blocks: embeddings[:2], params: last.BaseParams(), cost: 180,
			paper: [2][]float64{{.595, .735, .808, .849, .747}, {.598, .735, .809, .847, .747}},
		},
		{
			name: "B22 + ELMo", blocks: embeddings[:3], params: last.BaseParams(), cost: 300,
			paper: [2][]float64{{.602, .751, .808, .851, .753}, {.612, .749, .807, .853, .755}},
		},
		{
			name: "B22 + ELMo + B12", blocks: embeddings[:4], params: last.BaseParams(), cost: 480,
			paper: [2][]float64{{.612, .746, .813, .848, .755}, {.598, .746, .806, .849, .750}},
		},
		{
			name: fullBase, blocks: embeddings, params: last.BaseParams(), cost: 740,
			paper: [2][]float64{{.607, .748, .809, .850, .753}, {.608, .749, .807, .845, .752}},
		},
		{
			name: shortDefault, blocks: embeddings, params: defaults(100), cost: 20000,
			paper: [2][]float64{{.542, .713, .792, .842, .722}, {.545, .721, .794, .839, .725}},
		},
		{
			name: longDefault, blocks: embeddings, params: defaults(6000), cost: 20000,
			paper: [2][]float64{{.581, .720, .800, .846, .739}, {.565, .716, .793, .842, .729}},
		},
	}
	table2 = []row{
		{
			name: "Pred. M1", blocks: []block{predicted}, params: last.ExtendedParams(), cost: 40,
			paper: [2][]float64{{.600, .747, .812, .852, .753}, {.599, .743, .810, .855, .752}},
		},
		{
			name: "Pred. M1 + LR", blocks: []block{predicted, lr}, params: last.ExtendedParams(), cost: 125,
			paper: [2][]float64{{.604, .749, .809, .851, .753}, {.606, .751, .810, .851, .754}},
		},
		{
			name: "Pred. M1 + REP", blocks: []block{predicted, rep}, params: last.ExtendedParams(), cost: 50,
			paper: [2][]float64{{.602, .747, .812, .854, .754}, {.606, .747, .811, .852, .754}},
		},
		{
			name: fullExtended, blocks: []block{predicted, lr, rep}, params: last.ExtendedParams(), cost: 125,
			paper: [2][]float64{{.610, .749, .812, .853, .756}, {.595, .748, .808, .852, .751}},
		},
		{
			name: weighted, blocks: []block{predicted, lrBM25, repBM25}, params: last.ExtendedParams(), cost: 130,
		},
	}
	// figure1 is the paper's order, from worst to best.
	figure1      = []string{shortDefault, longDefault, "B22", "B22 + ELMo", "B22 + ELMo + B12", fullBase, fullExtended}
	figure1Signs = []string{"<", "<", "=", "=", "=", "<"}
)
