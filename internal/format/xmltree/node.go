package xmltree

import (
	"encoding/xml"
	"slices"
	"strings"
)

// Node is an element, or a run of characters if it has no name. Its methods take nil for an element that is
// missing, so a chain of look-ups needs no checks.
type Node struct {
	Name     string
	Chars    string
	Line     int
	Children []*Node
	attrs    []xml.Attr
}

func (n *Node) add(child *Node) { n.Children = append(n.Children, child) }

// Characters returns all the text beneath n as it stands.
func (n *Node) Characters() string {
	var all strings.Builder
	var walk func(*Node)
	walk = func(n *Node) {
		all.WriteString(n.Chars)
		for _, child := range n.Children {
			walk(child)
		}
	}
	if n != nil {
		walk(n)
	}
	return all.String()
}

// Attr returns the value of an attribute, or nothing.
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

// All returns the elements at a path beneath n, in order. Each step of the path is a name, and may ask for an
// attribute's value in any case: "front/article-meta/article-id@pub-id-type=doi".
func (n *Node) All(path string) []*Node {
	if n == nil {
		return nil
	}
	found := []*Node{n}
	for step := range strings.SplitSeq(path, "/") {
		name, condition, _ := strings.Cut(step, "@")
		attr, value, _ := strings.Cut(condition, "=")
		var next []*Node
		for _, parent := range found {
			for _, child := range parent.Children {
				if child.Name == name && strings.EqualFold(child.Attr(attr), value) {
					next = append(next, child)
				}
			}
		}
		found = next
	}
	return found
}

// First returns the first element with content at the first of the paths that has one, or nil.
func (n *Node) First(paths ...string) *Node {
	for _, path := range paths {
		found := n.All(path)
		if i := slices.IndexFunc(found, func(n *Node) bool { return len(n.Children)+len(n.attrs) > 0 }); i >= 0 {
			return found[i]
		}
	}
	return nil
}
