package subword

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// tokenizerFile is the part of tokenizer.json that matters here.
type tokenizerFile struct {
	AddedTokens []struct {
		ID      int32
		Content string
		Special bool
	} `json:"added_tokens"`
	Normalizer struct {
		Type               string
		CleanText          bool  `json:"clean_text"`
		HandleChineseChars bool  `json:"handle_chinese_chars"`
		StripAccents       *bool `json:"strip_accents"`
		Lowercase          bool
		CharsMap           []byte `json:"precompiled_charsmap"`
	}
	PreTokenizer  preTokenizer  `json:"pre_tokenizer"`
	PostProcessor postProcessor `json:"post_processor"`
	Model         struct {
		Type         string // absent from old files
		Vocab        json.RawMessage
		Merges       []json.RawMessage // each "a b" or ["a", "b"]
		UnkToken     string            `json:"unk_token"`
		Prefix       string            `json:"continuing_subword_prefix"`
		Suffix       string            `json:"end_of_word_suffix"`
		MaxChars     int               `json:"max_input_chars_per_word"`
		IgnoreMerges bool              `json:"ignore_merges"`
		UnkID        *int              `json:"unk_id"`
		ByteFallback bool              `json:"byte_fallback"`
	}
}

type preTokenizer struct {
	Type           string
	AddPrefixSpace bool  `json:"add_prefix_space"`
	UseRegex       *bool `json:"use_regex"`
	Replacement    string
	PrependScheme  string `json:"prepend_scheme"` // absent from old files
	Split          *bool
	Pretokenizers  []preTokenizer // the steps of a Sequence
}

// steps returns the pre-tokenizer's type, or those of a Sequence's steps.
func (p preTokenizer) steps() string {
	if len(p.Pretokenizers) < 2 {
		return p.Type
	}
	var types []string
	for _, step := range p.Pretokenizers {
		types = append(types, step.Type)
	}
	return strings.Join(types, ", ")
}

type postProcessor struct {
	Type           string
	TrimOffsets    bool      `json:"trim_offsets"`
	AddPrefixSpace bool      `json:"add_prefix_space"`
	Cls, Sep       [1]string // the token; its id follows in the file
	Single         []struct{ SpecialToken struct{ ID string } }
	Processors     []postProcessor // the steps of a Sequence
}

