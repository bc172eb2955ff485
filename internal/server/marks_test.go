package server

import (
	"net/http"
	"strings"
	"testing"
)

func TestMarksMayBeAsterisks(t *testing.T) {
	s := start(t, Config{})
	s.post(emphasisPath, `{"text":"Go **on** now","marked":true,"to":"html"}`).
		want(http.StatusOK, "Go <strong>on</strong> now")
	lines := s.upload(emphasisPath, "talk.srt", captionFile, "to=text").body
	edited := strings.Replace(strings.ReplaceAll(lines, "**", ""), "Keep", "**Keep**", 1)
	asked := len(s.model.batches)
	want := strings.Replace(captionFile, "Keep", "<b>Keep</b>", 1)
	got := s.upload(emphasisPath, "talk.srt", captionFile, "marks="+edited)
	if got.body != want || want == captionFile {
		t.Errorf("got %q", got.body)
	}
	s.upload(emphasisPath, "talk.srt", captionFile, "marks=Other **words**").
		want(http.StatusBadRequest, `marks:1: the marks have "Other"`)
	if len(s.model.batches) > asked {
		t.Error("the model was asked")
	}
}
