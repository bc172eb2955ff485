package emphasis

import (
	"regexp"

	"github.com/salient/salient/text"
)

// These match the signs that stand apart from a number, and so are not part of its word.
var (
	signBefore = regexp.MustCompile(`(?:^|[\s(])((?:[<>≤≥~≈±]|\p{Sc})\p{Zs}?)$`)
	signAfter  = regexp.MustCompile(`^(\p{Zs}(?:[%‰°]|\p{Sc}))(?:$|[\s.,;:!?)])`)
)

// withSigns returns the span of a word, which for a number takes in a sign as in "<5" or "40 %". A corpus has such
// signs as Words of their own, and those stay apart.
func withSigns(doc text.Document, i int) text.Span {
	span := doc.Words[i].Span
	if !isNumber(span.In(doc.Text)) {
		return span
	}
	around := text.Span{End: len(doc.Text)}
	if i > 0 {
		around.Start = min(doc.Words[i-1].End, span.Start)
	}
	if i+1 < len(doc.Words) {
		around.End = max(doc.Words[i+1].Start, span.End)
	}
	afterNumber := i > 0 && isNumber(doc.Words[i-1].In(doc.Text)) // which the sign may belong to
	if sign := signBefore.FindStringSubmatch(doc.Text[around.Start:span.Start]); sign != nil && !afterNumber {
		span.Start -= len(sign[1])
	}
	if sign := signAfter.FindStringSubmatch(doc.Text[span.End:around.End]); sign != nil {
		span.End += len(sign[1])
	}
	return span
}
