package emphasis

// A missed negation reverses the meaning, and a needless one seldom does, so a word counts as negated from this
// probability on.
const leastNegated = 0.3

// farthestNegation bounds the search, in words, in a text without punctuation.
const farthestNegation = 30

// negators returns the words without which word i, read alone, would say the opposite of the text. A negated word
// needs its negation. A negation needs the first word that it negates, or else "Don't forget to vote" could be read as
// "Don't vote", and "Do not run, walk" as "not walk".
func (p *picker) negators(i int) (needed []int) {
	if isNegation(p.words[i].folded) {
		if negated := p.contentAfter(i); negated >= 0 && !p.negatesContrast(i) {
			needed = append(needed, negated)
		}
	}
	before := p.contentBefore(i)
	if before >= 0 && reversers[p.words[before].folded] && p.words[i].isContent() {
		needed = append(needed, before)
	}
	negation := p.negationBefore(i)
	if negation < 0 {
		return needed
	}
	if p.contentAfter(negation) >= i || p.tags(i).Negated >= leastNegated {
		needed = append(needed, negation)
	}
	return needed
}

// negatesContrast reports whether a side of a contrast follows a negation in its phrase. That side is then all that the
// negation needs, as in "She didn't call him, he called her".
func (p *picker) negatesContrast(negation int) bool {
	for j := negation + 1; p.continuesPhrase(negation, j); j++ {
		if p.tags(j).Contrast != 0 {
			return true
		}
	}
	return false
}

// contentAfter returns the nearest word after word i in its phrase that is no function word, or -1.
func (p *picker) contentAfter(i int) int {
	for j := i + 1; p.continuesPhrase(i, j); j++ {
		if !isFunctionWord(p.words[j].folded) || p.tags(j).Contrast != 0 {
			return j
		}
	}
	return -1
}

// continuesPhrase reports whether word j goes on with the phrase that has run from word i up to it.
func (p *picker) continuesPhrase(i, j int) bool {
	if j >= len(p.words) || j-i > farthestNegation {
		return false
	}
	return !p.words[j].followsPause() && (!p.rules.lined || !p.words[j].opensLine())
}

// negationBefore returns the nearest negation before word i in its sentence, or -1.
func (p *picker) negationBefore(i int) int {
	for j := i - 1; j >= max(0, i-farthestNegation) && p.words[j].sentence == p.words[i].sentence; j-- {
		if p.rules.lined && p.words[j+1].opensLine() {
			break
		}
		if isNegation(p.words[j].folded) {
			return j
		}
	}
	return -1
}

// contentBefore returns the nearest word before word i in its phrase that is no function word, or -1.
func (p *picker) contentBefore(i int) int {
	for j := i - 1; j >= max(0, i-farthestNegation) && !p.words[j+1].followsPause(); j-- {
		if !isFunctionWord(p.words[j].folded) {
			return j
		}
	}
	return -1
}
