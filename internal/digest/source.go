package digest

// Duplicate is two records that are, or may be, one paper.
type Duplicate struct {
	Merged bool     `json:"merged"` // Other is dropped, and Paper stands for both
	Reason string   `json:"reason"`
	Paper  Citation `json:"paper"`
	Other  Citation `json:"other"`
}

func (r Roster) duplicates() []Duplicate {
	all := make([]Duplicate, len(r.Pairs))
	for i, pair := range r.Pairs {
		all[i] = Duplicate{
			Merged: pair.Merged, Reason: pair.Reason,
			Paper: r.Twins[pair.First].Description.Citation, Other: r.Twins[pair.Second].Description.Citation,
		}
	}
	return all
}

// Source says what became of the records of one file, as a PRISMA diagram does.
type Source struct {
	Name       string `json:"source"`
	Records    int    `json:"records"`
	Failed     int    `json:"failed"`
	Duplicates int    `json:"duplicates"` // merged into another record
	Excluded   int    `json:"excluded"`   // without the terms of Options.Having
	Documents  int    `json:"documents"`  // the rest
}

func (r Roster) sources(c *Counts) []Source {
	sources := []Source{}
	for _, file := range c.files() {
		in := c.Inputs[file]
		sources = append(sources, Source{
			Name: r.source(file), Records: in.Records, Failed: in.Failed,
			Duplicates: in.Duplicates, Excluded: in.Excluded,
			Documents: in.Records - in.Failed - in.Duplicates - in.Excluded,
		})
	}
	return sources
}
