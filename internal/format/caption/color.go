package caption

import (
	"encoding/hex"
	"fmt"
	"strings"

	"golang.org/x/image/colornames"
)

// ParseColor returns "rrggbb" for a CSS colour name, "#rrggbb" or "#rgb". The empty string, which asks for bold,
// stays empty.
func ParseColor(s string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(s))
	if c, ok := colornames.Map[name]; ok {
		return hex.EncodeToString([]byte{c.R, c.G, c.B}), nil
	}
	digits := strings.TrimPrefix(name, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if rgb, err := hex.DecodeString(digits); s != "" && (err != nil || len(rgb) != 3) {
		return "", fmt.Errorf("the colour %q is not known; "+
			"give a CSS name such as yellow, or digits such as #ffcc00", s)
	}
	return digits, nil
}
