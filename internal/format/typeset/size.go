package typeset

import (
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"
)

// The limits of a frame, in pixels. They take in 8K video, and an A3 page at 300 dpi.
const (
	shortestSide = 64
	longestSide  = 8192
	largestArea  = 36_000_000
)

var namedSizes = []struct {
	name string
	size image.Point
}{
	{"square", image.Pt(1080, 1080)},
	{"story", image.Pt(1080, 1920)},
	{"wide", image.Pt(1920, 1080)},
}

// Sizes returns the names that ParseSize takes.
func Sizes() []string {
	var names []string
	for _, s := range namedSizes {
		names = append(names, s.name)
	}
	return names
}

var pixelSize = regexp.MustCompile(`^\s*(\d+)\s*[xX×]\s*(\d+)\s*(?:px)?$`)

// ParseSize returns the width and height of a frame, from its name or from pixels such as "1080x1350".
func ParseSize(s string) (image.Point, error) {
	for _, named := range namedSizes {
		if strings.EqualFold(s, named.name) {
			return named.size, nil
		}
	}
	match := pixelSize.FindStringSubmatch(s)
	if match == nil {
		return image.Point{}, fmt.Errorf("there is no size %q; use one of %s, or pixels such as 1080x1350",
			s, strings.Join(Sizes(), ", "))
	}
	width, _ := strconv.Atoi(match[1]) // too many digits give the largest int
	height, _ := strconv.Atoi(match[2])
	if min(width, height) < shortestSide || max(width, height) > longestSide || width*height > largestArea {
		return image.Point{}, fmt.Errorf("the size %s is past the limits of %d to %d pixels a side, "+
			"and %d million in all",
			s, shortestSide, longestSide, largestArea/1_000_000)
	}
	return image.Pt(width, height), nil
}
