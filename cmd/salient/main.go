// Salient marks what matters in a text: the words to stress, or the keyphrases.
package main

import (
	"os"

	"github.com/salient/salient/internal/cli"
)

func main() { os.Exit(cli.Main()) }
