package splice

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// longestEntity is the length of "&CounterClockwiseContourIntegral;".
const longestEntity = 33

// Entity decodes the character reference, such as "&amp;" or "&#233;", that s starts with. It returns the number
// of bytes that the reference takes, or 0 if there is none. Only HTML lets some go without their semicolon.
func Entity(s string, needSemicolon bool) (decoded string, size int) {
	if !strings.HasPrefix(s, "&") {
		return "", 0
	}
	size = 1
	for size < min(len(s), longestEntity) && isEntityByte(s[size]) {
		size++
	}
	if size < len(s) && s[size] == ';' {
		size++
	}
	decoded = html.UnescapeString(s[:size])
	if decoded == s[:size] {
		return "", 0
	}
	// "&copy2020" is a reference and four digits.
	for utf8.RuneCountInString(decoded) > 1 && decoded[len(decoded)-1] == s[size-1] {
		decoded, size = decoded[:len(decoded)-1], size-1
	}
	if needSemicolon && s[size-1] != ';' {
		return "", 0
	}
	return decoded, size
}

func isEntityByte(c byte) bool {
	return c == '#' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
