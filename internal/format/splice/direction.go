package splice

import "github.com/salient/salient/internal/format"

// Direction is a tag of SSML that the author put in another format, such as a pause in a script in Markdown.
type Direction struct {
	Offset int    // in the prose
	Open   string // the start tag, or the whole of an empty element; empty where an element ends
	Close  string // the end tag; empty for an empty element
}

// Direct adds a Direction. A start tag goes before the next piece, and any other tag after the last.
func (b *Builder) Direct(d Direction) {
	b.directions = append(b.directions, d)
	if d.Open == "" || d.Close == "" {
		b.placeDirections()
	}
}

func (b *Builder) placeDirections() {
	for i := b.placed; i < len(b.directions); i++ {
		b.directions[i].Offset = b.Len()
	}
	b.placed = len(b.directions)
}

// Directions returns the author's tags of SSML, in order.
func (m *Map) Directions() []Direction { return m.directions }

// DirectionsIn returns the Directions of a record from any format.
func DirectionsIn(rec format.Record) []Direction {
	if source, ok := rec.Source.(interface{ Directions() []Direction }); ok {
		return source.Directions()
	}
	return nil
}