// Parse reads the contents of a tokenizer.json file. Its truncation, padding and dropout are ignored.
func Parse(tokenizerJSON []byte) (*Tokenizer, error) {
	var f tokenizerFile
	if err := json.Unmarshal(tokenizerJSON, &f); err != nil {
		return nil, fmt.Errorf("not a tokenizer.json file: %w", err)
	}
	kind, err := f.kind()
	if err != nil {
		return nil, err
	}
	if kind == "Unigram" {
		return f.sentencePiece()
	}
	var vocabulary map[string]int32
	if json.Unmarshal(f.Model.Vocab, &vocabulary) != nil || len(vocabulary) == 0 {
		return nil, errors.New("the tokenizer's model.vocab is not a table of tokens and their ids")
	}
	t, err := f.specials(vocabulary)
	if err != nil {
		return nil, err
	}
	if kind == "WordPiece" {
		t.model, err = f.wordPiece(vocabulary, t)
	} else {
		t.model, err = f.bpe(vocabulary)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func unsupported(part, value string) error {
	return fmt.Errorf("the tokenizer's %s (%s) is not supported; supported are WordPiece with BertNormalizer and "+
		"BertPreTokenizer, as in BERT; BPE with the ByteLevel pre-tokenizer and no normalizer, as in RoBERTa; and "+
		"Unigram with the Precompiled normalizer, WhitespaceSplit and Metaspace, as in XLM-RoBERTa",
		part, cmp.Or(value, "none"))
}

// kind returns "WordPiece", "BPE" or "Unigram", if this package can follow the whole file.
func (f *tokenizerFile) kind() (string, error) {
	kind := f.Model.Type
	switch {
	case kind != "":
	case f.Model.Merges != nil:
		kind = "BPE"
	case f.Model.MaxChars != 0:
		kind = "WordPiece"
	case strings.HasPrefix(string(f.Model.Vocab), "["):
		kind = "Unigram"
	}
	var normalizer, preTokenizer string
	switch kind {
	case "WordPiece":
		normalizer, preTokenizer = "BertNormalizer", "BertPreTokenizer"
	case "BPE":
		preTokenizer = "ByteLevel"
	case "Unigram":
		normalizer, preTokenizer = "Precompiled", metaspaceSteps
	default:
		return "", unsupported("model", kind)
	}
	if f.Normalizer.Type != "" && f.Normalizer.Type != normalizer {
		return "", unsupported("normalizer", f.Normalizer.Type)
	}
	if steps := f.PreTokenizer.steps(); steps != preTokenizer {
		return "", unsupported("pre-tokenizer", steps)
	}
	for _, added := range f.AddedTokens {
		if !added.Special {
			return "", unsupported("added word", fmt.Sprintf("%q", added.Content))
		}
	}
	return kind, nil
}

// specials returns a Tokenizer that lacks only its model.
func (f *tokenizerFile) specials(vocabulary map[string]int32) (*Tokenizer, error) {
	added := make(map[string]int32)
	for _, token := range f.AddedTokens {
		added[token.Content] = token.ID
	}
	t := new(Tokenizer)
	for _, ids := range []map[string]int32{vocabulary, added} {
		for token, id := range ids {
			if id < 0 || id >= maxSize {
				const message = "the tokenizer gives %q the id %d; ids must be from 0 to %d"
				return nil, fmt.Errorf(message, token, id, maxSize-1)
			}
			t.size = max(t.size, int(id)+1)
		}
	}

	var missing error
	find := func(named, bert, roberta string) int32 {
		names := []string{bert, roberta}
		if named != "" {
			names = []string{named}
		}
		for _, name := range names {
			for _, ids := range []map[string]int32{vocabulary, added} {
				if id, ok := ids[name]; ok {
					return id
				}
			}
		}
		err := fmt.Errorf("the tokenizer has no %s token, which an encoder needs", strings.Join(names, " or "))
		missing = cmp.Or(missing, err)
		return 0
	}
	var first, last string
	for _, p := range f.PostProcessor.steps() {
		first, last = cmp.Or(p.Cls[0], first), cmp.Or(p.Sep[0], last)
		if len(p.Single) == 3 {
			first, last = p.Single[0].SpecialToken.ID, p.Single[2].SpecialToken.ID
		}
	}
	t.first = find(first, "[CLS]", "<s>")
	t.last = find(last, "[SEP]", "</s>")
	t.unknown = find(f.Model.UnkToken, "[UNK]", "<unk>")
	return t, missing
}

func (p postProcessor) steps() []postProcessor {
	if p.Type == "Sequence" {
		return p.Processors
	}
	return []postProcessor{p}
}

func (f *tokenizerFile) wordPiece(vocabulary map[string]int32, t *Tokenizer) (model, error) {
	if n := f.Model.MaxChars; n < 1 || n > maxWordChars {
		const message = "the tokenizer's max_input_chars_per_word is %d; it must be from 1 to %d"
		return nil, fmt.Errorf(message, n, maxWordChars)
	}
	tokens := make([]string, t.size)
	for token, id := range vocabulary {
		if other := tokens[id]; other != "" {
			first, second := min(token, other), max(token, other)
			return nil, fmt.Errorf("the tokenizer gives both %q and %q the id %d", first, second, id)
		}
		tokens[id] = token
	}
	n := f.Normalizer
	return newWordPiece(wordPieceSettings{
		clean:           n.CleanText,
		splitIdeographs: n.HandleChineseChars,
		stripAccents:    *cmp.Or(n.StripAccents, &n.Lowercase),
		lowercase:       n.Lowercase,
		prefix:          f.Model.Prefix,
		maxChars:        f.Model.MaxChars,
	}, tokens, t.unknown), nil
}

func (f *tokenizerFile) bpe(vocabulary map[string]int32) (model, error) {
	switch {
	case f.Model.Prefix != "":
		return nil, unsupported("continuing_subword_prefix", f.Model.Prefix)
	case f.Model.Suffix != "":
		return nil, unsupported("end_of_word_suffix", f.Model.Suffix)
	case f.Model.IgnoreMerges:
		return nil, unsupported("ignore_merges", "true")
	case f.PreTokenizer.UseRegex != nil && !*f.PreTokenizer.UseRegex:
		return nil, unsupported("use_regex", "false")
	}
	var bytes [256]int32
	for b, letter := range byteLetters() {
		id, ok := vocabulary[string(letter)]
		if !ok {
			return nil, fmt.Errorf("the tokenizer has no token for the byte 0x%02X; byte-level BPE needs all 256", b)
		}
		bytes[b] = id
	}
	merges := make([]merge, len(f.Model.Merges))
	for rank, raw := range f.Model.Merges {
		a, b := mergedTokens(raw)
		left, hasLeft := vocabulary[a]
		right, hasRight := vocabulary[b]
		result, hasResult := vocabulary[a+b]
		if !hasLeft || !hasRight || !hasResult {
			return nil, fmt.Errorf("the tokenizer's merge %.80s does not join two of its tokens into a third", raw)
		}
		merges[rank] = merge{pair{left, right}, result}
	}
	settings := bpeSettings{addSpace: f.PreTokenizer.AddPrefixSpace}
	for _, p := range f.PostProcessor.steps() {
		if p.TrimOffsets {
			settings.trim, settings.keepFirstSpace = true, p.AddPrefixSpace
		}
	}
	return newBPE(settings, bytes, merges), nil
}

// mergedTokens returns the two tokens of a merge, or empty strings.
func mergedTokens(raw json.RawMessage) (a, b string) {
	var both string
	if json.Unmarshal(raw, &both) == nil {
		a, b, _ = strings.Cut(both, " ")
		return a, b
	}
	var list []string
	if json.Unmarshal(raw, &list) == nil && len(list) == 2 {
		return list[0], list[1]
	}
	return "", ""
}

// byteLetters returns how a byte-level vocabulary spells each byte: a visible Latin-1 character as itself, and the
// others as U+0100 onwards.
func byteLetters() (letters [256]rune) {
	spare := rune(0x100)
	for b := range rune(256) {
		letters[b] = b
		if b <= ' ' || 0x7F <= b && b <= 0xA0 || b == 0xAD {
			letters[b] = spare
			spare++
		}
	}
	return letters
}
