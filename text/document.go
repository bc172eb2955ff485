// Package text holds the nouns that Salient speaks in (documents, words, phrases and relations) and the
// segmentation and cleaning that produce them without losing a position.
//
// Every offset counts bytes of the caller's text, and every end is exclusive, so s[x.Start:x.End] is x.Text.
package text

// Job is one of the ways in which a document can be marked.
type Job string

// The jobs.
const (
	Emphasis   Job = "emphasis"   // fills Document.Words
	Keyphrases Job = "keyphrases" // fills Document.Phrases, Relations and Summary
	Keywords   Job = "keywords"   // fills Document.Keywords
)

// Style is the kind of work that words are stressed for.
type Style string

// The styles of emphasis.
const (
	Poster Style = "poster" // a slogan or a quotation, seen at a glance
	Slide  Style = "slide"  // the points of a presentation
	Prose  Style = "prose"  // bold in an article or a manual
	Speech Style = "speech" // the stress of a voice
)

// The labels of the built-in keyphrase models. A model trained on other labels uses those instead.
const (
	Task     = "Task"
	Process  = "Process"
	Material = "Material"

	SynonymOf = "Synonym-of" // undirected
	HyponymOf = "Hyponym-of" // from the specific to the general
)

// Document is a text and what has been marked in it, by a model or by the people who labelled it.
type Document struct {
	ID        string
	Title     string // read as context, and never marked; it may be empty
	Text      string
	Words     []Word     // in order of position
	Phrases   []Phrase   // by start, then by end; they may overlap
	Relations []Relation // by From, then by To
	Summary   []Term     // best first
	Keywords  []Keyword  // best first

	// Marked is what the author has stressed already, in order. It counts against the default picks of emphasis.
	Marked []Span
	// Slides holds the offset at which each slide of a deck starts, in order. The style Slide reads each by itself.
	Slides []int
}

// Span is a range of bytes in a text.
type Span struct {
	Start, End int
}

// In returns the part of s that the span covers.
func (p Span) In(s string) string { return s[p.Start:p.End] }

// Overlaps reports whether p and q share a byte.
func (p Span) Overlaps(q Span) bool { return max(p.Start, q.Start) < min(p.End, q.End) }

// Contains reports whether all of q lies in p.
func (p Span) Contains(q Span) bool { return p.Start <= q.Start && q.End <= p.End }

// Word is a word and how much it deserves to be stressed.
type Word struct {
	Span
	Text       string
	Score      float64 // the share of readers who would stress it, in 0..1
	Emphasized bool
}

// Phrase is one mention of a keyphrase.
type Phrase struct {
	Span
	Text  string
	Type  string
	Score float64 // in 0..1
}

// Relation links two phrases of a document.
type Relation struct {
	Type     string
	From, To int     // indexes into Document.Phrases
	Score    float64 // in 0..1
}

// Term is a keyphrase with its plurals, variants and abbreviations merged.
type Term struct {
	Text     string // tidied for display, so not always a slice of the document
	Type     string
	Score    float64 // in 0..1
	Mentions []int   // indexes into Document.Phrases, ascending
}

// Keyword says, with a few others, what a document is about.
type Keyword struct {
	Text  string  // its commonest spelling, tidied for display
	Score float64 // in 0..1
	Spans []Span  // where it stands in Document.Text, in order; none if it stands only in the title
}
