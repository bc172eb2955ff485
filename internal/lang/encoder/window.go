package encoder

import "github.com/salient/salient/internal/ml/nn"

// Window is as much of a text as the encoder takes at once. Every token is in the core of exactly one window,
// which answers for it; the tokens around the core are only context.
type Window struct {
	*Reading
	Doc        int // which of the caller's documents
	Index      int // among that document's windows
	Seen, Core nn.Range
}

// Pieces returns the pieces of the tokens that the window sees.
func (w Window) Pieces() nn.Range { return w.piecesOf(w.Seen) }

// CorePieces returns the pieces of the core.
func (w Window) CorePieces() nn.Range { return w.piecesOf(w.Core) }

// Cut says how long windows are, in pieces.
type Cut struct {
	Limit int `json:"limit"` // of any window
	Aim   int `json:"aim"`   // a text beyond the limit is cut between sentences, into windows of about this length
	// RunOn is the length of the overlapping windows into which a longer sentence is cut. It is at least 4·maxPieces.
	RunOn int `json:"run_on"`
	// Context is how much of what comes before a window it sees as well. A title is then only context, and in no core.
	Context int `json:"context,omitempty"`
}

// Windows cuts a reading.
func (e *Encoder) Windows(r *Reading, doc int, cut Cut) []Window {
	limit := min(cut.Limit, e.Positions-2)
	aim, runOn := limit, min(cut.RunOn, limit)
	first := 0
	if cut.Context > 0 {
		first = r.TitleTokens
	}
	if first == len(r.Tokens) {
		return nil
	}
	if size := r.size(first, len(r.Tokens)); size > limit {
		aim = size / ((size + cut.Aim - 1) / cut.Aim) // evenly, so that the last is no stub
	}
	var windows []Window
	var hi int
	for lo := first; lo < len(r.Tokens); lo = hi {
		if hi = r.sentenceEnd(lo); r.size(lo, hi) > runOn {
			windows = r.slide(windows, doc, nn.Range{Lo: lo, Hi: hi}, runOn)
			continue
		}
		for hi < len(r.Tokens) && r.size(lo, hi) < aim {
			next := r.sentenceEnd(hi)
			if r.size(lo, next) > limit || r.size(hi, next) > runOn {
				break
			}
			hi = next
		}
		whole := nn.Range{Lo: lo, Hi: hi}
		windows = append(windows, Window{Reading: r, Doc: doc, Seen: whole, Core: whole})
	}
	for i := range windows {
		windows[i].Index = i
		windows[i].lookBack(cut.Context, e.Positions-2)
	}
	return windows
}

// lookBack lets the window see that many pieces before its core, as far as it stays within the limit.
func (w *Window) lookBack(pieces, limit int) {
	for w.Seen.Lo > 0 && w.size(w.Seen.Lo-1, w.Core.Lo) <= pieces && w.size(w.Seen.Lo-1, w.Seen.Hi) <= limit {
		w.Seen.Lo--
	}
}

// Valid reports whether Windows can cut by it.
func (c Cut) Valid() bool { return c.Aim > 0 && min(c.Limit, c.RunOn) >= 4*maxPieces }

// slide appends windows of that length whose cores tile the sentence, each with a margin on either side.
func (r *Reading) slide(windows []Window, doc int, sentence nn.Range, length int) []Window {
	margin := length / 4
	for core := nn.At(sentence.Lo); core.Lo < sentence.Hi; core = nn.At(core.Hi) {
		for core.Hi < sentence.Hi && r.size(core.Lo, core.Hi+1) <= length-2*margin {
			core.Hi++
		}
		seen := core
		for seen.Lo > sentence.Lo && r.size(seen.Lo-1, core.Lo) <= margin {
			seen.Lo--
		}
		for seen.Hi < sentence.Hi && r.size(seen.Lo, seen.Hi+1) <= length {
			seen.Hi++
		}
		windows = append(windows, Window{Reading: r, Doc: doc, Seen: seen, Core: core})
	}
	return windows
}

// size counts the pieces of the tokens from lo up to hi.
func (r *Reading) size(lo, hi int) int { return r.piecesOf(nn.Range{Lo: lo, Hi: hi}).Len() }

func (r *Reading) sentenceEnd(token int) int {
	for sentence := r.Tokens[token].Sentence; token < len(r.Tokens) && r.Tokens[token].Sentence == sentence; {
		token++
	}
	return token
}
