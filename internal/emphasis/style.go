package emphasis

import (
	"cmp"
	"slices"

	"github.com/salient/salient/internal/lang/encoder"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// Styles lists the styles of emphasis.
var Styles = []text.Style{text.Poster, text.Slide, text.Prose, text.Speech}

// View keeps windows about as long as posters and quotations. A backbone that has learnt no styles reads all text so.
var View = model.View{Cut: encoder.Cut{Limit: 64, Aim: 14, RunOn: 64}}

// longCut takes all but the longest slides and paragraphs in one window.
var longCut = encoder.Cut{Limit: 256, Aim: 200, RunOn: 128}

// styleViews says how a backbone that tells styles apart reads each of them.
var styleViews = []model.Style{
	{Name: text.Poster, View: View},
	{Name: text.Slide, View: model.View{Cut: longCut, Titled: true, Lined: true}},
	{Name: text.Prose, View: model.View{Cut: longCut}},
	{Name: text.Speech, View: model.View{Cut: encoder.Cut{Limit: 64, Aim: 32, RunOn: 64, Context: 24}, Titled: true}},
}

// Learnt returns the styles that a part has learnt to score. One that knows of no styles counts as a model of posters.
func Learnt(part model.Part) []text.Style {
	stored, ok := part.Head(headName)
	if !ok {
		return nil
	}
	return stylesOf(stored)
}

func stylesOf(stored model.StoredHead) []text.Style {
	if len(stored.Labels) == 0 {
		return []text.Style{text.Poster}
	}
	styles := make([]text.Style, len(stored.Labels))
	for i, label := range stored.Labels {
		styles[i] = text.Style(label)
	}
	return styles
}

// styleOf returns the style that a corpus teaches.
func styleOf(c *model.Corpus) text.Style { return cmp.Or(c.Style, text.Poster) }

// outputName returns the name of the layer that scores a style.
func outputName(style text.Style) string {
	if style == text.Poster {
		return "emphasis.logit" // the only one in models that know of no styles
	}
	return "emphasis." + string(style)
}

// addStyles gives a part an output for each style that the corpora teach. A new output starts as a copy of the first,
// and the styles' vectors start at zero, so training begins from what the part has learnt.
func addStyles(part *model.Part, corpora []*model.Corpus) {
	known := Learnt(*part)
	styles := known
	for _, c := range corpora {
		style := styleOf(c)
		if slices.Contains(styles, style) {
			continue
		}
		styles = append(styles, style)
		if len(known) > 0 {
			part.Copy(outputName(known[0])+".", outputName(style)+".")
		}
	}
	stored := model.StoredHead{Name: headName, Job: text.Emphasis}
	if !slices.Equal(styles, []text.Style{text.Poster}) {
		for _, style := range styles {
			stored.Labels = append(stored.Labels, string(style))
		}
		if len(part.Body.Styles) == 0 {
			part.Body.Styles = styleViews
		}
	}
	part.SetHead(stored)
}
