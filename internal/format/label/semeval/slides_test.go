package semeval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/formattest"
	"github.com/salient/salient/text"
)

func TestASlideIsOneTextWithAParagraphForEachPoint(t *testing.T) {
	var file strings.Builder
	n := 0
	for sentence, tokens := range []string{"Our plan", "• It ’s “ new ” .", "Try it .", "• Soon"} {
		for token := range strings.FieldsSeq(tokens) {
			fmt.Fprintf(&file, "S-4-%d-%d\t%s\tB|O\t1|0|1\t0.5\t\n", sentence, n, token)
			n++
		}
	}
	file.WriteString("\nS-5-0-0\tEnd\tO|O\t0|0|2\t0.0\t\n")
	got := formattest.Read(t, Format, file.String(), format.ReadOptions{Marks: format.Words, Labels: true}).Records
	if !sniff([]byte(file.String())) || len(got) != 2 {
		t.Fatalf("got %v", got)
	}
	const want = "Our plan\n\n• It’s “new”. Try it.\n\n• Soon"
	if s := got[0]; s.ID != "S-4" || s.Style != text.Slide || s.Text != want || len(s.Words) != n ||
		s.Words[1].Score != 0.5 {
		t.Errorf("got %s in the style %s: %q, %v", s.ID, s.Style, s.Text, s.Words)
	}
}
