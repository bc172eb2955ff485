package subword

import (
	"cmp"
	"encoding/json"
	"errors"
)

// metaspaceSteps is the pre-tokenizer that splitMetaspace follows.
const metaspaceSteps = "WhitespaceSplit, Metaspace"

// sentencePiece returns the whole Tokenizer of a Unigram file.
func (f *tokenizerFile) sentencePiece() (*Tokenizer, error) {
	steps := f.PreTokenizer.Pretokenizers
	if len(steps) != 2 {
		return nil, unsupported("pre-tokenizer", f.PreTokenizer.Type)
	}
	if err := steps[1].checkMetaspace(); err != nil {
		return nil, err
	}
	if f.Model.ByteFallback {
		return nil, unsupported("byte_fallback", "true")
	}
	normalizer, ok := newCharsMap(string(f.Normalizer.CharsMap))
	if !ok {
		return nil, errors.New("the tokenizer's precompiled_charsmap is damaged")
	}
	tokens, scores, ok := scoredTokens(f.Model.Vocab)
	if !ok {
		return nil, errors.New("the tokenizer's model.vocab is not a list of tokens and their scores")
	}
	if id := f.Model.UnkID; id == nil || *id < 0 || *id >= len(tokens) {
		return nil, errors.New("the tokenizer's unk_id is not the id of one of its tokens")
	}
	f.Model.UnkToken = tokens[*f.Model.UnkID]
	vocabulary := make(map[string]int32, len(tokens))
	for id, token := range tokens {
		vocabulary[token] = int32(id)
	}
	t, err := f.specials(vocabulary)
	if err != nil {
		return nil, err
	}
	t.model = sentencePiece{normalizer, newUnigram(tokens, scores, t.unknown)}
	return t, nil
}

func (p preTokenizer) checkMetaspace() error {
	switch {
	case p.Replacement != string(wordMark):
		return unsupported("replacement", p.Replacement)
	case cmp.Or(p.PrependScheme, "always") != "always":
		return unsupported("prepend_scheme", p.PrependScheme)
	case p.PrependScheme == "" && !p.AddPrefixSpace:
		return unsupported("add_prefix_space", "false")
	case p.Split != nil && !*p.Split:
		return unsupported("split", "false")
	}
	return nil
}

// scoredTokens reads pairs such as ["▁the", -3.5].
func scoredTokens(vocab json.RawMessage) (tokens []string, scores []float64, ok bool) {
	var pairs [][2]any
	if json.Unmarshal(vocab, &pairs) != nil {
		return nil, nil, false
	}
	tokens, scores = make([]string, len(pairs)), make([]float64, len(pairs))
	for id, pair := range pairs {
		if tokens[id], ok = pair[0].(string); !ok {
			return nil, nil, false
		}
		if scores[id], ok = pair[1].(float64); !ok {
			return nil, nil, false
		}
	}
	return tokens, scores, ok
}
