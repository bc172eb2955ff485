package paper

import (
	"strings"

	"github.com/salient/salient/internal/format"
)

// MaxFormulaDepth is how many levels of a formula are laid out. Each copies the text of those inside it, so deeper
// ones just run on.
const MaxFormulaDepth = 32

// Formula writes an element of MathML on one line, given the text of each of its children.
func Formula(element string, parts []string) string {
	switch {
	case element == "mfrac" && len(parts) == 2:
		return grouped(parts[0]) + "/" + grouped(parts[1])
	case element == "msup" && len(parts) == 2:
		return power(parts[0], parts[1])
	case element == "msubsup" && len(parts) == 3:
		return power(parts[0]+parts[1], parts[2])
	case element == "mroot" && len(parts) == 2:
		return format.Exponent(parts[1]) + "√" + grouped(parts[0])
	case element == "msqrt":
		return "√" + grouped(strings.Join(parts, ""))
	case element == "mfenced":
		return "(" + strings.Join(parts, ",") + ")"
	}
	return strings.Join(parts, "")
}

// power lets the exponent of a symbol run on, as in Ca2+ and cm2, but not that of a number.
func power(base, exponent string) string {
	if strings.TrimRight(base, "0123456789") != base {
		exponent = format.Exponent(exponent)
	}
	return base + exponent
}

func grouped(term string) string {
	if strings.ContainsAny(term, "+-−±/×· ") {
		return "(" + term + ")"
	}
	return term
}

// InlineTeX returns a formula between single dollar signs. PubMed Central wraps each in a whole LaTeX document.
func InlineTeX(s string) string {
	if _, body, ok := strings.Cut(s, `\begin{document}`); ok {
		s, _, _ = strings.Cut(body, `\end{document}`)
	}
	if s = strings.Trim(Squeeze(s), "$ "); s == "" || strings.HasPrefix(s, `\(`) {
		return s
	}
	return "$" + s + "$"
}
