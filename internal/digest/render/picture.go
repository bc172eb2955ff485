package render

import (
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/termmap"
)

// Sizes in the picture, in pixels.
const (
	minFont, maxFont     = 13, 22
	minRadius, maxRadius = 5, 22
	padding              = 3
	margin               = 12
)

const (
	maxLabel = 40   // characters
	coverage = 0.25 // the share of the picture that the labels take up
	aspect   = 1.6  // labels are wide, so the picture is too
	minScale = 0.85 // to which a page may shrink it
)

// clusterColors can be told apart on a light page and on a dark one.
var clusterColors = []string{
	"#e0565b", "#3f8fd9", "#3fa65c", "#e39a24", "#9a6bd6", "#21b0b0", "#e070b8", "#93a625", "#b07a52", "#7f8c9b",
}

func colorOf(cluster int) string { return clusterColors[(cluster-1)%len(clusterColors)] }

// picture is what picture.svg shows of a map.
type picture struct {
	Width, Height, MinWidth float64
	Background              bool
	Nodes                   []node // in the order of the map's items
	Edges                   []edge
}

type node struct {
	X, Y, Radius     float64
	Label            string
	Font, Length     float64 // a browser fits the label to its length, whatever fonts it has
	Color, Tip, Link string
}

type edge struct{ From, To node }

func (n node) halfWidth() float64  { return max(n.Length/2, n.Radius) + padding }
func (n node) halfHeight() float64 { return max(0.7*n.Font, n.Radius) + padding }

func (n node) collides(other node) bool {
	return math.Abs(n.X-other.X) < n.halfWidth()+other.halfWidth() &&
		math.Abs(n.Y-other.Y) < n.halfHeight()+other.halfHeight()
}

func writeSVG(w io.Writer, d *digest.Digest, _ Options) error {
	p := draw(d.Map)
	p.Background = true
	return templates().ExecuteTemplate(w, "picture", p)
}

// draw gives every item a label. The commonest are placed first. One whose place is taken gets the nearest free one.
func draw(m termmap.Map) picture {
	var p picture
	area := 0.0
	reachX, reachY := 0.1, 0.1
	for _, item := range m.Items {
		n := newNode(item, m.Items[0].Documents)
		p.Nodes = append(p.Nodes, n)
		area += 4 * n.halfWidth() * n.halfHeight()
		reachX, reachY = max(reachX, math.Abs(item.X)), max(reachY, math.Abs(item.Y))
	}
	height := math.Sqrt(area / coverage / aspect)
	for i, item := range m.Items {
		n := &p.Nodes[i]
		n.X, n.Y = item.X/reachX*height*aspect/2, item.Y/reachY*height/2
		n.avoid(p.Nodes[:i])
	}
	p.frame()
	for _, l := range m.Links {
		if l.Strong {
			p.Edges = append(p.Edges, edge{p.Nodes[l.From], p.Nodes[l.To]})
		}
	}
	return p
}

func newNode(item termmap.Item, most int) node {
	size := math.Sqrt(float64(item.Documents) / float64(most))
	n := node{
		Label: item.Term, Color: colorOf(item.Cluster), Tip: item.Term + ": " + counted(item.Documents, "document"),
		Font:   math.Round(minFont + (maxFont-minFont)*size*size),
		Radius: tenths(max(minRadius, maxRadius*size)),
	}
	if letters := []rune(n.Label); len(letters) > maxLabel {
		n.Label = string(letters[:maxLabel-1]) + "…"
	}
	n.Length = math.Ceil(n.Font * ems(n.Label))
	return n
}

// ems estimates the width of a label in a sans-serif font.
func ems(label string) float64 {
	sum := 0.0
	for _, r := range label {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth || r == '…':
			sum++
		case strings.ContainsRune("ijlI.,'", r):
			sum += 0.24
		case strings.ContainsRune(" frt-()/", r):
			sum += 0.3
		case strings.ContainsRune("mwMW", r):
			sum += 0.82
		case unicode.IsUpper(r):
			sum += 0.68
		default:
			sum += 0.54
		}
	}
	return sum
}

// avoid moves a node outward along a spiral until it is clear of the others.
func (n *node) avoid(others []node) {
	const spacing = 3
	goldenAngle := math.Pi * (3 - math.Sqrt(5))
	x, y := n.X, n.Y
	for step := 0.0; ; step++ {
		distance := spacing * math.Sqrt(step)
		n.X = math.Round(x + distance*math.Cos(step*goldenAngle)*aspect)
		n.Y = math.Round(y + distance*math.Sin(step*goldenAngle))
		if !slices.ContainsFunc(others, n.collides) {
			return
		}
	}
}

// frame fits the picture around its nodes.
func (p *picture) frame() {
	var left, top, right, bottom float64
	for _, n := range p.Nodes {
		left, right = min(left, n.X-n.halfWidth()), max(right, n.X+n.halfWidth())
		top, bottom = min(top, n.Y-n.halfHeight()), max(bottom, n.Y+n.halfHeight())
	}
	for i := range p.Nodes {
		p.Nodes[i].X += margin - math.Floor(left)
		p.Nodes[i].Y += margin - math.Floor(top)
	}
	p.Width, p.Height = math.Ceil(right-left)+2*margin, math.Ceil(bottom-top)+2*margin
	p.MinWidth = math.Round(minScale * p.Width)
}
