package encoder

import (
	"sort"
	"strings"

	"github.com/salient/salient/internal/lang/subword"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/text"
)

// maxPieces is how much of one token the encoder sees. The rest of a long URL or formula would only crowd out its
// neighbours; the token keeps its whole span.
const maxPieces = 16

// Reading is a text as the encoder sees it.
type Reading struct {
	Tokens []Token
	// TitleTokens is how many of the first tokens are the title's. Their spans lie before the start of the
	// caller's text.
	TitleTokens int
	// Multilingual is that of the encoder's [Config].
	Multilingual bool

	clean  text.Cleaned
	start  int             // of the caller's text in what was cleaned
	pieces []subword.Piece // with offsets into the cleaned text
}

// Token is a word or a punctuation mark.
type Token struct {
	text.Span          // in the caller's text
	Form      string   // cleaned
	Pieces    nn.Range // at least one
	Sentence  int
	Spaced    bool // whether it follows a space or starts the text
	OpensLine bool // whether it follows a line break or starts the text
}

// Multilingual reports whether the encoder was pretrained on many languages, which its vocabulary shows. Those for one
// language have 30,000 to 50,000 pieces, and multilingual BERT's and XLM-RoBERTa's have 120,000 and 250,000.
func (c Config) Multilingual() bool { return c.Vocabulary >= 100_000 }

// Read cuts s into tokens and pieces. Each token is cut on its own, so that no piece straddles two.
func (e *Encoder) Read(s string) *Reading {
	spans, sentences := text.Tokens(s), text.Sentences(s)
	if e.Multilingual() {
		spans = e.withCliticsApart(s, spans, sentences)
	}
	r := &Reading{
		Tokens:       make([]Token, len(spans)),
		Multilingual: e.Multilingual(),
		clean:        text.Clean(s),
		pieces:       make([]subword.Piece, 0, len(spans)*3/2),
	}
	_, _, unknown := e.tokenizer.Specials()
	sentence := 0
	for i, span := range spans {
		for sentence+1 < len(sentences) && span.Start >= sentences[sentence+1].Start {
			sentence++
		}
		clean := r.clean.FromOriginal(span)
		first := len(r.pieces)
		r.pieces = e.tokenizer.AppendPart(r.pieces, r.clean.Text, clean.Start, clean.End)
		if len(r.pieces) == first {
			r.pieces = append(r.pieces, subword.Piece{ID: unknown, Start: clean.Start, End: clean.End})
		}
		r.pieces = r.pieces[:min(len(r.pieces), first+maxPieces)]
		r.Tokens[i] = Token{
			Span: span, Form: clean.In(r.clean.Text), Pieces: nn.Range{Lo: first, Hi: len(r.pieces)},
			Sentence: sentence, Spaced: clean.Start == 0 || r.clean.Text[clean.Start-1] == ' ',
			OpensLine: i == 0 || strings.Contains(s[spans[i-1].End:span.Start], "\n"),
		}
	}
	return r
}

// ReadTitled is Read with a title before the text, unless the text starts with it already.
func (e *Encoder) ReadTitled(title, s string) *Reading {
	title = strings.TrimSpace(title)
	if startsWith(s, title) {
		return e.Read(s)
	}
	title += "\n\n"
	r := e.Read(title + s)
	r.start = len(title)
	for i := range r.Tokens {
		token := &r.Tokens[i]
		token.Span = text.Span{Start: token.Start - r.start, End: token.End - r.start}
		if token.Start < 0 {
			r.TitleTokens++
		}
	}
	return r
}

// startsWith is strings.HasPrefix for texts whose words may be spaced or wrapped differently.
func startsWith(s, prefix string) bool {
	for word := range strings.FieldsSeq(prefix) {
		var found bool
		if s, found = strings.CutPrefix(strings.TrimSpace(s), word); !found {
			return false
		}
	}
	return true
}

// cleaned returns the place in the cleaned text of a span of the caller's.
func (r *Reading) cleaned(span text.Span) text.Span {
	return r.clean.FromOriginal(text.Span{Start: r.start + span.Start, End: r.start + span.End})
}

// Len is the number of pieces.
func (r *Reading) Len() int { return len(r.pieces) }

// TokensIn returns the tokens that share a byte with a span of the caller's text.
func (r *Reading) TokensIn(span text.Span) nn.Range {
	lo := sort.Search(len(r.Tokens), func(i int) bool { return r.Tokens[i].End > span.Start })
	hi := sort.Search(len(r.Tokens), func(i int) bool { return r.Tokens[i].Start >= span.End })
	return nn.Range{Lo: lo, Hi: max(lo, hi)}
}

// PiecesIn returns the pieces that stand for a span of the caller's text, which may be part of a token.
func (r *Reading) PiecesIn(span text.Span) nn.Range {
	tokens := r.TokensIn(span)
	if tokens.Len() == 0 {
		return nn.Range{}
	}
	pieces, clean := r.piecesOf(tokens), r.cleaned(span)
	for pieces.Len() > 1 && r.pieces[pieces.Lo].End <= clean.Start {
		pieces.Lo++
	}
	for pieces.Len() > 1 && r.pieces[pieces.Hi-1].Start >= clean.End {
		pieces.Hi--
	}
	return pieces
}

// SpanOf returns the span that a range of tokens covers in the caller's text.
func (r *Reading) SpanOf(tokens nn.Range) text.Span {
	return text.Span{Start: r.Tokens[tokens.Lo].Start, End: r.Tokens[tokens.Hi-1].End}
}

func (r *Reading) piecesOf(tokens nn.Range) nn.Range {
	return nn.Range{Lo: r.Tokens[tokens.Lo].Pieces.Lo, Hi: r.Tokens[tokens.Hi-1].Pieces.Hi}
}

// Form returns the cleaned text of a range of tokens.
func (r *Reading) Form(tokens nn.Range) string {
	return r.cleaned(r.SpanOf(tokens)).In(r.clean.Text)
}
