package card

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // for image.Decode

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // for image.Decode

	"github.com/salient/salient/internal/format"
)

// maxPhotoPixels takes in the photographs of 50 and 61 megapixels that phones and cameras make.
const maxPhotoPixels = 64_000_000

// photo is a user's picture as it is stored, which may be on its side.
type photo struct {
	image.Image
	orientation orientation
}

// pixelCost is about the most bytes that a pixel takes while a picture is decoded or a card is drawn.
const pixelCost = 8

// decodePhoto asks the assets, which may be nil, for the memory.
func decodePhoto(data []byte, assets *format.Assets) (photo, error) {
	config, formatName, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return photo{}, errors.New("the picture is in no format that is read; save it as JPEG, PNG, WebP or GIF")
	}
	pixels := int64(config.Width) * int64(config.Height)
	if pixels > maxPhotoPixels {
		return photo{}, fmt.Errorf("the picture has %d × %d pixels, and the limit is %d million; save a smaller copy",
			config.Width, config.Height, maxPhotoPixels/1_000_000)
	}
	if err := assets.Reserve(pixels * pixelCost); err != nil {
		return photo{}, err
	}
	p := photo{orientation: orientationOf(data, formatName)}
	err = format.CatchPanic(func() (err error) {
		p.Image, _, err = image.Decode(bytes.NewReader(data))
		return err
	})
	if err == nil && p.Bounds().Empty() {
		err = errors.New("it has no pixels")
	}
	if err != nil {
		return photo{}, fmt.Errorf("the picture cannot be read (%w); save it again as JPEG or PNG", err)
	}
	return p, nil
}

// cover returns the middle of the picture, upright, as it fills a frame. The background shows where it is clear.
func (p photo) cover(frame image.Point, background color.RGBA) *image.RGBA {
	stored := p.orientation.swap(frame)
	whole := p.Bounds()
	scale := max(float64(stored.X)/float64(whole.Dx()), float64(stored.Y)/float64(whole.Dy()))
	shown := image.Pt(max(1, round(float64(stored.X)/scale)), max(1, round(float64(stored.Y)/scale)))
	corner := whole.Min.Add(whole.Size().Sub(shown).Div(2))
	upright := p.orientation.apply(resize(p.Image, image.Rectangle{corner, corner.Add(shown)}, stored))

	filled := image.NewRGBA(upright.Rect)
	draw.Draw(filled, filled.Rect, image.NewUniform(background), image.Point{}, draw.Src)
	draw.Draw(filled, filled.Rect, upright, image.Point{}, draw.Over)
	return filled
}

// within returns all of the picture, upright, and no larger than a width and a height.
func (p photo) within(width, height int) *image.RGBA {
	limit := p.orientation.swap(image.Pt(width, height))
	whole := p.Bounds()
	scale := min(1, float64(limit.X)/float64(whole.Dx()), float64(limit.Y)/float64(whole.Dy()))
	size := image.Pt(max(1, round(float64(whole.Dx())*scale)), max(1, round(float64(whole.Dy())*scale)))
	return p.orientation.apply(resize(p.Image, whole, size))
}

// resize returns a part of an image at a size.
func resize(src image.Image, part image.Rectangle, size image.Point) *image.RGBA {
	// The better filter keeps 32 bytes for each pixel of this area.
	const largestBuffer = 16_000_000
	var scaler draw.Scaler = draw.CatmullRom
	if size.X*part.Dy() > largestBuffer {
		scaler = draw.ApproxBiLinear
	}
	dst := image.NewRGBA(image.Rectangle{Max: size})
	scaler.Scale(dst, dst.Rect, src, part, draw.Src, nil)
	return dst
}

func round(v float64) int { return int(v + 0.5) }
