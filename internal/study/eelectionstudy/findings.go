package eelectionstudy

import (
	"fmt"
	"slices"

	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

func (s *Study) findings(votes [][]text.Document) []report.Finding {
	stackers, cnns, lstms := mean(s.scores(s.full, of(eelection.Stacker))), mean(s.scores(s.full, of(eelection.CharCNN))), mean(s.scores(s.full, of(eelection.ABLSTM)))
	whole, without := s.classScores(votes[2]), s.classScores(votes[1])
	vote := overall(s.evaluate(votes[2]))
	more, syntax := s.compare(votes[2], s.ensembles(s.starred)[2]), s.compare(s.vote(s.ablations[1]), s.vote(s.ablations[0]))
	findings := []report.Finding{
		{
			Claim: "The vote beats the mean member of every family.", Holds: vote > max(stackers, cnns, lstms),
			Evidence: fmt.Sprintf("The vote has %.1f, the stackers %.1f, the CNNs %.1f and the AB-LSTMs %.1f.", vote, stackers, cnns, lstms),
		},
		{
			Claim: "CNNs and stackers are considerably better than AB-LSTMs.", Holds: min(stackers, cnns) > lstms+1,
			Evidence: fmt.Sprintf("Against the AB-LSTMs, the CNNs have %+.1f and the stackers %+.1f.", cnns-lstms, stackers-lstms),
		},
		{
			Claim: "Adding the AB-LSTMs raises the vote’s F1 on Material and Task.", Holds: whole[0] > without[0] && whole[2] > without[2],
			Evidence: fmt.Sprintf("Material goes from %.1f to %.1f, and Task from %.1f to %.1f.", without[0], whole[0], without[2], whole[2]),
		},
		{
			Claim: "Task is by far the hardest class.", Holds: whole[2] < slices.Min(whole[:2])-10,
			Evidence: fmt.Sprintf("Its F1 is %.1f, against %.1f and %.1f.", whole[2], whole[0], whole[1]),
		},
		{Claim: "Training on all the data beats training on dev alone.", Holds: more.Sign() == ">", Evidence: fmt.Sprint(more, ".")},
		{Claim: "Tags, syntactic relations and entities would help (expected, not tried).", Holds: syntax.Sign() == ">", Evidence: fmt.Sprint(syntax, ".")},
	}
	if s.fields != nil {
		c := s.compare(s.vote(s.ablations[2]), s.vote(s.ablations[0]))
		findings = append(findings, report.Finding{Claim: "A document’s predicted field has little effect.", Holds: c.Sign() == "=", Evidence: fmt.Sprint(c, ".")})
	}
	return findings
}
