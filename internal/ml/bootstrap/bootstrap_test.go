package bootstrap

import (
	"math"
	"testing"
)

func TestIntervalOfAShareIsTheNormalOne(t *testing.T) {
	coins := make([]float64, 400)
	for i := range coins {
		coins[i] = float64(i % 2)
	}
	mean := func(sample []float64) (m float64) {
		for _, x := range sample {
			m += x / float64(len(sample))
		}
		return m
	}
	got, radius := Interval(coins, 1, mean), 1.96*0.5/20
	if math.Abs(got[0]-(0.5-radius)) > 0.005 || math.Abs(got[1]-(0.5+radius)) > 0.005 {
		t.Errorf("got %v, want 0.5 ± %v", got, radius)
	}
	if again := Interval(coins, 1, mean); again != got {
		t.Errorf("the same seed gave %v, then %v", got, again)
	}
}
