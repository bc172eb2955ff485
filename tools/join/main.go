// Command join puts models for different jobs into one file, which holds the tensors that they share only once.
//
//	go run ./tools/join OUTPUT MODEL...
package main

import (
	"log"
	"maps"
	"os"

	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/sys/atomicfile"
	"github.com/salient/salient/text"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: join OUTPUT MODEL...")
	}
	parts := map[text.Job]model.Part{}
	for _, path := range os.Args[2:] {
		file, err := model.Open(path)
		if err != nil {
			log.Fatal(err)
		}
		maps.Copy(parts, file.Parts)
	}
	if err := atomicfile.Write(os.Args[1], model.NewFile(parts).Write); err != nil {
		log.Fatal(err)
	}
}
