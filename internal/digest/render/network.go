package render

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"slices"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/termmap"
)

// writeVOSviewer writes the map as a VOSviewer JSON file, under the names that VOSviewer gives such figures itself.
func writeVOSviewer(w io.Writer, d *digest.Digest, _ Options) error {
	type object = map[string]any
	items := []object{}
	allDated := !slices.ContainsFunc(d.Map.Items, func(item termmap.Item) bool { return item.Year == 0 })
	for i, item := range d.Map.Items {
		scores := object{}
		if allDated {
			scores["Avg. pub. year"] = item.Year
		}
		items = append(items, object{
			"id": i + 1, "label": item.Term, "cluster": item.Cluster,
			"x": item.X, "y": 0 - item.Y, // its y axis points up
			"weights": object{"Occurrences": item.Documents}, "scores": scores,
		})
	}
	links := each(d.Map.Links, func(l termmap.Link) object {
		return object{"source_id": l.From + 1, "target_id": l.To + 1, "strength": l.Documents}
	})
	clusters := []object{}
	for i, c := range d.Map.Clusters {
		clusters = append(clusters, object{"cluster": i + 1, "label": c.Name})
	}
	return json.NewEncoder(w).Encode(object{"network": object{"items": items, "links": links, "clusters": clusters}})
}

// graphML is a GraphML document.
type graphML struct {
	XMLName xml.Name   `xml:"http://graphml.graphdrawing.org/xmlns graphml"`
	Keys    []graphKey `xml:"key"`
	Graph   struct {
		EdgeDefault string         `xml:"edgedefault,attr"`
		Nodes       []graphElement `xml:"node"`
		Edges       []graphElement `xml:"edge"`
	} `xml:"graph"`
}

type graphKey struct {
	ID   string `xml:"id,attr"`
	For  string `xml:"for,attr"`
	Name string `xml:"attr.name,attr"`
	Type string `xml:"attr.type,attr"`
}

// graphElement is a node or an edge.
type graphElement struct {
	ID     string      `xml:"id,attr,omitempty"`
	Source string      `xml:"source,attr,omitempty"`
	Target string      `xml:"target,attr,omitempty"`
	Data   []graphData `xml:"data"`
}

type graphData struct {
	Key   string `xml:"key,attr"`
	Value string `xml:",chardata"`
}

func (e *graphElement) set(key string, value any) {
	e.Data = append(e.Data, graphData{key, fmt.Sprint(value)})
}

func writeGraphML(w io.Writer, d *digest.Digest, _ Options) error {
	var doc graphML
	declare := func(element, kind string, names ...string) {
		for _, name := range names {
			doc.Keys = append(doc.Keys, graphKey{ID: name, For: element, Name: name, Type: kind})
		}
	}
	declare("node", "string", "label", "type", "cluster_name")
	declare("node", "int", "documents", "cluster")
	declare("node", "double", "x", "y", "mean_year")
	declare("edge", "double", "weight")

	doc.Graph.EdgeDefault = "undirected"
	id := func(item int) string { return fmt.Sprint("n", item+1) }
	for i, item := range d.Map.Items {
		n := graphElement{ID: id(i)}
		n.set("label", item.Term)
		n.set("type", item.Type)
		n.set("documents", item.Documents)
		n.set("cluster", item.Cluster)
		n.set("cluster_name", d.Map.Clusters[item.Cluster-1].Name)
		n.set("x", item.X)
		n.set("y", item.Y)
		if item.Year != 0 {
			n.set("mean_year", item.Year)
		}
		doc.Graph.Nodes = append(doc.Graph.Nodes, n)
	}
	for _, l := range d.Map.Links {
		e := graphElement{Source: id(l.From), Target: id(l.To)}
		e.set("weight", l.Documents)
		doc.Graph.Edges = append(doc.Graph.Edges, e)
	}
	body, err := xml.MarshalIndent(doc, "", " ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, body)
	}
	return err
}
