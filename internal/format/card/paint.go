package card

// The attribution and the logo, in units.
const (
	creditEm   = 40
	creditGap  = 44
	logoGap    = 48  // to the text
	logoReach  = 84  // how far it stands out into the margin
	logoWidest = 6.0 // in its own heights
)

// page is the text of a card, broken into lines.
type page struct{ quote, credit block }

// layOut fits a text and its attribution, which may be empty, inside the margins and clear of the logo.
func (d design) layOut(words, names []box) page {
	width := d.size.width - 2*d.size.side
	height := d.size.height - 2*d.size.top
	if d.logo != nil {
		height -= 2 * max(0, d.logo.height+logoGap-logoReach)
	}
	var p page
	if len(names) > 0 {
		p.credit = block{em: creditEm / sizeStep, stress: 1, leading: 0.2}
		for p.credit.lines == nil || p.credit.height() > height/4 {
			p.credit.em *= sizeStep
			p.credit.lines = p.credit.breakLines(names, width/p.credit.em)
		}
		height -= p.credit.height() + creditGap
	}
	p.quote = fit(words, d.theme, width, height)
	if len(words) > 0 {
		p.credit.em = min(p.credit.em, 0.75*p.quote.em)
	}
	return p
}

// lettering is the painted words of a card.
type lettering struct {
	strokes, plain, stressed path
	emoji                    []shape
}

// paint returns the shapes of a card, in pixels, with the text in its middle.
func (d design) paint(p page) []shape {
	s := d.size
	words := d.drawText(p)
	var shapes []shape
	whole := rectangle(0, 0, s.width, s.height)
	switch {
	case d.backdrop != nil:
		var area path
		area.add(words.plain, s.scale(), s.scale(), 0, 0)
		area.add(words.stressed, s.scale(), s.scale(), 0, 0)
		shapes = append(shapes,
			shape{sprite: spriteOf(d.backdrop), at: bounds{right: s.width, bottom: s.height}},
			shape{fill: scrim(d.backdrop, area.pixels(), d.textColors()), path: whole})
	case d.background.A > 0:
		shapes = append(shapes, shape{fill: d.background, path: whole})
	}
	if d.ornament != nil {
		shapes = append(shapes, d.ornament(s)...)
	}
	if d.logo != nil {
		shapes = append(shapes, d.logo.place(s))
	}
	shapes = append(shapes,
		shape{fill: d.highlight, path: words.strokes},
		shape{fill: d.plain.color, path: words.plain},
		shape{fill: d.stressed.color, path: words.stressed})
	shapes = append(shapes, words.emoji...)
	for i := range shapes {
		shapes[i] = shapes[i].moved(s.scale(), 0, 0)
	}
	return shapes
}

func (d design) drawText(p page) lettering {
	var words lettering
	height := p.quote.height()
	if len(p.credit.lines) > 0 {
		height += creditGap + p.credit.height()
	}
	rightToLeft := len(p.quote.lines) > 0 && p.quote.lines[0].boxes[0].rightToLeft
	y := (d.size.height - height) / 2
	for _, k := range []block{p.quote, p.credit} {
		for _, l := range k.lines {
			y += (k.leading/2 + l.ascent) * k.em
			x := d.align.start(l.width*k.em, d.size, rightToLeft)
			words.addLine(visualOrder(l.boxes, rightToLeft), k, x, y)
			y += (l.descent + k.leading/2) * k.em
		}
		y += creditGap
	}
	if d.highlight.A == 0 {
		words.strokes = nil
	}
	return words
}

// addLine paints boxes from a point on their baseline.
func (w *lettering) addLine(boxes []box, k block, x, y float64) {
	strokeStart := x
	for i, b := range boxes {
		em := k.em * k.scale(b)
		for _, emoji := range b.emoji {
			w.emoji = append(w.emoji, emoji.moved(em, x, y))
		}
		if !b.stressed {
			w.plain.add(b.outlines, em, em, x, y)
			strokeStart = x + (b.width+b.space)*em
		} else {
			w.stressed.add(b.outlines, em, em, x, y)
			if i+1 == len(boxes) || !boxes[i+1].stressed {
				w.strokes.add(stroke((x-strokeStart)/em+b.width), em, em, strokeStart, y)
			}
		}
		x += (b.width + b.space) * em
	}
}

// stroke is the mark of a chisel tip drawn over a width of text, rising a little. It is in ems from the baseline.
func stroke(width float64) path {
	return polygon(-0.07, -0.8, width+0.14, -0.85, width+0.08, 0.17, -0.13, 0.22)
}

// alignment is the margin that lines keep to.
type alignment int

const (
	leadingEdge alignment = iota // where the script starts its lines
	left
	centre
	right
)

// start returns the left edge of something of that width.
func (a alignment) start(width float64, s size, rightToLeft bool) float64 {
	switch {
	case a == centre:
		return (s.width - width) / 2
	case a == right, a == leadingEdge && rightToLeft:
		return s.width - s.side - width
	}
	return s.side
}
