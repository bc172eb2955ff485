package report

import "math"

// Bubbles is a bubble plot of the unit square. A bubble's area is in proportion to its count.
type Bubbles struct {
	X       string   `json:"x"` // the axes' titles
	Y       string   `json:"y"`
	Bubbles []Bubble `json:"bubbles"`
}

// Bubble counts the observations near a point.
type Bubble struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Count int     `json:"count"`
}

// The drawing's geometry, in the units of its viewBox.
const (
	plotLeft                   = 90
	plotBottom                 = 480
	plotSide                   = 440
	largestRadius, leastRadius = 30, 1 // a single observation must stay visible
)

type circle struct {
	Bubble
	CX, CY, R float64
}

type tick struct{ Value, X, Y float64 }

func place(x, y float64) (float64, float64) {
	return math.Round(plotLeft + plotSide*x), math.Round(plotBottom - plotSide*y)
}

func circles(b Bubbles) []circle {
	most := 1
	for _, bubble := range b.Bubbles {
		most = max(most, bubble.Count)
	}
	circles := make([]circle, len(b.Bubbles))
	for i, bubble := range b.Bubbles {
		x, y := place(bubble.X, bubble.Y)
		radius := largestRadius * math.Sqrt(float64(bubble.Count)/float64(most))
		circles[i] = circle{bubble, x, y, max(leastRadius, math.Round(10*radius)/10)}
	}
	return circles
}

func ticks() (ticks []tick) {
	for i := range 6 {
		value := float64(i) / 5
		x, y := place(value, value)
		ticks = append(ticks, tick{value, x, y})
	}
	return ticks
}
