package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEverySetInAssemblyGivesTheSameBits(t *testing.T) {
	if len(accelerated()) < 2 {
		t.Skip("this processor runs only one")
	}
	defer func(s set) { active = s }(active)
	var first []float32
	for _, active = range accelerated() {
		const m, n, k = 23, 80, 528
		r, team := rand.New(rand.NewPCG(1, 2)), NewTeam(1)
		x := Dense(random(r, m*k), m, k)
		y := random(r, k)
		z := random(r, k)
		packed, w := quantized(r, n, k, random(r, n))
		packed.Centre(y)
		floats, ints := Dense(make([]float32, m*n), m, n), Dense(make([]float32, m*n), m, n)
		team.Product(floats, x, w, TransposeB)
		team.LayerAfterGELU(ints, x, packed)
		SoftmaxRows(floats, n-3, 0.1)
		scalars := []float32{Sum(x.Data), Dot(y, z), Normalise(x.Row(0), x.Row(1), x.Row(2), x.Row(3), y, z, 1e-5)}
		Softmax(y, 1)
		GELU(z, z)

		got := slices.Concat(scalars, floats.Data, ints.Data, x.Data, y, z)
		if first == nil {
			first = got
		}
		wantClose(t, active.name, got, first, 0)
	}
}
