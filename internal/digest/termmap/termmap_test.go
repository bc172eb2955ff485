package termmap

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

// fields makes the map of three fields of twenty terms, in 300 documents. Item i is of field i%3.
func fields() Map {
	random := rand.New(rand.NewPCG(1, 1))
	var items []Item
	var links []Link
	for i := range 60 {
		items = append(items, Item{Term: fmt.Sprint("term", i), Documents: 40})
		for j := range i {
			together := random.IntN(7)
			if i%3 == j%3 {
				together += 12
			}
			links = append(links, Link{From: j, To: i, Documents: together})
		}
	}
	items[3].Term = "term0 again"
	return New(items, links, 300)
}

func TestFieldsLieApartInTheirOwnClusters(t *testing.T) {
	m := fields()
	want := []Cluster{{"term0, term6, term9", 20}, {"term1, term4, term7", 20}, {"term2, term5, term8", 20}}
	if !reflect.DeepEqual(m.Clusters, want) {
		t.Fatalf("got %v", m.Clusters)
	}
	for i, a := range m.Items {
		nearest, least := 0, math.Inf(1)
		for j, b := range m.Items {
			if d := math.Hypot(a.X-b.X, a.Y-b.Y); i != j && d < least {
				nearest, least = j, d
			}
		}
		if a.Cluster != i%3+1 || nearest%3 != i%3 {
			t.Errorf("%+v lies next to %+v", a, m.Items[nearest])
		}
	}
}

func TestEveryRunGivesTheSameMap(t *testing.T) {
	want := fields()
	for range 10 {
		if !reflect.DeepEqual(fields(), want) {
			t.Fatal("two maps differ")
		}
	}
}

func TestItemsWithoutLinksHavePlaces(t *testing.T) {
	for n := range 5 {
		places := map[[2]float64]bool{}
		for _, item := range New(make([]Item, n), nil, 1).Items {
			if math.Abs(item.X) <= 1 && math.Abs(item.Y) <= 1 && item.Cluster > 0 {
				places[[2]float64{item.X, item.Y}] = true
			}
		}
		if len(places) != n {
			t.Errorf("%d items have the places %v", n, places)
		}
	}
}
