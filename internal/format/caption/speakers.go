package caption

import (
	"strings"

	"github.com/salient/salient/internal/format"
)

var (
	// displayName matches whatever a meeting's guest has typed as a name, and the colon that Zoom puts after it.
	displayName = format.LazyRegexp(`^\s*([^\n]{1,80}?):(?:\s|$)`)
	fullName    = format.LazyRegexp(`^\p{Lu}\S*(?: [\p{Lu}\pN]\S*)+$`)
)

// speakerLabels returns, for each cue, the speaker's name that its text starts with, if it does. One cue cannot tell
// "guest's iPhone: Hello" from "the rule is: run". A file can: most of its cues start so, or a full name comes again.
func speakerLabels(cues []Cue) []string {
	labels := make([]string, len(cues))
	firstLine := map[string]string{} // that each label stands before
	recurs := map[string]bool{}
	var showing, labelled int
	for i, cue := range cues {
		shown := cue.speech().Text()
		if strings.TrimSpace(shown) != "" {
			showing++
		}
		match := displayName().FindStringSubmatch(shown)
		if match == nil {
			continue
		}
		labelled++
		labels[i] = match[1]
		line, _, _ := strings.Cut(shown[len(match[0]):], "\n")
		if first, seen := firstLine[labels[i]]; !seen {
			firstLine[labels[i]] = line
		} else if line != first {
			recurs[labels[i]] = true
		}
	}
	if labelled > 1 && 3*labelled >= 2*showing {
		return labels
	}
	for i, label := range labels {
		if !recurs[label] || !fullName().MatchString(label) {
			labels[i] = ""
		}
	}
	return labels
}
