package nn

import "math"

// Calibration turns a logit x into the probability Sigmoid((1+Stretch)·x + Shift), which is Platt's scaling.
// The zero value is Sigmoid.
type Calibration struct {
	Stretch float32 `json:"stretch"`
	Shift   float32 `json:"shift"`
}

// Probability applies the calibration.
func (c Calibration) Probability(logit float32) float64 {
	return Sigmoid((1+c.Stretch)*logit + c.Shift)
}

// Apply calibrates a probability.
func (c Calibration) Apply(p float64) float64 {
	if c == (Calibration{}) {
		return p
	}
	return c.Probability(float32(logit(p)))
}

func logit(p float64) float64 {
	p = min(max(p, 1e-6), 1-1e-6)
	return math.Log(p / (1 - p))
}

// Calibrate fits uncalibrated probabilities to outcomes in 0..1, by Newton's method on the cross-entropy. A prior
// worth a few dozen examples pulls towards no change, so that a handful cannot turn the order of the scores around.
func Calibrate(probabilities, outcomes []float64) Calibration {
	const prior = 10
	var c Calibration
	for range 30 {
		ga, gb := prior*float64(c.Stretch), prior*float64(c.Shift) // the gradient
		haa, hbb := float64(prior), float64(prior)                 // the Hessian's diagonal
		hab := 0.0
		for i, p := range probabilities {
			x := logit(p)
			q := c.Probability(float32(x))
			ga, gb = ga+(q-outcomes[i])*x, gb+q-outcomes[i]
			haa += q * (1 - q) * x * x
			hab += q * (1 - q) * x
			hbb += q * (1 - q)
		}
		det := haa*hbb - hab*hab
		da, db := (hbb*ga-hab*gb)/det, (haa*gb-hab*ga)/det
		damping := max(1, 4*math.Hypot(da, db)) // a full step overshoots where the scores are far too sure
		c.Stretch, c.Shift = max(c.Stretch-float32(da/damping), -0.9), c.Shift-float32(db/damping)
	}
	return c
}
