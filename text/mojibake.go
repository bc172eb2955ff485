package text

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/encoding/charmap"
)

// mojibake returns the character that s starts with, if its UTF-8 was once read as Windows-1252 or Latin-1 and saved
// again, and its size in s. "â€™" is such an apostrophe. Only the first bytes of Latin letters, punctuation and emoji
// count, since others would also match sound text, such as "groß“".
func mojibake(s string) (meant string, size int) {
	if first, _ := utf8.DecodeRuneInString(s); !strings.ContainsRune("ÂÃâð", first) {
		return "", 0
	}
	encoded := make([]byte, 0, utf8.UTFMax)
	for !utf8.FullRune(encoded) {
		cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(s[size:], -1)
		r, length := utf8.DecodeRuneInString(cluster)
		b, ok := charmap.Windows1252.EncodeRune(r)
		if r <= 0xff {
			b, ok = byte(r), true
		}
		if !ok || length < len(cluster) {
			return "", 0
		}
		encoded = append(encoded, b)
		size += length
	}
	if !utf8.Valid(encoded) {
		return "", 0
	}
	return string(encoded), size
}
