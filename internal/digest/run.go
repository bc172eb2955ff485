package digest

import "iter"

// Corpus yields the same records each time that it is ranged over. Its first error ends the work.
type Corpus = iter.Seq2[Record, error]

// Prepare makes every pass but the last on this machine, and returns the plan of that one.
func Prepare(corpus Corpus, opts Options) (*Plan, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	plan := NewPlan(opts)
	for plan.Pass != Detail {
		counts, err := plan.countAll(corpus, nil)
		if err != nil {
			return nil, err
		}
		plan = plan.Next(counts)
	}
	return plan, nil
}

// Run makes the last pass. Unless each is nil, it gets every paper on the way.
func (p *Plan) Run(corpus Corpus, each func(*Paper) error) (*Digest, error) {
	counts, err := p.countAll(corpus, each)
	if err != nil {
		return nil, err
	}
	return p.Digest(counts), nil
}

func (p *Plan) countAll(corpus Corpus, each func(*Paper) error) (*Counts, error) {
	var counts Counts
	for rec, err := range corpus {
		if err != nil {
			return nil, err
		}
		if doc := p.Count(&counts, rec); doc != nil && each != nil {
			if err := each(doc); err != nil {
				return nil, err
			}
		}
	}
	return &counts, nil
}
