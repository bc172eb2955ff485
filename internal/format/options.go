package format

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReadOptions settle what a file cannot say for itself.
type ReadOptions struct {
	Context context.Context // stops a reader that works for long between records; never nil
	Marks   Marks           // those that the texts are read for
	// Labels asks for the labels that the input holds: words with their scores, phrases and relations.
	Labels bool
	// Lenient drops a label that does not fit its text, with a warning, where otherwise its record would be bad.
	Lenient bool
	// InColor says that stress will show as a colour, so that words which are all bold are open to it.
	InColor bool
	// Scored reads labels as the official scorers do, which pass over some.
	Scored    bool
	TextField string // the field or column of the text; empty means find it by name
	IDField   string
	Charset   string               // what text files were saved in, from ParseCharset; empty means UTF-8
	Delimiter rune                 // tables: what separates the columns; zero means detect it
	NoHeader  bool                 // tables: the first row is data, and the columns are named 1, 2, ...
	Sheet     string               // workbooks: the sheet's name; empty means the first that has a text column
	Warn      func(message string) // never nil
	Note      func(message string) // hears why a reader keeps the user waiting; may be nil
	// Admit hears how many bytes a packed file has unpacked to so far, or is about to, and may refuse them.
	// It may be nil.
	Admit func(unpacked int64) error
}

// Unpacking is how a reader asks Admit.
func (o ReadOptions) Unpacking(size int64) error {
	if o.Admit == nil {
		return nil
	}
	return o.Admit(size)
}

// WriteOptions shape the output. A format ignores those that do not apply to it.
type WriteOptions struct {
	Marks Marks // those to write
	// Offsets is the unit of offsets in JSON and tables: "codepoints", "bytes" or "utf16". Empty is the
	// format's own, which is code points for all but doccano.
	Offsets string
	// Terminal says that the output is a terminal that takes colour.
	Terminal bool
	// Width is the number of columns of the terminal, or 0 if the output is not one.
	Width int
	// Rows is how many terms, and how many relations, a terminal shows. Zero means about a screenful.
	Rows int
	// SeveralInputs says that later records may have other fields than the first.
	SeveralInputs bool

	BOM     bool   // tables: begin with a byte order mark, without which Excel misreads UTF-8
	Color   string // the colour of stressed words; in captions, decks and documents, instead of bold
	Dialect string // SSML: "standard" (or empty), "polly" or "azure"
	Voice   string // SSML: the voice, where the dialect names one

	// For cards and short-form captions.
	Size      string // a name, or pixels such as "1080x1350"
	Font      []byte // a TrueType or OpenType font instead of the embedded one
	TextColor string // of plain words

	// For short-form captions.
	Preset, Position           string
	Karaoke                    bool
	KaraokeColor, OutlineColor string

	// For cards.
	Theme      string // a name, a file of the Assets, or such a file's content
	Background string // a colour, "transparent" or a file of the Assets
	EmojiFont  string // a file of the Assets
	Assets     *Assets

	Warn func(message string) // never nil
}

// Flags names the options that are set and that only some formats heed, as a user gives them.
func (o ReadOptions) Flags() []string {
	return trueKeys(map[string]bool{
		"text-field": o.TextField != "",
		"id-field":   o.IDField != "",
		"delimiter":  o.Delimiter != 0,
		"no-header":  o.NoHeader,
		"sheet":      o.Sheet != "",
	})
}

// Flags is like ReadOptions.Flags.
func (o WriteOptions) Flags() []string {
	return trueKeys(map[string]bool{
		"bom":           o.BOM,
		"color":         o.Color != "",
		"dialect":       o.Dialect != "",
		"voice":         o.Voice != "",
		"size":          o.Size != "",
		"font":          o.Font != nil,
		"text-color":    o.TextColor != "",
		"preset":        o.Preset != "",
		"position":      o.Position != "",
		"karaoke":       o.Karaoke,
		"karaoke-color": o.KaraokeColor != "",
		"outline-color": o.OutlineColor != "",
		"theme":         o.Theme != "",
		"background":    o.Background != "",
		"emoji-font":    o.EmojiFont != "",
	})
}

// trueKeys returns the keys whose values are true, sorted.
func trueKeys(set map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(key string) bool { return !set[key] })
}

// ParseDelimiter returns the character that a user means, or zero for the empty string.
func ParseDelimiter(s string) (rune, error) {
	switch r, size := utf8.DecodeRuneInString(s); {
	case s == "":
		return 0, nil
	case strings.EqualFold(s, "tab"), s == `\t`:
		return '\t', nil
	case size == len(s) && !strings.ContainsRune("\"\r\n\ufffd", r):
		return r, nil
	}
	return 0, fmt.Errorf("%q cannot separate columns; give one character, such as ';', or 'tab'", s)
}

// SplitList splits a user's list at commas, but not at those between digits, as in $1,000 and 1,2-dichloroethane.
// It trims the items and drops the empty ones.
func SplitList(s string) []string {
	var items []string
	from := 0
	for i := range len(s) {
		inNumber := i > 0 && i+1 < len(s) && unicode.IsDigit(rune(s[i-1])) && unicode.IsDigit(rune(s[i+1]))
		if s[i] == ',' && !inNumber {
			items = append(items, s[from:i])
			from = i + 1
		}
	}
	return trimmed(append(items, s[from:]), "")
}
