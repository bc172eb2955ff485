package card

import "slices"

// A stack is the poster's way to set a short text: stressed words get lines of their own, in larger type.
const (
	stackedStretches = 6 // of one stress, at most
	// How much larger its stress is.
	leastStack, mostStack = 1.45, 2.3

	stackedLeading, stackedDescender = 0.3, 0.11 // ems
	littleWord                       = 2.4       // ems
)

func suitsStack(boxes []box) bool {
	stretches := 1
	for i := 1; i < len(boxes); i++ {
		if boxes[i].stressed != boxes[i-1].stressed {
			stretches++
		}
	}
	return len(boxes) <= shortText && 1 < stretches && stretches <= stackedStretches
}

// stack ends a line at each change of stress. A little word such as "to" would look lost on a
// line of its own, so it may lead into the stress after it or, at the end of a sentence, follow the one before.
func stack(boxes []box) []box {
	boxes = slices.Clone(boxes)
	ends := func(i int) bool { return i < 0 || i == len(boxes)-1 || boxes[i].endsLine }
	isLittle := func(i int) bool { return !boxes[i].stressed && boxes[i].width < littleWord }
	for i := range len(boxes) - 1 {
		leadsIn := isLittle(i) && (ends(i-1) || boxes[i-1].stressed)
		follows := isLittle(i+1) && ends(i+1)
		switch b := &boxes[i]; {
		case b.stressed == boxes[i+1].stressed || b.penalty >= insideWord:
		case leadsIn: // the space between two sizes of type lies between their own spaces
			b.space *= 1.3
		case follows:
			b.space /= 1.3
		default:
			b.endsLine = true
		}
	}
	return boxes
}

// stackScale lets the stress grow until one of its words, with any little word beside it, fills a line.
func stackScale(boxes []box, width float64) float64 {
	scale := mostStack
	for i, b := range boxes {
		if !b.stressed {
			continue
		}
		room, own := width, b.width
		if i > 0 && !boxes[i-1].stressed && !boxes[i-1].endsLine {
			room -= boxes[i-1].width + boxes[i-1].space
		}
		if i+1 < len(boxes) && !boxes[i+1].stressed && !b.endsLine {
			room, own = room-boxes[i+1].width, own+b.space
		}
		scale = min(scale, room/own)
	}
	return max(scale, leastStack)
}
