// Package termmap lays out terms so that those that occur together lie together, and finds their clusters. The same
// terms and links give the same map on every run.
package termmap

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"
)

// Map is a map of a field.
type Map struct {
	Items    []Item    `json:"items"`
	Links    []Link    `json:"links"`
	Clusters []Cluster `json:"clusters"` // largest first
}

// Item is a term on the map.
type Item struct {
	Term      string  `json:"term"`
	Type      string  `json:"type"`
	Documents int     `json:"documents"`
	Year      float64 `json:"mean_year,omitempty"`
	Cluster   int     `json:"cluster"` // from 1
	X         float64 `json:"x"`       // between -1 and 1
	Y         float64 `json:"y"`
}

// Link joins two items, by their indexes, that occur in the same documents.
type Link struct {
	From      int `json:"from"`
	To        int `json:"to"`
	Documents int `json:"documents"`
	// Strong marks the links that shape the map: each item's closest few.
	Strong bool `json:"strong"`
}

// Cluster is a set of items that are linked more to each other than to the rest.
type Cluster struct {
	Name  string `json:"name"` // its leading terms
	Terms int    `json:"terms"`
}

const (
	strongLinks  = 5 // of each item
	leadingTerms = 3 // in the name of a cluster
)

// New makes the map of some items, leading ones first, in a corpus of so many documents. It fills in the items'
// places and clusters, and marks the strong links.
func New(items []Item, links []Link, documents int) Map {
	m := Map{Items: items, Links: links, Clusters: []Cluster{}}
	if len(items) == 0 {
		return m
	}
	closeness := m.markStrong(documents)
	m.cluster(closeness)
	m.place(closeness)
	return m
}

// markStrong returns how close each link's terms are, in 0..1: the correlation of their presence in a document. Unlike
// the number of documents it does not favour common terms, and unlike the lift it does not favour rare ones.
func (m Map) markStrong(documents int) []float64 {
	closeness := make([]float64, len(m.Links))
	byItem := make([][]int, len(m.Items))
	all := float64(documents)
	for i, l := range m.Links {
		a, b := float64(m.Items[l.From].Documents), float64(m.Items[l.To].Documents)
		excess := float64(l.Documents)*all - a*b
		if excess <= 0 {
			continue
		}
		closeness[i] = excess / math.Sqrt(a*(all-a)*b*(all-b))
		byItem[l.From] = append(byItem[l.From], i)
		byItem[l.To] = append(byItem[l.To], i)
	}
	for _, links := range byItem {
		slices.SortStableFunc(links, func(a, b int) int { return cmp.Compare(closeness[b], closeness[a]) })
		for _, i := range links[:min(len(links), strongLinks)] {
			m.Links[i].Strong = true
		}
	}
	return closeness
}

// graph returns the strong links with the given weights. A matrix lists its nodes in order, where gonum's other graphs
// follow the order of a Go map and would give another picture each time.
func (m Map) graph(weight func(link int) float64) *simple.UndirectedMatrix {
	g := simple.NewUndirectedMatrix(len(m.Items), 0, 0, 0)
	for i, l := range m.Links {
		if l.Strong {
			g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(l.From), T: simple.Node(l.To), W: weight(i)})
		}
	}
	return g
}

// cluster maximises modularity by the Louvain method.
func (m *Map) cluster(closeness []float64) {
	const resolution = 1
	g := m.graph(func(link int) float64 { return closeness[link] })
	var clusters [][]int
	for _, nodes := range community.Modularize(g, resolution, rand.NewPCG(1, 1)).Communities() {
		var members []int
		for _, node := range nodes {
			members = append(members, int(node.ID()))
		}
		if len(members) > 0 {
			slices.Sort(members)
			clusters = append(clusters, members)
		}
	}
	slices.SortFunc(clusters, func(a, b []int) int { return cmp.Or(len(b)-len(a), a[0]-b[0]) })
	for number, members := range clusters {
		for _, i := range members {
			m.Items[i].Cluster = number + 1
		}
		m.Clusters = append(m.Clusters, Cluster{Name: m.name(members), Terms: len(members)})
	}
}

// name passes over a term that holds an earlier one or is held by it, since "fire, fire severity" says little.
func (m Map) name(members []int) string {
	var leading []string
	for _, i := range members {
		term := m.Items[i].Term
		repeats := slices.ContainsFunc(leading, func(earlier string) bool { return Nested(term, earlier) })
		if !repeats && len(leading) < leadingTerms {
			leading = append(leading, term)
		}
	}
	return strings.Join(leading, ", ")
}

// Nested reports whether one term is part of the other, so that it says nothing to find them together.
func Nested(a, b string) bool {
	padded := func(term string) string {
		words := strings.Fields(strings.ReplaceAll(strings.ToLower(term), "-", " "))
		for i, word := range words {
			words[i] = strings.TrimSuffix(word, "s")
		}
		return " " + strings.Join(words, " ") + " "
	}
	a, b = padded(a), padded(b)
	return strings.Contains(a, b) || strings.Contains(b, a)
}
