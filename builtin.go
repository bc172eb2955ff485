package salient

import (
	_ "embed"
	"maps"
	"slices"

	"github.com/salient/salient/internal/model"
)

// The models that are built into every program that imports this package. Each does every job.
const (
	// Small is fast, and needs no network and no files.
	Small = "small"
	// Best is more accurate, and some twenty times slower. It is an ensemble of Small and of adapters on roberta-large,
	// whose encoders are downloaded once (1.5 GB).
	Best = "best"
	// Multilingual reads some fifty languages. It adapts paraphrase-multilingual-MiniLM-L12-v2, which is downloaded
	// once (480 MB).
	Multilingual = "multilingual"
)

var (
	//go:embed models/small/emphasis.safetensors
	smallEmphasisShard []byte
	//go:embed models/small/keyphrases.safetensors
	smallPhrasesShard []byte
	//go:embed models/small/shared.safetensors
	smallSharedShard []byte

	//go:embed models/best/emphasis.safetensors
	bestEmphasisShard []byte
	//go:embed models/best/keyphrases.safetensors
	bestPhrasesShard []byte

	//go:embed models/multilingual.safetensors
	multilingualShard []byte
)

// builtIn has the shards of each built-in model.
var builtIn = map[string][][]byte{
	Small:        {smallEmphasisShard, smallPhrasesShard, smallSharedShard},
	Best:         {bestEmphasisShard, bestPhrasesShard},
	Multilingual: {multilingualShard},
}

// BuiltInModels returns the names of the models that are built in, with [Small] first.
func BuiltInModels() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(builtIn)), func(name string) bool { return name == Small })
	return append([]string{Small}, others...)
}

// readBuiltIn puts Small's parts behind those of Best. They are members of its ensembles, and do alone what it has not
// learnt.
func readBuiltIn(name string) (model.File, error) {
	file, err := model.Trusted(builtIn[name]...)
	if err != nil {
		return model.File{}, err
	}
	for i := range file.Parts {
		file.Parts[i].EnglishOnly = name == Small || name == Best
	}
	if name != Best {
		return file, nil
	}
	small, err := readBuiltIn(Small)
	for _, part := range small.Parts {
		part.Name = Small + "-" + part.Name
		file.Parts = append(file.Parts, part)
	}
	return file, err
}
