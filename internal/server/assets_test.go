package server

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// uploadAll takes the field, the name and the content of each file in turn.
func (s *running) uploadAll(path string, files ...string) reply {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for file := range slices.Chunk(files, 3) {
		part, err := form.CreateFormFile(file[0], file[1])
		check(s.t, err)
		_, err = io.WriteString(part, file[2])
		check(s.t, err)
	}
	check(s.t, form.Close())
	return s.post(path, body.String(), "Content-Type: "+form.FormDataContentType())
}

func blankPicture(t *testing.T, side int) string {
	var file bytes.Buffer
	check(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side))))
	return file.String()
}

func TestAThemeComesWithItsFiles(t *testing.T) {
	s := start(t, Config{})
	const card = emphasisPath + "?to=svg&size=200x250"
	s.uploadAll(card, "file", "quote.txt", "Continue\n— Seneca\n",
		"theme", "brand.json", `{"logo": "pictures/logo.png", "stress_color": "#123456"}`,
		"asset", "logo.png", blankPicture(t, 8),
		"background", "blob", blankPicture(t, 8),
	).want(http.StatusBadRequest, `brand.json: the field "stress_color": no shade`)
	s.uploadAll(card, "file", "quote.txt", "Continue\n— Seneca\n",
		"theme", "brand.json", `{"logo": "pictures/logo.png", "stress_color": "#abcdef"}`,
		"asset", "logo.png", blankPicture(t, 8),
		"background", "blob", blankPicture(t, 8),
	).want(http.StatusOK, `height="250"`, "— Seneca</title>", "data:image/jpeg", "data:image/png", `fill="#abcdef"`)
	s.post(card, `{"text":"Go","theme":{"background":"#123456"}}`).want(http.StatusOK, `fill="#123456"`)
	s.post(emphasisPath, `{"text":"Go","to":"jpeg","size":"64x64"}`).
		want(http.StatusOK).wantHeader("Content-Type", "image/jpeg")
}

func TestNoOptionReadsTheServersDisk(t *testing.T) {
	s := start(t, Config{})
	dir := t.TempDir()
	picture, theme := filepath.Join(dir, "picture.png"), filepath.Join(dir, "theme.json")
	check(t, os.WriteFile(picture, []byte(blankPicture(t, 8)), 0o600))
	check(t, os.WriteFile(theme, []byte("{}"), 0o600))
	const missing = "does not exist in the request"
	for option, path := range map[string]string{"theme": theme, "background": picture, "emoji-font": picture} {
		s.post(emphasisPath, fmt.Sprintf(`{"text":"Go","to":"svg",%q:%q}`, option, path)).
			want(http.StatusBadRequest, missing)
	}
	for _, field := range []string{"background", "logo", "font", "stress_font", "emoji_font"} {
		s.uploadAll(emphasisPath+"?to=svg", "file", "a.txt", "Go",
			"theme", "t.json", fmt.Sprintf(`{%q:%q}`, field, picture)).
			want(http.StatusBadRequest, field, missing)
	}
}

func TestPixelsCountAgainstTheMemory(t *testing.T) {
	s := start(t, Config{Limits: Limits{Body: 100 << 10}})
	s.post(emphasisPath, `{"text":"Go","to":"png","size":"6000x6000"}`).
		want(http.StatusRequestEntityTooLarge, "too many pixels")
	s.uploadAll(emphasisPath+"?to=png", "file", "a.txt", "Go", "background", "b.png", blankPicture(t, 1000)).
		want(http.StatusRequestEntityTooLarge, "too many pixels")
}
