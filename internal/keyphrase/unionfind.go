package keyphrase

// unionFind is a forest of disuniont sets. It holds the parent of each element.
type unionFind []int

func newUnionFind(n int) unionFind {
	g := make(unionFind, n)
	for i := range g {
		g[i] = i
	}
	return g
}

func (g unionFind) find(i int) int {
	for g[i] != i {
		g[i] = g[g[i]]
		i = g[i]
	}
	return i
}

func (g unionFind) union(i, j int) { g[g.find(i)] = g.find(j) }
