package model

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/ml/tensors"
	"github.com/salient/salient/text"
)

// Version 1 of the format had a part for each job, with one set of labels and one of settings, and no named heads. Its
// tensors are as they are now. Everything here describes files that exist, and must not follow changes elsewhere.

type version1Labels struct {
	Phrases   []string `json:"phrases"`
	Relations []string `json:"relations"`
	Threshold float64  `json:"threshold"`
}

type version1Settings struct {
	Body
	Calibration   json.RawMessage `json:"calibration"`
	LinkThreshold float64         `json:"link_threshold"`
	SameType      bool            `json:"same_type"`
}

func migrateVersion1(metadata map[string]string) (parts []Part, err error) {
	for job := range strings.SplitSeq(metadata["jobs"], ",") {
		read := func(key string, into any) {
			err = cmp.Or(err, json.Unmarshal([]byte(cmp.Or(metadata[job+key], "null")), into))
		}
		part := Part{Name: job, Recipe: metadata[job+".recipe"]}
		read(".pretrained", &part.Pretrained)
		read(".second", &part.Second)
		read(".members", &part.Members)
		var labels version1Labels
		read(".labels", &labels)

		if part.Recipe == "finetune" || part.Recipe == "adapters" {
			var settings version1Settings
			read(".settings", &settings)
			part.setVersion1Network(labels, settings)
		} else {
			read(".settings", &part.Settings)
			part.setVersion1System(labels)
		}
		if err != nil || job != EmphasisPart && job != PhrasesPart {
			return nil, errMetadata
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func (p *Part) setVersion1Network(labels version1Labels, s version1Settings) {
	p.Body = &Body{Encoder: s.Encoder, Adapters: s.Adapters}
	if p.Name == EmphasisPart {
		p.Body.Cut = encoder.Cut{Limit: 64, Aim: 14, RunOn: 64}
		p.Heads = []StoredHead{{Name: "emphasis", Job: text.Emphasis}}
		return
	}
	p.Body.Cut = encoder.Cut{Limit: 256, Aim: 200, RunOn: 96}
	spans := StoredHead{Name: "spans", Job: text.Keyphrases, Labels: labels.Phrases, Threshold: labels.Threshold}
	relations := StoredHead{
		Name: "relations", Job: text.Keyphrases, Labels: labels.Relations, Threshold: s.LinkThreshold,
	}
	p.Heads = []StoredHead{
		spans.WithSettings(map[string]any{"calibration": s.Calibration}),
		relations.WithSettings(map[string]any{"same_type": s.SameType}),
	}
}

// setVersion1System drops an EELECTION model's threshold. It was a copy of that of the model which found the spans,
// and means nothing for another.
func (p *Part) setVersion1System(labels version1Labels) {
	p.Heads = []StoredHead{{Name: "emphasis", Job: text.Emphasis}}
	if p.Name == PhrasesPart {
		p.Heads = []StoredHead{{Name: "types", Job: text.Keyphrases, Labels: labels.Phrases}}
	}
}

// Version1Checksums are those of the built-in models of the release that wrote checkpoints of version 1. Such a
// checkpoint has one in its fingerprint.
var Version1Checksums = map[string]string{
	"small": "sha256:aedb835c097430fe5ce4b6d304730c544da74dcb3f3eeb8806ca52b09e774e8b",
	"best":  "sha256:2135673ed29cf0d057630eadd3adceb5507c860599d5d86c97d5aee4f5b5d146",
}

// AsVersion1 returns what a checkpoint of version 1 needs of the built-in part that it started from: the tokenizer and
// the embedding tables, which have stayed the same, and the heads of that release. It holds all other weights itself.
func (p Part) AsVersion1() Part {
	p = p.Clone()
	p.Second = nil
	maps.DeleteFunc(p.Tensors, func(name string, _ tensors.Array) bool { return !strings.HasPrefix(name, "encoder.") })
	p.setVersion1Network(version1Labels{
		Phrases:   []string{text.Material, text.Process, text.Task},
		Relations: []string{text.HyponymOf, text.SynonymOf},
	}, version1Settings{Body: *p.Body, SameType: true})
	return p
}
