package salient

import (
	"cmp"
	"maps"
	"slices"

	"github.com/salient/salient/internal/hub/dataset"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// TrainOptions say how to train. The zero value fine-tunes the built-in model, with settings that suit the data.
type TrainOptions struct {
	// Recipe is the kind of model. For any job, "finetune" trains a whole encoder, and "adapters" trains small
	// additions to one that stays as it is, which suits a large one. The default is the recipe of the model that
	// Encoder names, or else "finetune".
	//
	// The systems of the LAST paper, for emphasis, are "last-base" and "last-extended". Those of the EELECTION paper
	// type the keyphrases that Small finds: "char-cnn", "stacker", "ab-lstm", and "eelection", a vote among many of
	// each.
	Recipe string
	// Encoder is what to start from: a model as Load takes it, or a pretrained encoder of the BERT or RoBERTa family,
	// as a folder or by its name on the Hugging Face hub. The default is Small, or Best for adapters. LAST takes only a
	// pretrained encoder, by default the paper's.
	Encoder string
	// Validation documents are not learnt from. With "finetune" and "adapters", training stops when it no longer gains
	// on them and keeps the epoch that did best, and a keyphrase model calibrates its scores and picks its threshold on
	// them.
	Validation []text.Document

	Epochs       int     // zero for the recipe's choice; for LAST, the number of trees
	LearningRate float64 // at its peak; zero for the recipe's choice
	Seed         uint64  // the same seed, data and options give the same model

	// Checkpoint names a file, or for the papers' recipes a folder, in which the run keeps its state as it goes. The
	// same call then goes on from there, and gives the model that an unbroken run would. Remove it once the model is
	// saved. An ensemble reads its members from there, so after that, Load the saved one.
	Checkpoint string

	// ELMo is the folder of ELMo's official files, for LAST, or else a pretrained encoder to use in its place.
	ELMo string
	// Cache names a folder in which LAST keeps each text's embeddings, for runs that have texts in common.
	Cache string
	// CoNLLU is a file with the lemmas, tags, governors and entities of the documents, for "last-extended". Without
	// one, it learns to find them from the corpora ud-ewt and uner-ewt.
	CoNLLU string
	// Corpora is the folder of those two. The default is the one that 'salient data' fills.
	Corpora string
	// Vectors are word vectors for EELECTION, whose members take them in turn: files, or the paper's sets by name
	// (komninos, levy, glove-300, glove-100, glove-50). The default is those five.
	Vectors []string
	// Members is the make-up of an "eelection" ensemble. The zero value stands for 10, 8 and 4.
	Members Members

	Progress func(Progress)       // hears of each step
	Warn     func(message string) // hears of labels that had to be changed, and of inputs that stand in for others
}

// Members counts the members of an ensemble. The EELECTION paper had 90, 56 and 20.
type Members struct {
	Stackers, CharCNNs, ABLSTMs int
}

// input is an option that only some recipes take, as an error names it.
type input string

const (
	encoderInput input = "encoder"
	elmoInput    input = "ELMo"
	conlluInput  input = "CoNLL-U"
	vectorsInput input = "word vectors"
	membersInput input = "members"
)

// check refuses options that are out of range, or that the recipe would pass over.
func (o TrainOptions) check(recipe recipe) error {
	if o.Epochs < 0 || !(o.LearningRate >= 0 && o.LearningRate < 1) {
		return optionError("the epochs are %d and the learning rate is %v; give a count, and a rate such as 0.0001",
			o.Epochs, o.LearningRate)
	}
	if m := o.Members; min(m.Stackers, m.CharCNNs, m.ABLSTMs) < 0 {
		return optionError("the members are %+v; no count may be negative", m)
	}
	given := map[input]bool{
		encoderInput: o.Encoder != "",
		elmoInput:    o.ELMo != "",
		conlluInput:  o.CoNLLU != "",
		vectorsInput: len(o.Vectors) > 0,
		membersInput: o.Members != Members{},
	}
	for _, in := range slices.Sorted(maps.Keys(given)) {
		if given[in] && !slices.Contains(recipe.takes, in) {
			return optionError("the recipe %s takes no %s; leave that out, or choose another recipe",
				cmp.Or(o.Recipe, defaultRecipe), in)
		}
	}
	if recipe.start == nil && namesModel(o.Encoder) {
		return optionError("the recipe %s cannot start from the model %s; name a pretrained encoder",
			o.Recipe, o.Encoder)
	}
	return nil
}

func (o TrainOptions) inputs() model.Inputs {
	return model.Inputs{
		Encoder: o.Encoder, ELMo: o.ELMo, CoNLLU: o.CoNLLU, Cache: o.Cache, Vectors: o.Vectors,
		Stackers: o.Members.Stackers, CharCNNs: o.Members.CharCNNs, ABLSTMs: o.Members.ABLSTMs,
		Hub:      newClient(o.Progress),
		Treebank: func() (ud, uner string, err error) { return dataset.Treebank(o.Corpora) },
	}
}
