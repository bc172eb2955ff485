// Command join makes a built-in model of the parts of trained ones. It writes them into a folder as shards, with the
// tensors that they share in a file of their own. Of two parts with one name, the later is taken. An output
// whose name ends in .safetensors is one file instead.
//
//	go run ./tools/join OUTPUT MODEL...
package main

import (
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/salient/salient/internal/model"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: join OUTPUT MODEL...")
	}
	var parts []model.Part
	for _, path := range os.Args[2:] {
		file, err := model.Open(path)
		if err != nil {
			log.Fatal(err)
		}
		for _, part := range file.Parts {
			parts = append(slices.DeleteFunc(parts, func(p model.Part) bool { return p.Name == part.Name }), part)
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
