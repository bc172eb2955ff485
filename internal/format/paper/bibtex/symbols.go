package bibtex

import (
	"slices"
	"strings"
	"sync"
)

// accents maps a command to its combining mark.
var accents = sync.OnceValue(func() map[string]rune {
	return map[string]rune{
		"`": 0x300, "'": 0x301, "^": 0x302, "~": 0x303, "=": 0x304, "u": 0x306, ".": 0x307, `"`: 0x308,
		"r": 0x30a, "H": 0x30b, "v": 0x30c, "d": 0x323, "c": 0x327, "k": 0x328, "b": 0x331,
	}
})

// The tables are pairs of a command and what it prints.
const (
	letterCommands = ` aa å AA Å ae æ AE Æ oe œ OE Œ o ø O Ø l ł L Ł ss ß i ı j ȷ dh ð DH Ð dj đ DJ Đ th þ TH Þ `

	greekLetters = `alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ
		mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ varphi φ chi χ psi ψ omega ω
		Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω`

	signs = `& & % % $ $ # # _ _ { { } } S § P ¶ dag † ddag ‡ pounds £ euro € copyright © dots … ldots …
		TeX TeX LaTeX LaTeX BibTeX BibTeX slash / times × pm ± sim ∼ approx ≈ le ≤ leq ≤ ge ≥ geq ≥ cdot · degree °
		textless < textgreater > textbar | textbackslash \ textasciitilde ~ textasciicircum ^ textunderscore _
		textbraceleft { textbraceright } textdollar $ texteuro € textsterling £ textsection § textdagger †
		textendash – textemdash — texthyphen - textminus − textellipsis … textbullet • textperiodcentered ·
		textquoteleft ‘ textquoteright ’ textquotedblleft “ textquotedblright ” textquotesingle ' textquotedbl "
		textdegree ° textcelsius ℃ textmu µ textohm Ω textpm ± texttimes × textdiv ÷ textperthousand ‰
		textregistered ® texttrademark ™ textcopyright © textrightarrow → textleftarrow ←
		textonehalf ½ textonequarter ¼ texttwosuperior ² textthreesuperior ³`

	// These change only how their argument, or the rest of their group, looks.
	styles = `emph textit textbf textsc texttt textrm textsf textsl textup textmd textnormal text textsubscript
		textsuperscript underline mbox hbox ensuremath mathrm mathit mathbf ce enquote mkbibemph mkbibquote
		MakeUppercase MakeLowercase NoCaseChange em it bf sc tt rm sf sl itshape bfseries scshape upshape
		small large footnotesize relax protect noindent xspace - / ! @`
)

// symbols maps a command without arguments to what it prints.
var symbols = sync.OnceValue(func() map[string]string {
	m := map[string]string{"par": "\n\n"}
	for pair := range slices.Chunk(strings.Fields(greekLetters), 2) {
		name, letter := pair[0], pair[1]
		for _, prefix := range []string{"", "text", "up"} {
			m[prefix+name] = letter
		}
	}
	for pair := range slices.Chunk(strings.Fields(letterCommands+signs), 2) {
		m[pair[0]] = pair[1]
	}
	for name := range strings.FieldsSeq(styles) {
		m[name] = ""
	}
	for _, name := range []string{" ", "\n", "\r", ",", ";", ":", `\`, "quad", "qquad", "newline", "thinspace"} {
		m[name] = " "
	}
	return m
})

func isLetterCommand(name string) bool {
	return letters(name) > 0 && strings.Contains(letterCommands, " "+name+" ")
}

// takesHiddenArgument reports whether a command's first argument is not for reading.
func takesHiddenArgument(name string) bool {
	return slices.Contains([]string{
		"cite", "citep", "citet", "label", "href", "hspace", "vspace", "noopsort", "textcolor",
	}, name)
}
