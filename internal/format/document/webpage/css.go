package webpage

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/salient/salient/internal/format"
)

// shownAgain marks a class or id that some rule displays, so that another's "display: none" holds only at times.
const shownAgain = block

// stylesheet holds what a page's own <style> elements say of a lone class, under ".name", or id, under "#name".
type stylesheet map[string]role

var (
	styleElement = format.LazyRegexp(`(?is)^<style([^<>]*)>([^<]*)`)
	cssComment   = format.LazyRegexp(`(?s)/\*.*?(?:\*/|$)`)
	classOrID    = format.LazyRegexp(`[.#][\w-]+`)
	loneSelector = format.LazyRegexp(`^\s*\w*([.#][\w-]+)\s*$`)
)

func newStylesheet(page string) stylesheet {
	// Tailwind's and Bootstrap's classes, whose rules are in files of their own.
	sheet := stylesheet{".line-through": struck, ".text-decoration-line-through": struck}
	for i := range len(page) {
		const tag = "<style"
		if page[i] != '<' || !strings.EqualFold(page[i:min(i+len(tag), len(page))], tag) {
			continue
		}
		if match := styleElement().FindStringSubmatch(page[i:]); match != nil {
			sheet.read(cssComment().ReplaceAllString(match[2], ""), strings.Contains(match[1], "print"))
		}
	}
	return sheet
}

// read adds the rules of some CSS. Those under a condition, as in @media, hide nothing.
func (sheet stylesheet) read(css string, conditional bool) {
	depth := 0
	for rule := range strings.SplitSeq(css, "}") {
		parts := strings.Split(rule, "{")
		depth += len(parts) - 1
		if n := len(parts); n > 1 {
			sheet.add(parts[n-2], declared(parts[n-1]), conditional || depth > 1)
		}
		depth = max(0, depth-1)
	}
}

func (sheet stylesheet) add(selectors string, r role, conditional bool) {
	if r&shownAgain != 0 {
		for _, name := range classOrID().FindAllString(selectors, -1) {
			sheet[name] |= shownAgain
		}
	}
	if conditional {
		return
	}
	for selector := range strings.SplitSeq(selectors, ",") {
		if match := loneSelector().FindStringSubmatch(selector); match != nil {
			sheet[match[1]] |= r
		}
	}
}

// declared returns what the declarations of a rule or a style attribute make of text.
func declared(declarations string) role {
	var r role
	var isFlat, clips bool // together they hide the preview line of an e-mail
	for declaration := range strings.SplitSeq(strings.ToLower(declarations), ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		value = strings.TrimSpace(value)
		switch strings.TrimSpace(property) {
		case "display", "visibility":
			if value == "none" || value == "hidden" || value == "collapse" {
				r |= unseen
			} else {
				r |= shownAgain
			}
		case "height", "max-height":
			isFlat = isFlat || strings.TrimSuffix(value, "px") == "0"
		case "overflow", "overflow-y":
			clips = value == "hidden"
		case "text-decoration", "text-decoration-line":
			if strings.Contains(value, "line-through") {
				r |= struck
			}
		case "font-weight":
			if strings.HasPrefix(value, "bold") || len(value) == 3 && value >= "600" && value <= "999" {
				r |= stressed
			} else if value == "normal" || value == "400" {
				r |= regular
			}
		}
	}
	if isFlat && clips && !strings.Contains(declarations, "padding") { // with padding, it frames a video
		r |= unseen
	}
	return r
}

// roleOf returns what an element's attributes add to its role: whether it is unseen, struck or stressed.
func (sheet stylesheet) roleOf(attributes []html.Attribute) role {
	var own, ruled role
	for _, a := range attributes {
		switch a.Key {
		case "hidden":
			own |= unseen
		case "style":
			own |= declared(a.Val)
		case "id":
			ruled |= sheet["#"+a.Val]
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				ruled |= sheet["."+class]
			}
		}
	}
	if (own|ruled)&shownAgain != 0 {
		ruled &^= unseen
	}
	return (own | ruled) &^ shownAgain
}
