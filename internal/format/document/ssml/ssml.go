// Package ssml reads and writes the Speech Synthesis Markup Language, with stress that a synthesiser obeys.
package ssml

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/splice"
	"github.com/salient/salient/text"
)

// Format is SSML.
var Format = format.Format{
	Name:       "ssml",
	Summary:    "markup for speech synthesisers",
	Extensions: []string{".ssml"},
	MediaType:  "application/ssml+xml",
	Sniff:      func(head []byte) bool { return opening().Match(head) },
	Limit:      format.MaxText,
	Reads:      format.Text,
	Read:       splice.Parser(parse).Read,
	Writes:     format.Words,
	NewWriter:  newWriter,
	Flags:      []string{"dialect", "voice"},
	Style:      text.Speech,
	RoundTrip:  true,

	DeclaredCharset: format.XMLCharset,
}

var opening = format.LazyRegexp(`(?s)^\s*(?:(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*<speak[\s>]`)
