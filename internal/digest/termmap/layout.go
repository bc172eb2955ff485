package termmap

import (
	"math"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat/mds"
)

// betweenClusters is how many times as long a link is for leaving its cluster, which keeps each cluster in one piece.
const betweenClusters = 2

// place scales the lengths of the shortest paths between the items into the plane.
func (m Map) place(closeness []float64) {
	distances := m.distances(closeness)
	points := classicalScaling(distances)
	reduceStress(points, distances)

	var centre r2.Vec
	for _, p := range points {
		centre = r2.Add(centre, r2.Scale(1/float64(len(points)), p))
	}
	reach := math.SmallestNonzeroFloat64
	for _, p := range points {
		reach = max(reach, math.Abs(p.X-centre.X), math.Abs(p.Y-centre.Y))
	}
	for i, p := range points {
		m.Items[i].X = scalar.Round((p.X-centre.X)/reach, 4)
		m.Items[i].Y = scalar.Round((p.Y-centre.Y)/reach, 4)
	}
}

// distances puts items that no path joins a little further apart than any that one does.
func (m Map) distances(closeness []float64) *mat.SymDense {
	length := func(link int) float64 {
		l := m.Links[link]
		length := 1.5 - closeness[link]
		if m.Items[l.From].Cluster != m.Items[l.To].Cluster {
			length *= betweenClusters
		}
		return length
	}
	paths, _ := path.FloydWarshall(m.graph(length)) // it fails only if a length is negative
	n := len(m.Items)
	longest := 1.0
	for i := range int64(n) {
		for j := range i {
			if d := paths.Weight(i, j); !math.IsInf(d, 1) {
				longest = max(longest, d)
			}
		}
	}
	distances := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i {
			distances.SetSym(i, j, min(paths.Weight(int64(i), int64(j)), 1.2*longest))
		}
	}
	return distances
}

// classicalScaling gets the map's overall shape right, but heaps up the items of a cluster. Each point is nudged in a
// direction of its own, since two that coincide could never be parted.
func classicalScaling(distances *mat.SymDense) []r2.Vec {
	const nudge = 0.01
	var axes mat.Dense
	found, _ := mds.TorgersonScaling(&axes, nil, distances)
	points := make([]r2.Vec, distances.SymmetricDim())
	for i := range points {
		points[i] = r2.Vec{X: nudge * math.Cos(float64(i)), Y: nudge * math.Sin(float64(i))}
		if found > 0 {
			points[i].X += axes.At(i, 0)
		}
		if found > 1 {
			points[i].Y += axes.At(i, 1)
		}
	}
	return points
}

// reduceStress opens up those heaps by stress majorization (Gansner, Koren and North, 2004), which gonum lacks. Each
// point moves to the mean of where the others would have it, and the near ones weigh most.
func reduceStress(points []r2.Vec, distances *mat.SymDense) {
	const sweeps = 200
	for range sweeps {
		for i, p := range points {
			var sum r2.Vec
			weights := 0.0
			for j, q := range points {
				if p == q {
					continue
				}
				d := distances.At(i, j)
				wanted := r2.Add(q, r2.Scale(d, r2.Unit(r2.Sub(p, q))))
				sum = r2.Add(sum, r2.Scale(1/(d*d), wanted))
				weights += 1 / (d * d)
			}
			if weights > 0 {
				points[i] = r2.Scale(1/weights, sum)
			}
		}
	}
}
