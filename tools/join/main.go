// Command join makes a built-in model of the parts of trained ones. It writes them into a folder as shards, with the
// tensors that they share in a file of their own. Of two parts with one name, the later is taken.
//
//	go run ./tools/join FOLDER MODEL...
package main

import (
	"log"
	"os"
	"slices"

	"github.com/salient/salient/internal/model"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: join FOLDER MODEL...")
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
	if err := (model.File{Parts: parts}).SaveShards(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
