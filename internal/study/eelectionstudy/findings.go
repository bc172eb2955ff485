package eelectionstudy

import (
	"fmt"

	"github.com/salient/salient/internal/keyphrase/eelection"
	"github.com/salient/salient/internal/study"
	"github.com/salient/salient/internal/study/report"
	"github.com/salient/salient/text"
)

func (s *Study) findings(votes [][]text.Document) []report.Finding {
	const material, process, task = 0, 1, 2 // among classScores
	stackers := mean(s.scores(s.full, inFamily(eelection.Stacker)))
	cnns := mean(s.scores(s.full, inFamily(eelection.CharCNN)))
	lstms := mean(s.scores(s.full, inFamily(eelection.ABLSTM)))
	vote := overall(s.evaluate(votes[2]))
	whole, withoutLSTMs := s.classScores(votes[2]), s.classScores(votes[1])
	moreData := s.compare(votes[2], s.ensembles(s.starred)[2])
	withSyntax := s.compare(s.vote(s.ablations[1]), s.vote(s.ablations[0]))
	findings := []report.Finding{
		{
			Claim: "The vote beats the mean member of every family.",
			Holds: vote > max(stackers, cnns, lstms),
			Evidence: fmt.Sprintf("The vote has %.1f, the stackers %.1f, the CNNs %.1f and the AB-LSTMs %.1f.",
				vote, stackers, cnns, lstms),
		},
		{
			Claim: "CNNs and stackers are considerably better than AB-LSTMs.",
			Holds: min(stackers, cnns) > lstms+1,
			Evidence: fmt.Sprintf("Against the AB-LSTMs, the CNNs have %+.1f and the stackers %+.1f.",
				cnns-lstms, stackers-lstms),
		},
		{
			Claim: "Adding the AB-LSTMs raises the vote’s F1 on Material and Task.",
			Holds: whole[material] > withoutLSTMs[material] && whole[task] > withoutLSTMs[task],
			Evidence: fmt.Sprintf("Material goes from %.1f to %.1f, and Task from %.1f to %.1f.",
				withoutLSTMs[material], whole[material], withoutLSTMs[task], whole[task]),
		},
		{
			Claim: "Task is by far the hardest class.",
			Holds: whole[task] < min(whole[material], whole[process])-10,
			Evidence: fmt.Sprintf("Its F1 is %.1f, against %.1f and %.1f.",
				whole[task], whole[material], whole[process]),
		},
		finding("Training on all the data beats training on dev alone.", moreData, ">"),
		finding("Tags, syntactic relations and entities would help (expected, not tried).", withSyntax, ">"),
	}
	if s.fields != nil {
		withField := s.compare(s.vote(s.ablations[2]), s.vote(s.ablations[0]))
		findings = append(findings, finding("A document’s predicted field has little effect.", withField, "="))
	}
	return findings
}

// finding holds if the comparison has the sign.
func finding(claim string, c study.Comparison, sign string) report.Finding {
	return report.Finding{Claim: claim, Holds: c.Sign() == sign, Evidence: fmt.Sprint(c, ".")}
}
