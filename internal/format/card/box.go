package card

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/internal/format/typeset"
	"github.com/salient/salient/internal/format/unspaced"
	"github.com/salient/salient/text"
)

// box is text that stays on one line, most often a word with its punctuation. Its measures are in ems.
type box struct {
	outlines     path
	emoji        []shape
	ink          bounds
	width, space float64 // the space follows it
	stressed     bool
	rightToLeft  bool
	endsLine     bool    // the text has a line break after it
	penalty      float64 // for ending a line after it
}

// What a line break costs in each place. A line that is a third shorter than the others costs about 0.1.
const (
	afterSentence  = -0.12
	afterComma     = -0.06
	afterWeakWord  = 0.06
	insideStress   = 0.06
	afterHyphen    = 0.15
	beforeParticle = 0.3
	insideWord     = 1.5
)

// In a text of at most shortText boxes and fewSentences sentences, each sentence starts a line.
const shortText, fewSentences = 16, 4

// A word longer than longWord characters may be broken after every wordPart of them.
const longWord, wordPart = 24, 8

// boxes cuts a text where a line may break, and where its stress changes, and sets the parts.
func (s *typesetter) boxes(content string, marks []text.Span) (boxes []box, err error) {
	defer s.recoverFontPanic(&err)
	marks = withPunctuation(content, marks)
	spelling := typeset.Spell(content)
	sentences := text.Sentences(content)
	plainSpace := s.set(" ", false).width
	start := 0
	for _, segment := range segments(content) {
		visible := text.Span{Start: start, End: start + len(strings.TrimRightFunc(segment, unicode.IsSpace))}
		first := len(boxes)
		for run, stressed := range splice.Runs(visible, marks) {
			for _, part := range divide(spelling.Of(run, s.theme.textStyle(stressed).capitals)) {
				b := s.set(part, stressed)
				b.penalty = insideWord
				if len(b.outlines)+len(b.emoji) > 0 {
					boxes = append(boxes, b)
				}
			}
		}
		start += len(segment)
		if len(boxes) == 0 {
			continue
		}
		last := &boxes[len(boxes)-1]
		last.endsLine = last.endsLine || uniseg.HasTrailingLineBreakInString(segment)
		last.penalty = breakPenalty(visible.In(content))
		if slices.ContainsFunc(sentences, func(s text.Span) bool { return s.End == visible.End }) {
			last.penalty = afterSentence
		}
		if unspaced.IsParticle(segment) && first > 0 && boxes[first-1].penalty == 0 {
			boxes[first-1].penalty = beforeParticle
		}
		if visible.End < start {
			last.space = plainSpace + s.theme.wordSpacing
		}
	}
	for i := 1; i < len(boxes); i++ {
		if boxes[i-1].stressed && boxes[i].stressed && boxes[i-1].penalty >= 0 {
			boxes[i-1].penalty += insideStress
		}
		if len(boxes) <= shortText && len(sentences) <= fewSentences && boxes[i-1].penalty == afterSentence {
			boxes[i-1].endsLine = true
		}
	}
	return boxes, nil
}

// segments cuts a text where a line may break. Unicode allows that between any two letters of Chinese and between none
// of Thai, so in those scripts the words decide.
func segments(content string) []string {
	isUnspacedLetter := func(r rune) bool { return unspaced.Is(r) && unicode.IsLetter(r) }
	var all []string
	start, end := 0, 0
	state := -1
	for end < len(content) {
		var segment string
		segment, state = lineSegment(content[end:], state)
		end += len(segment)
		last, _ := utf8.DecodeLastRuneInString(segment)
		next, _ := utf8.DecodeRuneInString(content[end:])
		if !isUnspacedLetter(last) || !isUnspacedLetter(next) {
			all = append(all, unspaced.Cut(content[start:end])...)
			start = end
		}
	}
	return all
}

// lineSegment returns the start of s, up to where a line may break. That is never inside a grapheme, such as an emoji
// of several joined ones.
func lineSegment(s string, state int) (segment string, newState int) {
	rest := s
	for rest != "" {
		var boundaries int
		_, rest, boundaries, state = uniseg.StepString(rest, state)
		if boundaries&uniseg.MaskLine != uniseg.LineDontBreak {
			break
		}
	}
	return s[:len(s)-len(rest)], state
}

// withPunctuation widens the marks over the punctuation that touches them, which looks lost in another font.
func withPunctuation(content string, marks []text.Span) []text.Span {
	clings := func(r rune) bool { return unicode.IsPunct(r) && !unicode.Is(unicode.Dash, r) }
	wide := make([]text.Span, len(marks))
	for i, m := range marks {
		wide[i] = text.Span{
			Start: len(strings.TrimRightFunc(content[:m.Start], clings)),
			End:   len(content) - len(strings.TrimLeftFunc(content[m.End:], clings)),
		}
		if i > 0 {
			wide[i].Start = max(wide[i].Start, wide[i-1].End)
		}
	}
	return wide
}

// divide cuts a word that is too long for any line, such as a URL, into parts.
func divide(word string) []string {
	count := uniseg.GraphemeClusterCount(word)
	if count <= longWord {
		return []string{word}
	}
	var parts []string
	graphemes := uniseg.NewGraphemes(word)
	for n := range count {
		graphemes.Next()
		if n%wordPart == 0 {
			parts = append(parts, "")
		}
		parts[len(parts)-1] += graphemes.Str()
	}
	return parts
}

// breakPenalty favours the breaks that a reader's breath would take.
func breakPenalty(word string) float64 {
	switch last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(word, `"'”’)`)); last {
	case '…', ',', ';', ':', '—', '，', '、', '；', '：':
		return afterComma
	case '-', '‐', '/':
		return afterHyphen
	case '\u00ad':
		return insideWord
	}
	switch strings.ToLower(word) {
	case "a", "an", "the", "i", "my", "your", "our", "to", "of":
		return afterWeakWord
	}
	return 0
}
