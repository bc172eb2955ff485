package keyphrase

import (
	"slices"

	"github.com/salient/salient/internal/ml/kernel"
	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// linker is the mean of several networks' heads for the same relations. The first gives the calibration and the
// thresholds.
type linker struct {
	*Relations
	others []*Relations
}

// linker returns nil if the network has no head for relations.
func (e networkExtractor) linker(members []Extractor) *linker {
	own := model.HeadOf[*Relations](e.Network)
	if own == nil {
		return nil
	}
	l := &linker{Relations: own}
	for _, other := range networksAmong(members) {
		head := model.HeadOf[*Relations](other.Network)
		if head != nil && slices.Equal(head.stored.Labels, own.stored.Labels) {
			l.others = append(l.others, head)
		}
	}
	return l
}

func (l *linker) meanLogits(s *model.States, i int, pairs []pair) *nn.Tensor {
	sum := l.logits(s, i, pairs)
	for _, other := range l.others {
		kernel.Add(sum.Data, sum.Data, other.logits(other.network.Reread(s), i, pairs).Data)
	}
	kernel.Affine(sum.Data, sum.Data, 1/float32(1+len(l.others)), 0)
	return sum
}

// links returns the likeliest relation of each pair of the mentions that window i sees, unless it is hopeless.
func (l *linker) links(s *model.States, i int, mentions []placed) (links []link) {
	if len(l.stored.Labels) == 0 {
		return nil
	}
	w := s.Windows[i]
	pairs := pairsOf(w, mentions)
	logits := l.meanLogits(s, i, pairs)
	for j, p := range pairs {
		class, probability := likeliest(nn.Probabilities(logits.Row(j))[1:])
		relation := l.stored.Labels[class/2]
		found := link{from: mentions[p.a], to: mentions[p.b], relation: relation, probability: probability}
		if probability < leastLink || relation == text.SynonymOf && p.enumerated(w) {
			continue
		}
		if class%2 == 1 {
			found.from, found.to = found.to, found.from
		}
		links = append(links, found)
	}
	return links
}
