package card

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
)

// orientation is EXIF's number, from 1 to 8, for how a stored picture is turned and mirrored. 0 is like 1.
type orientation uint16

// exifFormats are those that can hold EXIF, by the names that package image gives them.
var exifFormats = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "webp": imagemeta.WebP}

func orientationOf(file []byte, formatName string) orientation {
	var value uint16
	// A picture whose EXIF is missing or damaged is shown as it is stored, as it is in a browser.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:           bytes.NewReader(file),
		ImageFormat: exifFormats[formatName],
		Sources:     imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			return tag.Tag == "Orientation" && tag.Namespace == "IFD0"
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	if value > 8 {
		return 0
	}
	return orientation(value)
}

// swap returns a size with its sides changed over if the picture is stored on its side.
func (o orientation) swap(size image.Point) image.Point {
	if o >= 5 {
		return image.Pt(size.Y, size.X)
	}
	return size
}

// apply returns a stored picture as it is to be seen.
func (o orientation) apply(stored *image.RGBA) *image.RGBA {
	if o <= 1 {
		return stored
	}
	mirrorX := o == 2 || o == 3 || o == 7 || o == 8
	mirrorY := o == 3 || o == 4 || o == 6 || o == 7
	size := stored.Rect.Size()
	seen := image.NewRGBA(image.Rectangle{Max: o.swap(size)})
	for y := range size.Y {
		for x := range size.X {
			to := image.Pt(x, y)
			if mirrorX {
				to.X = size.X - 1 - x
			}
			if mirrorY {
				to.Y = size.Y - 1 - y
			}
			to = o.swap(to)
			seen.SetRGBA(to.X, to.Y, stored.RGBAAt(x, y))
		}
	}
	return seen
}
