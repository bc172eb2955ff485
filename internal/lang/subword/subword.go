// Package subword cuts text into the pieces that BERT and RoBERTa encoders read: WordPiece, byte-level BPE and
// Unigram, described by a tokenizer.json file.
//
// Ids and offsets equal those of Hugging Face's tokenizers library, with special tokens, truncation and padding
// turned off; tools/subword_golden.py makes the reference values. A literal "[SEP]" or "<s>" in a text is plain text,
// except to Unigram, which has those among its pieces.
//
// One difference is known. Before it strips accents, the reference sorts each run of combining marks, and the few
// marks that are not accents (such as the stems of musical notes) then take their neighbours' offsets. Here every
// mark keeps its place.
package subword

// Piece is one token and the bytes of the text that it stands for, end exclusive.
//
// Pieces come in order and start and end between characters, but do not tile the text. WordPiece skips spaces,
// control characters and stripped accents. Pieces that share a character each cover all of it. In BPE, a piece
// leaves out the space before its word, so a piece of nothing but spaces is empty. In Unigram, a piece that only marks
// the start of a word covers the word's first character.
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

// model is one of the three algorithms, with its vocabulary.
type model interface {
	append(dst []Piece, s string) []Piece
	// appendPart adds the pieces of s[start:] as they are spelt after s[:start]. Their offsets count from origin.
	appendPart(dst []Piece, s string, start int) (pieces []Piece, origin int)
	marshal(w *writer)
}

// maxSize bounds the ids, and with them the memory that a damaged file can claim. It is four times the largest
// multilingual vocabularies.
const maxSize = 1 << 21

// Append adds the pieces of s to dst, without special tokens, and returns the extended slice.
// WordPiece skips bytes that are not UTF-8, BPE encodes them as they are, and Unigram reads each as U+FFFD.
func (t *Tokenizer) Append(dst []Piece, s string) []Piece {
	return t.model.append(dst, s)
}

// AppendPart is Append for s[start:end] as a part of s, so that a caller can choose where pieces must end. The part
// starts a word only if it starts s or follows a space. Offsets are those of s.
func (t *Tokenizer) AppendPart(dst []Piece, s string, start, end int) []Piece {
	first := len(dst)
	dst, origin := t.model.appendPart(dst, s[:end], start)
	for i := range dst[first:] {
		dst[first+i].Start += origin
		dst[first+i].End += origin
	}
	return dst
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
