// Command join makes a built-in model of the parts of trained ones. It writes them into a folder as shards, with the
// tensors that they share in a file of their own. An output whose name ends in .safetensors is one file instead.
//
//	go run ./tools/join OUTPUT [NAME=]MODEL...
//
// Of two parts with one name, the later is taken. NAME renames a model's part, so that it stands beside the other as a
// member of an ensemble.
package main

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient/salient/internal/model"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: join OUTPUT [NAME=]MODEL...")
	}
	var parts []model.Part
	for _, arg := range os.Args[2:] {
		for _, part := range partsOf(arg) {
			parts = slices.DeleteFunc(parts, func(p model.Part) bool { return p.Name == part.Name })
			parts = append(parts, part)
		}
	}
	save := model.File{Parts: parts}.SaveShards
	if filepath.Ext(os.Args[1]) == ".safetensors" {
		save = model.NewFile(parts...).Save
	}
	if err := save(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func partsOf(arg string) []model.Part {
	name, path, renamed := strings.Cut(arg, "=")
	if !renamed {
		path = arg
	}
	file, err := model.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	if renamed {
		file.Parts[0].Name = name
	}
	return file.Parts
}
