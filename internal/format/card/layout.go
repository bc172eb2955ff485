package card

import (
	"math"
	"slices"
)

// line is boxes on one baseline. Its measures are in ems of the plain text.
type line struct {
	boxes                  []box
	width, ascent, descent float64
}

// block is a text broken into lines.
type block struct {
	lines     []line
	em        float64 // of the plain text, in units
	stress    float64 // the em of stressed words, in ems of the plain text
	stacked   bool    // stressed words have lines of their own
	descender float64 // the room that a stacked line keeps below it, in its own ems
	leading   float64 // between one line's descent and the next one's ascent
}

const (
	largestEm = 480 // units
	// The search goes down in steps from the largest size that fits to a share of it.
	sizeStep, sizeRange = 0.975, 0.6
)

// fit returns the size and line breaks that look best, among those that fit a width and a height.
func fit(boxes []box, t theme, width, height float64) block {
	if len(boxes) == 0 {
		return block{}
	}
	// The longer a text is, the more air its lines need, and the more its size matters against their evenness.
	length := min(1, float64(len(boxes))/50)
	sizeCost := 1 + 2.5*length
	trial := block{em: largestEm, stress: t.scale, leading: t.leading + 0.14*length}
	if t.stacks && suitsStack(boxes) {
		boxes = stack(boxes)
		trial.stacked = true
		trial.leading = stackedLeading
		if !t.stressed.capitals {
			trial.descender = stackedDescender
		}
	}
	var best block
	least := math.Inf(1)
	largest := 0.0 // the largest em that fits
	for trial.em > largest*sizeRange {
		if trial.stacked {
			trial.stress = stackScale(boxes, width/trial.em)
		}
		trial.lines = trial.breakLines(boxes, width/trial.em)
		if trial.lines != nil && trial.height() <= height {
			largest = max(largest, trial.em)
			cost := trial.badness() - sizeCost*math.Log(trial.em*math.Pow(trial.stress, 0.75))
			if cost < least {
				best, least = trial, cost
			}
		}
		trial.em *= sizeStep
	}
	return best
}

func (k block) scale(b box) float64 {
	if b.stressed {
		return k.stress
	}
	return 1
}

// breakLines finds the breaks with the least sum of penalties and squared slack, the last line's too, which makes
// the lines about equally long. It returns nil if a box is wider than a line.
func (k block) breakLines(boxes []box, width float64) []line {
	cost := make([]float64, len(boxes)+1) // of the best lines that end before each box
	from := make([]int, len(boxes)+1)     // where the last of those lines starts
	for end := 1; end <= len(boxes); end++ {
		cost[end] = math.Inf(1)
		used := -boxes[end-1].space * k.scale(boxes[end-1])
		for start := end - 1; start >= 0; start-- {
			b := boxes[start]
			used += (b.width + b.space) * k.scale(b)
			if used > width*(1+1e-9) || start < end-1 && b.endsLine {
				break
			}
			slack := 1 - used/width
			if c := cost[start] + slack*slack + boxes[end-1].penalty - afterSentence; c < cost[end] {
				cost[end], from[end] = c, start
			}
		}
		if math.IsInf(cost[end], 1) {
			return nil
		}
	}
	var lines []line
	end := len(boxes)
	for end > 0 {
		lines = append(lines, k.measure(boxes[from[end]:end]))
		end = from[end]
	}
	slices.Reverse(lines)
	return lines
}

// measure gives a line the height of its type, so that lines keep a rhythm. Ink that reaches further gets its room.
func (k block) measure(boxes []box) line {
	l := line{boxes: boxes, ascent: 0.8, descent: 0.24}
	if k.stacked {
		scale := 1.0
		if slices.ContainsFunc(boxes, func(b box) bool { return b.stressed }) {
			scale = k.stress
		}
		l.ascent, l.descent = 0.68*scale, k.descender*scale+0.04
	}
	overhang := max(0.15*k.leading, 0) // how far ink may reach into the leading
	for i, b := range boxes {
		scale := k.scale(b)
		l.width += b.width * scale
		if i+1 < len(boxes) {
			l.width += b.space * scale
		}
		l.ascent = max(l.ascent, -b.ink.top*scale-overhang)
		l.descent = max(l.descent, b.ink.bottom*scale-overhang)
	}
	return l
}

// height is in units, and counts half a leading above and below.
func (k block) height() float64 {
	ems := 0.0
	for _, l := range k.lines {
		ems += l.ascent + l.descent + k.leading
	}
	return ems * k.em
}

// badness is the mean cost of a line's raggedness and break. It is taken against the longest line, and not the
// margin, so that blocks of different sizes compare.
func (k block) badness() float64 {
	longest := 0.0
	for _, l := range k.lines {
		longest = max(longest, l.width)
	}
	sum := 0.0
	for i, l := range k.lines {
		slack := 1 - l.width/longest
		sum += slack * slack
		if i+1 < len(k.lines) {
			sum += l.boxes[len(l.boxes)-1].penalty
		}
	}
	return 2 * sum / math.Sqrt(float64(len(k.lines)+2))
}

// visualOrder returns a line's boxes from left to right, each with the space to its right.
func visualOrder(boxes []box, rightToLeft bool) []box {
	boxes = slices.Clone(boxes)
	reverse := func(run []box) {
		after := run[len(run)-1].space
		slices.Reverse(run)
		for i := 1; i < len(run); i++ {
			run[i-1].space = run[i].space
		}
		run[len(run)-1].space = after
	}
	if rightToLeft {
		reverse(boxes)
	}
	start := 0
	for end := 1; end <= len(boxes); end++ {
		if end < len(boxes) && boxes[end].rightToLeft == boxes[start].rightToLeft {
			continue
		}
		if boxes[start].rightToLeft != rightToLeft {
			reverse(boxes[start:end])
		}
		start = end
	}
	return boxes
}
