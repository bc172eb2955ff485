package encoder

import (
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/tensors"
)

const (
	// wordsTensor is our name for the table of pieces, and pretrainedWords is Hugging Face's.
	wordsTensor, pretrainedWords = "encoder.words", "embeddings.word_embeddings.weight"
	// blockRows is how many of its rows are resident as floats at once.
	blockRows = 1 << 13
)

// roundWords adds the table of pieces to set, in integers. In floats, that of a multilingual encoder takes 400 to
// 800 MB, so it is rounded a block at a time.
func (f folder) roundWords(set tensors.Set) error {
	rows, width := f.c.Vocabulary, f.c.Width
	var table *nn.Rounding
	for first := 0; first < rows; first += blockRows {
		err := f.use(func(from tensors.Set) error {
			words, err := from.Get(pretrainedWords, rows, width)
			if err != nil {
				return err
			}
			if table == nil { // only now is the size known to be true
				table = nn.NewRounding(rows, width)
			}
			rowBytes := len(words.Bytes) / rows
			words.Bytes = words.Bytes[first*rowBytes : min(rows, first+blockRows)*rowBytes]
			return table.Add(words)
		})
		if err != nil {
			return err
		}
	}
	table.Store(set, wordsTensor)
	return nil
}
