// Package subword cuts text into the pieces that BERT and RoBERTa encoders read: WordPiece and byte-level BPE,
// described by a tokenizer.json file.
//
// Ids and offsets equal those of Hugging Face's tokenizers library, with special tokens, truncation and padding
// turned off; tools/subword_golden.py makes the reference values. A literal "[SEP]" or "<s>" in a text is plain text.
//
// One difference is known. Before it strips accents, the reference sorts each run of combining marks, and the few
// marks that are not accents (such as the stems of musical notes) then take their neighbours' offsets. Here every
// mark keeps its place.
package subword

// Piece is one token and the bytes of the text that it stands for, end exclusive.
//
// Pieces come in order and start and end between characters, but do not tile the text. WordPiece skips spaces,
// control characters and stripped accents. Pieces that share a character each cover all of it. In BPE, a piece
// leaves out the space before its word, so a piece of nothing but spaces is empty.
type Piece struct {
	ID         int32
	Start, End int
}

// Tokenizer cuts text into pieces. It is safe for concurrent use.
type Tokenizer struct {
	model                model
	size                 int
	first, last, unknown int32
}

// model is one of the two algorithms, with its vocabulary.
type model interface {
	append(dst []Piece, s string) []Piece
	marshal(w *writer)
}

// maxSize bounds the ids, and with them the memory that a damaged file can claim. It is four times the largest
// multilingual vocabularies.
const maxSize = 1 << 21

// Append adds the pieces of s to dst, without special tokens, and returns the extended slice.
// WordPiece skips bytes that are not UTF-8, and BPE encodes them as they are.
func (t *Tokenizer) Append(dst []Piece, s string) []Piece {
	return t.model.append(dst, s)
}

// Specials returns the ids that open and close a sequence, and the one for what the vocabulary lacks:
// [CLS], [SEP] and [UNK], or <s>, </s> and <unk>.
func (t *Tokenizer) Specials() (first, last, unknown int32) {
	return t.first, t.last, t.unknown
}

// Size returns the highest id plus one.
func (t *Tokenizer) Size() int {
	return t.size
}
