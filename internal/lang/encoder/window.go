package encoder

import "github.com/salient/salient/internal/ml/nn"

// Window is as much of a text as the encoder takes at once. Every token is in the core of exactly one window,
// which answers for it; the tokens around the core are only context.
type Window struct {
	*Reading
	Doc        int // which of the caller's documents
	Seen, Core nn.Range
}

// Pieces returns the pieces of the tokens that the window sees.
func (w Window) Pieces() nn.Range { return w.piecesOf(w.Seen) }

// CorePieces returns the pieces of the core.
func (w Window) CorePieces() nn.Range { return w.piecesOf(w.Core) }

// Cut says how long windows are, in pieces.
type Cut struct {
	Aim   int // a longer text is cut between sentences into windows of about this length
	Limit int // a text up to this length is one window; a longer sentence is cut into windows that overlap
}

// Windows cuts a reading.
func (e *Encoder) Windows(r *Reading, doc int, cut Cut) []Window {
	limit := min(cut.Limit, e.Positions-2)
	aim := limit
	if r.Len() > limit {
		aim = r.Len() / ((r.Len() + cut.Aim - 1) / cut.Aim) // evenly, so that the last is no stub
	}
	size := func(lo, hi int) int { return r.piecesOf(nn.Range{Lo: lo, Hi: hi}).Len() }
	sentenceEnd := func(i int) int {
		for sentence := r.Tokens[i].Sentence; i < len(r.Tokens) && r.Tokens[i].Sentence == sentence; {
			i++
		}
		return i
	}

	var windows []Window
	for lo, hi := 0, 0; lo < len(r.Tokens); lo = hi {
		hi = sentenceEnd(lo)
		for hi < len(r.Tokens) && size(lo, hi) < aim {
			next := sentenceEnd(hi)
			if size(lo, next) > limit {
				break
			}
			hi = next
		}
		whole := nn.Range{Lo: lo, Hi: hi}
		if size(lo, hi) <= limit {
			windows = append(windows, Window{Reading: r, Doc: doc, Seen: whole, Core: whole})
			continue
		}
		margin := max(limit/6, maxPieces)
		for core := nn.At(lo); core.Lo < hi; core = nn.At(core.Hi) {
			for core.Hi < hi && size(core.Lo, core.Hi+1) <= limit-2*margin {
				core.Hi++
			}
			seen := core
			for seen.Lo > lo && size(seen.Lo-1, core.Lo) <= margin {
				seen.Lo--
			}
			for seen.Hi < hi && size(seen.Lo, seen.Hi+1) <= limit {
				seen.Hi++
			}
			windows = append(windows, Window{Reading: r, Doc: doc, Seen: seen, Core: core})
		}
	}
	return windows
}
