package subword

// wordMark stands for the space before a word.
const wordMark = '▁'

// splitMetaspace is the pre-tokeniser of SentencePiece. It splits a text at white space and before each wordMark, and
// calls visit for each word with a wordMark in front. The first word of an attached text gets none.
func splitMetaspace(text []aligned, attached bool, visit func(word []aligned)) {
	word := make([]aligned, 0, 32)
	flush := func() {
		if len(word) > 0 {
			visit(word)
		}
		word = word[:0]
	}
	for i, c := range text {
		switch {
		case classOf(c.r)&space != 0:
			flush()
			continue
		case c.r == wordMark:
			flush()
		case len(word) == 0 && (i > 0 || !attached):
			word = append(word, aligned{wordMark, c.start, c.end})
		}
		word = append(word, c)
	}
	flush()
}
