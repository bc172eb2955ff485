// Package script has what the programs that prepare training data share. They stop at the first error.
package script

import (
	"bufio"
	"compress/gzip"
	"io"
	"log"
	"os"
	"strings"
)

// Check ends the program if there is an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Lines returns those of a file, which is gzipped if its name ends in .gz.
func Lines(path string) (lines []string) {
	f, err := os.Open(path)
	Check(err)
	defer f.Close()
	var r io.Reader = f
	if strings.HasSuffix(path, ".gz") {
		r, err = gzip.NewReader(f)
		Check(err)
	}
	scanner := bufio.NewScanner(r)
	for scanner.Scan() {
		lines = append(lines, scanner.Text())
	}
	Check(scanner.Err())
	return lines
}
