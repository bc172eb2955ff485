package render

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/salient/salient/internal/format"
)

// counted writes a count and its noun, as in "1,002 records".
func counted(n int, noun string) string {
	return format.Commas(n) + " " + english.PluralWord(n, noun, "")
}

// percent writes part/whole with two significant digits, or more where it is near all.
func percent(part, whole int) string {
	p := 100 * float64(part) / float64(max(whole, 1))
	decimals := 0
	for least := 9.95; p > 0 && p < least; least /= 10 {
		decimals++
	}
	return strconv.FormatFloat(p, 'f', decimals, 64) + "%"
}

func formatLift(lift float64) string {
	if lift < 9.95 {
		return fmt.Sprintf("×%.1f", lift)
	}
	return fmt.Sprintf("×%.0f", lift)
}

func tenths(x float64) float64 { return scalar.Round(x, 1) }
