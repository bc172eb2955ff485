package card

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// setting is one field of a theme file, or the option that overrules it.
type setting struct {
	value  string // empty if it is not set
	name   string // for messages
	folder string // from which a file's name counts
}

// fault returns an error that names the setting.
func (s setting) fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

// settings are what a user says of a card's look, by the names of a theme file's fields.
type settings map[string]setting

// fieldKinds gives the JSON type of each field of a theme file.
var fieldKinds = map[string]string{
	"base":          "a string",
	"background":    "a string",
	"color":         "a string",
	"stress_color":  "a string",
	"marker_color":  "a string",
	"font":          "a string",
	"stress_font":   "a string",
	"emoji_font":    "a string",
	"logo":          "a string",
	"logo_position": "a string",
	"logo_height":   "a number",
	"align":         "a string",
	"capitals":      "true or false",
	"stacked":       "true or false",
}

const maxThemeFile format.Limit = 1 << 20

// readThemeFile takes the name of a theme file, or its content.
func readThemeFile(name string, assets *format.Assets) (settings, error) {
	if strings.HasPrefix(strings.TrimSpace(name), "{") {
		return parseThemeFile("--theme", "", []byte(name))
	}
	data, err := assets.Read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && filepath.Ext(name) == "":
		return nil, fmt.Errorf("there is no theme %q; use one of %s, or a theme file",
			name, strings.Join(Themes(), ", "))
	case err != nil:
		return nil, fmt.Errorf("--theme: %w", err)
	}
	return parseThemeFile(name, filepath.Dir(name), data)
}

// parseThemeFile checks the names and types of the fields. What they say is checked where it is used.
func parseThemeFile(name, folder string, data []byte) (settings, error) {
	if err := maxThemeFile.Check("the theme", len(data)); err != nil {
		return nil, format.At(name, 0, err)
	}
	data, _, err := format.Decode(data, "")
	if err != nil {
		return nil, format.At(name, 0, errors.New("a theme is a JSON file in UTF-8, and this is not"))
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); bad {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, format.At(name, line, fmt.Errorf("the theme is not valid JSON: %w", syntax))
	}
	fields, err := format.ParseMeta(data)
	if err != nil {
		return nil, format.At(name, 0, errors.New(`a theme is a JSON object, such as {"background": "#0b3d2e"}`))
	}
	all := settings{}
	for _, field := range fields {
		key := strings.NewReplacer("-", "_", "colour", "color").Replace(field.Name)
		s := setting{value: field.Text(), name: fmt.Sprintf("%s: the field %q", name, field.Name), folder: folder}
		_, repeated := all[key]
		switch kind := fieldKinds[key]; {
		case kind == "":
			return nil, fmt.Errorf("%s: there is no field %.40q; use one of %s",
				name, field.Name, strings.Join(slices.Sorted(maps.Keys(fieldKinds)), ", "))
		case repeated:
			return nil, fmt.Errorf("%s is given twice; keep one", s.name)
		case string(field.Value) != "null" && kindOf(field.Value) != kind:
			return nil, fmt.Errorf("%s is %.40s; give %s", s.name, field.Value, kind)
		}
		all[key] = s
	}
	return all, nil
}

func kindOf(value json.RawMessage) string {
	switch value[0] {
	case '"':
		return "a string"
	case 't', 'f':
		return "true or false"
	case '[', '{':
		return "a list or an object"
	}
	return "a number"
}
