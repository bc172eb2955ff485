package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salient/salient"
)

// registerRecipe gives a command that trains the flags that say how.
func registerRecipe(cmd *cobra.Command, opts *salient.TrainOptions) {
	flags := cmd.Flags()
	flags.StringVar(&opts.Recipe, "recipe", "",
		"the `RECIPE`, from those above (default: that of the model to start from, or finetune)")
	flags.StringVar(&opts.Encoder, "encoder", "",
		"the `ENCODER` to start from: a model, a folder or a name on the Hugging Face hub "+
			"(default: small, best for adapters, the paper's for LAST)")
	flags.Var(countFlag{&opts.Epochs}, "epochs", "passes over the data, or LAST's trees (default: the recipe's choice)")
	flags.Float64Var(&opts.LearningRate, "learning-rate", 0, "the `RATE` at its peak (default: the recipe's choice)")
	flags.Uint64Var(&opts.Seed, "seed", 1, "the seed `N`; the same seed gives the same model")
	registerLAST(cmd, &opts.ELMo, &opts.CoNLLU)
	registerEELECTION(cmd, &opts.Vectors, &opts.Members)
}

const recipesHelp = `Recipes:
  finetune        any job: all of a small encoder
  adapters        any job: small additions to a large encoder
  last-base       emphasis: the LAST paper's boosted trees on embeddings
  last-extended   emphasis: the same, and more trees on the context
  char-cnn, stacker, ab-lstm
                  keyphrases: the EELECTION paper's three ways to type a span
  eelection       keyphrases: a vote among many of those, saved as a folder`

func registerLAST(cmd *cobra.Command, elmo, conllu *string) {
	cmd.Flags().StringVar(elmo, "elmo", "",
		"for LAST, the `PATH` of ELMo's official files, or an encoder in its place (default: bert-base-cased)")
	cmd.Flags().StringVar(conllu, "conllu", "",
		"for LAST's extended system, a `FILE` with another program's parses of the texts")
}

func registerEELECTION(cmd *cobra.Command, vectors *[]string, members *salient.Members) {
	cmd.Flags().StringArrayVar(vectors, "vectors", nil,
		"for EELECTION, a `FILE` of word vectors, or komninos, levy, glove-300, glove-100 or glove-50; "+
			"may be repeated (default: those five)")
	cmd.Flags().Var(membersFlag{members}, "members",
		"for EELECTION, how many stackers, CNNs and AB-LSTMs (default: 10/8/4; the paper had 90/56/20)")
}

type membersFlag struct{ *salient.Members }

func (membersFlag) Type() string { return "N/N/N" }

func (f membersFlag) String() string {
	if *f.Members == (salient.Members{}) {
		return ""
	}
	return fmt.Sprintf("%d/%d/%d", f.Stackers, f.CharCNNs, f.ABLSTMs)
}

func (f membersFlag) Set(value string) error {
	wrong := errors.New("give the numbers of stackers, CNNs and AB-LSTMs, such as 10/8/4")
	counts := strings.Split(strings.ReplaceAll(value, ",", "/"), "/")
	if len(counts) != 3 {
		return wrong
	}
	for i, count := range []*int{&f.Stackers, &f.CharCNNs, &f.ABLSTMs} {
		n, err := strconv.ParseUint(counts[i], 10, 16)
		if err != nil {
			return wrong
		}
		*count = int(n)
	}
	if f.String() == "" {
		return wrong
	}
	return nil
}
