package server

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
)

// A theme names its fonts and pictures. The server looks for them among the files of the same form, and never on
// its disk.

// assetField holds any file that a theme names. The others are options whose value may be a file.
const assetField = "asset"

func (req *request) takesAsset(field string) bool {
	fields := []string{assetField, "theme", "background", "emoji-font", "emoji_font"}
	return req.job.Marks == format.Words && slices.Contains(fields, field)
}

func (req *request) addAsset(field, name string, data []byte) error {
	if field != assetField && path.Ext(name) == "" {
		name += "." + field // it could else pass for a colour or a built-in theme
	}
	if _, taken := req.assets[name]; taken {
		return badRequestf("the form has two files named %.80q; rename one", name)
	}
	if req.assets == nil {
		req.assets = map[string][]byte{}
	}
	req.assets[name] = data
	if field == assetField {
		return nil
	}
	return req.setText(field, name)
}

// openAsset goes by a file's own name, since an upload comes without its folder.
func (req *request) openAsset(name string) ([]byte, error) {
	data, ok := req.assets[baseName(name)]
	if !ok {
		return nil, fmt.Errorf("%.80q: %w in the request; upload it in the field %q", name, fs.ErrNotExist, assetField)
	}
	return data, nil
}

// admitPicture charges the request for memory that the size of its body does not show.
func (req *request) admitPicture(bytes int64) error {
	if req.account.cost+bytes > req.limits.memory() {
		return tooLargef("the card and its pictures have too many pixels")
	}
	return req.account.charge(bytes)
}

func baseName(name string) string { return path.Base(strings.ReplaceAll(name, `\`, "/")) }
