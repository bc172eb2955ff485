package ris

import (
	"strings"
	"unicode/utf8"
)

// cutter splits a line into its tag and its value, if it has a tag. With loose it also takes a form that might be the
// start of a wrapped line.
type cutter func(line string, loose bool) (tag, value string, ok bool)

const (
	tagLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	spaces     = " \t\u00a0" // as they come from a web page or a word processor, too
)

// cutDashed splits a line such as "AB  - text" or "PMID- 7". Some programs leave out the padding, which makes
// "UV - visible" look like a tag, so that form is the loose one.
func cutDashed(line string, loose bool) (tag, value string, ok bool) {
	const dashes = "-–"
	rest := strings.TrimLeft(line, tagLetters)
	tag = line[:len(line)-len(rest)]
	value = strings.TrimLeft(rest, spaces)
	padding := utf8.RuneCountInString(rest[:len(rest)-len(value)])
	dash, size := utf8.DecodeRuneInString(value)
	rest = value[size:]
	value = strings.TrimLeft(rest, spaces)
	padded := len(tag)+padding >= 4 || loose && padding > 0
	isTag := 2 <= len(tag) && len(tag) <= 4 && tag[0] >= 'A'
	hasDash := strings.ContainsRune(dashes, dash) && (rest == "" || rest != value)
	return tag, value, padded && isTag && hasDash
}

// cutBare splits a line such as "AB text".
func cutBare(line string, _ bool) (tag, value string, ok bool) {
	tag, value, ok = cutTwo(line)
	return tag, value, ok && tag[0] >= 'A' && strings.Trim(tag, tagLetters) == ""
}

// cutPercent splits a line such as "%X text".
func cutPercent(line string, _ bool) (tag, value string, ok bool) {
	tag, value, ok = cutTwo(line)
	return tag, value, ok && tag[0] == '%' && ' ' < tag[1] && tag[1] < utf8.RuneSelf
}

// cutTwo splits a line whose first word has two bytes.
func cutTwo(line string) (word, rest string, ok bool) {
	if len(line) < 2 {
		return "", "", false
	}
	rest = strings.TrimLeft(line[2:], spaces)
	return line[:2], rest, len(line) == 2 || rest != line[2:]
}
